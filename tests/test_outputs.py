"""No output replaces a file that the book reads."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from latex_books import document, write
from tide_book import FIRST, snapshot

from bbi_filter.commands.index import index
from bbi_filter.commands.mark import mark
from bbi_filter.commands.review import review
from bbi_filter.errors import InputError

_PREAMBLE = "\\input{macros}\\addbibresource{far/more.json}\\graphicspath{{x/} {art/}}"
_BODY = f"{FIRST} \\includegraphics[width=1cm]{{far/map}}\\bibliography{{x,far/works}}"
_YAML = "---\nbibliography: [far/refs.json]\ninclude-after: far/foot.html\n---\n"
BOOKS = {
    "book.tex": document(_BODY, _PREAMBLE),
    "a.md": f"{_YAML}\n{FIRST} ![Map](far/map.svg) See the [index](index.html).\n",
    "bbi.toml": 'choose = false\ntemplates = "look"\n[decisions]\nadd = ["spring tide"]\n',
    "web/book.toml": '[output.html]\nadditional-css = ["far/a.css"]\n',
    "web/src/SUMMARY.md": "- [A](a.md)\n",
    "web/src/a.md": f"{FIRST}\n\n```\n{{{{#include code.txt}}}}\n```\n",
    "q/_quarto.yml": "book:\n  chapters: [a.qmd]\nformat:\n  pdf:\n    template: far/t.tex\n",
    "q/a.qmd": FIRST,
}
READ = {
    "book.tex": "macros.tex far/more.json far/works.bib far/map.svg bbi.toml look/index.css "
    "art/far/map.pdf latexmkrc book.mst",
    "a.md": "far/refs.json far/foot.html far/map.svg",
    "web": "web/book.toml web/src/SUMMARY.md web/far/a.css web/src/code.txt",
    "q": "q/_quarto.yml q/far/t.tex",
}
CASES = [(book, name) for book, names in READ.items() for name in names.split()]


@pytest.fixture(autouse=True)
def books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in ({name: "" for _, name in CASES} | BOOKS).items():
        write(tmp_path, text, name)


def bbi(command, *arguments):
    result = CliRunner().invoke(command, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def refused(command, *arguments):
    before = snapshot(Path())
    with pytest.raises(InputError, match="of the book"):
        bbi(command, *arguments)
    assert snapshot(Path()) == before


@pytest.mark.parametrize(("book", "name"), [*CASES, ("a.md", "bbi.lock")])
def test_the_index_replaces_no_input(book, name):
    refused(index, book, "--to", "text", "-o", name)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_nor_does_any_output_through_a_link(link):
    Path("out").mkdir()
    for name in ("page.html", "out/book.tex"):
        link(Path(name), Path("far/works.bib").resolve())
    refused(index, "book.tex", "--graph", "page.html")
    refused(review, "book.tex", "-o", "page.html")
    refused(mark, "book.tex", "--output-dir", "out")


def test_an_earlier_output_is_replaced_though_the_book_links_to_it():
    write(Path(), "Old.", "index.html")
    bbi(index, "a.md", "-o", "index.html")
    assert "spring tide" in Path("index.html").read_text("utf-8")
