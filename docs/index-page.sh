#!/bin/sh
# Makes index-page.png: the first page of the example's index, on a small sheet.
# Needs bbi, pandoc, pdflatex and poppler.
set -eu
cd "$(dirname "$0")"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

pandoc ../examples/book/metadata.yaml ../examples/book/[0-9]*.md --filter bbi -o "$folder/book.pdf" \
  -V geometry=paperwidth=15.5cm,paperheight=16cm,margin=1cm,bottom=1.6cm
page=$(pdftotext -raw "$folder/book.pdf" - | awk -v RS='\f' '/^Index\n/ { n = NR } END { print n }')
pdftoppm -f "$page" -l "$page" -r 160 -gray -y 110 -H 880 -singlefile -png "$folder/book.pdf" index-page
