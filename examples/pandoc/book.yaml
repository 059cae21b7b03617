# In this folder: pandoc --defaults book.yaml -o book.html (or .pdf, .epub, .docx, ...)
input-files:
  - ../book/01-latitude.md
  - ../book/02-dead-reckoning.md
  - ../book/03-charts.md
  - ending.md
standalone: true
toc: true
filters:
  - citeproc
  - bbi
metadata:
  title: Out of Sight of Land
  lang: en
  bibliography: works.bib
  bbi:
    size: 40
    layout: run-in
    elide: true
variables:
  documentclass: book
