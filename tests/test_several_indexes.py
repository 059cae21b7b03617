"""Named indexes, cited authors, and sizes that are lengths."""

import base64
import json
import re

import pytest
import word_files as word
from tools import EXAMPLES, needs, run

from bbi_filter import Book
from bbi_filter.composing.length import printed_lines
from bbi_filter.errors import InputError

PROSE = """We met John Harrison in Portsmouth. Harrison read *Paradise Lost* aloud, and the
tide rose. He stayed in Portsmouth for a year, where the program called `read_tide` each day.
Mr. Harrison said that the ebb in *Paradise Lost* is slow, and that `read_tide` is fast. """
WORKS = r"""
@book{one, author={Tarn, J. and van der Velde, Anna and others}, title={One}, year=1990}
@book{Two, author={John Tarn AND King, Jr., Martin and {Tide and Time Office}}, title={Two}}
@book{three, editor={G{\"o}del, Kurt}, title={Three}}
@book{unused, author={Never Cited}, title={Four}}
"""
CITED = ["Gödel, Kurt", "King, Martin, Jr.", "Tarn, John", "Tide and Time Office"]
CITED.append("Velde, Anna van der")
SETTINGS = """choose = false
[indexes.people]
[indexes.geography]
kinds = ["places"]
title = "Towns & 100% Seas"
[indexes.works]
[indexes.code]
[indexes.authors]
[decisions]
add = ["Harrison, John", "Portsmouth", "*Paradise Lost*", "`read_tide`", "tide", "ebb"]
move.ebb = "code"
see.Pompey = "Portsmouth"
"""
TITLES = ["Index of People", "Towns & 100% Seas", "Index of Works", "Index of Code"]
TITLES.append("Index of Authors")
MARKDOWN = f"""---
bibliography: works.bib
---
# Tides

{PROSE * 3} So it is [@one, p. 3; @Two], as @fig-tide shows.

# Clocks

A last word.^[@three] And more [-@one].
"""
LATEX = (
    "\\documentclass{book}\n\\begin{document}\n\\chapter{Tides}\n"
    + re.sub(r"`(.*?)_(.*?)`", r"\\texttt{\1\\_\2}", re.sub(r"\*(.*?)\*", r"\\emph{\1}", PROSE)) * 3
    + "So it is \\cite[3]{one, Two}.\\nocite{unused}\n\\chapter{Clocks}\n"
    + "A last word.\\footnote{\\cite{three}} And more \\cite{one}.\n"
    + "\\bibliographystyle{plain}\\bibliography{works}\n\\end{document}\n"
)


@pytest.fixture
def folder(tmp_path):
    files = {"bbi.toml": SETTINGS, "works.bib": WORKS, "book.md": MARKDOWN, "book.tex": LATEX}
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def headings(path, **flags):
    entries = Book(path, flags=flags).index().index.entries
    return {name: [entry.heading.text for entry in mains] for name, mains in entries.items()}


@pytest.mark.parametrize("name", ["book.md", "book.tex"])
def test_each_entry_goes_into_its_index(folder, name, caplog):
    assert list(headings(folder / name).items()) == [
        ("", ["tide"]),
        ("people", ["Harrison, John"]),
        ("geography", ["Pompey", "Portsmouth"]),
        ("works", ["Paradise Lost"]),
        ("code", ["ebb", "read_tide"]),
        ("authors", CITED),
    ]
    assert not caplog.messages


def test_biblatex_and_a_size_that_keeps_the_most_cited(folder):
    text = LATEX.replace(r"\cite[3]{one, Two}", r"\Parencites(see)()[3]{one}[4]{Two}")
    text = text.replace(r"\bibliography{works}", "")
    text = text.replace(r"\begin{doc", r"\addbibresource{works.bib}\begin{doc")
    (folder / "book.tex").write_text(text)
    assert headings(folder / "book.tex")["authors"] == CITED
    assert headings(folder / "book.tex", **{"indexes.authors.size": "2"})["authors"] == [
        "Tarn, John",
        "Velde, Anna van der",
    ]


@pytest.mark.parametrize("name", ["works.json", "works.yaml"])
def test_csl_files_and_initials_that_fit_two_people(folder, name, caplog):
    people = [{"family": "Tarn", "given": given} for given in ("J.", "John", "Joan")]
    (folder / name).write_text(json.dumps([{"id": "one", "type": "book", "author": people}]))
    found = headings(folder / "book.md", bibliography=name)
    assert found["authors"] == ["Tarn, J.", "Tarn, Joan", "Tarn, John"]
    assert "the bibliography lacks `Two`" in caplog.text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('size = "8 leaves"', '"600 lines" or "8 pages"'),
        ('size = "0 pages"', "`size` cannot be"),
        ('[indexes."My places"]', "cannot name an index"),
        ('[indexes.a]\nkinds = ["plases"]', '"places"'),
        ('bibliography = "gone.bib"\n[indexes.authors]', "no such bibliography"),
    ],
)
def test_a_bad_setting_is_named(folder, settings, cause):
    (folder / "bbi.toml").write_text(settings)
    with pytest.raises(InputError, match=cause):
        headings(folder / "book.md")


def test_a_move_to_no_index_is_reported(folder, caplog):
    assert "tide" in headings(folder / "book.md", **{"decisions.move": {"tide": "seas"}})[""]
    assert "there is no such index" in caplog.text


def test_frozen_headings_keep_their_indexes(folder):
    before = headings(folder / "book.md")
    run("bbi", "review", "--freeze", "book.md", cwd=folder)
    assert headings(folder / "book.md") == before


@needs("pandoc")
@pytest.mark.parametrize("to", ["html", "latex", "context", "markdown"])
def test_the_filter_prints_every_index(folder, to):
    text = run("pandoc", "book.md", "--filter=bbi", f"--to={to}", "--wrap=none", cwd=folder).stdout
    assert all(title in text for title in TITLES if "&" not in title)
    assert "Velde, Anna van der" in text


@needs("latexmk", "pdftotext")
def test_the_marked_latex_prints_every_index(folder):
    run("bbi", "mark", "--in-place", "book.tex", cwd=folder)
    run("latexmk", "-pdf", "-interaction=nonstopmode", "book.tex", cwd=folder)
    text = run("pdftotext", "book.pdf", "-", cwd=folder).stdout
    assert re.findall("|".join(TITLES), text) == TITLES
    assert "Tarn, John, 1, 3" in text
    run("bbi", "unmark", "book.tex", cwd=folder)
    assert (folder / "book.tex").read_text() == LATEX


def test_each_index_keeps_to_its_own_size_or_length():
    flags = {"size": "300 lines", "indexes.people.size": "5", "indexes.places.size": "20 lines"}
    book = Book(sorted((EXAMPLES / "book").glob("*.md")), flags=flags).index()
    lines = printed_lines(book.index, book.manuscript, book.settings)
    assert 280 <= lines[""] <= 300
    assert 0 < lines["places"] <= 20
    assert len(book.index.entries["people"]) == 5


@needs("pandoc", "pdflatex", "pdftotext")
def test_the_typeset_index_fills_its_pages(tmp_path):
    chapters = sorted((EXAMPLES / "book").glob("*.md"))
    options = ["--filter=bbi", "--metadata=bbi-size:3 pages", "--variable=documentclass:report"]
    run("pandoc", *chapters, *options, "-o", "book.pdf", cwd=tmp_path)
    pages = run("pdftotext", "book.pdf", "-", cwd=tmp_path).stdout.split("\f")[:-1]
    first = next(number for number, page in enumerate(pages) if page.startswith("Index\n"))
    assert len(pages) - first == 3


def test_biblatexs_volumes_quotations_and_aliases(folder, caplog):
    cites = r"\volcite{3}[12]{one} \textcquote[4]{second}{unused}"
    (folder / "book.tex").write_text(LATEX.replace(r"\cite[3]{one, Two}", cites))
    (folder / "works.bib").write_text(WORKS.replace("{Two,", "{Two, ids={second},"))
    assert headings(folder / "book.tex")["authors"] == CITED
    assert "lacks" not in caplog.text


def test_the_citation_fields_of_a_word_file(tmp_path, caplog):
    def csl(family):
        work = {"author": [{"family": family, "given": "Ann"}]}
        return json.dumps({"citationItems": [{"id": 1, "itemData": work}]})

    def endnote(author):
        names = f"<contributors><authors><author>{author}</author></authors></contributors>"
        return f"<EndNote><Cite><Author>X</Author><record>{names}</record></Cite></EndNote>"

    def encoded(text):
        return base64.b64encode(text.encode()).decode()

    shown = word.run("(Someone 1990)")
    stored = (
        f'"begin"><w:fldData>{encoded(endnote("Tide Office,") + chr(0))}</w:fldData></w:fldChar>'
    )
    cites = [
        word.field(" ADDIN CSL_CITATION ", csl("Bray"), result=shown),
        word.control(f'<w:tag w:val="MENDELEY_CITATION_v3_{encoded(csl("Cole"))}"/>', shown),
        word.field(" ADDIN EN.CITE ", endnote("Dunn, Ann"), result=shown),
        word.field(" ADDIN EN.CITE ", result=shown).replace('"begin"/>', stored),
        word.control("<w:citation/>", word.field(r" CITATION a \l 1033 \m b ", result=shown)),
        f"<w:del {word.TRACKED}>{word.field(' ADDIN CSL_CITATION ', csl('Gone'))}</w:del>",
        word.field(" ADDIN ZOTERO_ITEM CSL_CITATION {broken ", result=shown),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
    ]
    note = word.paragraph(
        word.field(f" ADDIN ZOTERO_ITEM CSL_CITATION {csl('Ash')} ", result=shown)
    )
    body = "".join(word.paragraph("So it is said ", cite, ".") for cite in cites)
    parts = word.members(
        body + word.paragraph("The end."), footnotes=f'<w:footnote w:id="2">{note}</w:footnote>'
    )
    parts["customXml/item1.xml"] = (
        "<Sources><Source><Tag>a</Tag><Author><Author><NameList><Person><Last>Eyre</Last>"
        "<First>Ann</First><Middle>B.</Middle></Person></NameList></Author></Author></Source>"
        "<Source><Tag>b</Tag><Author><Editor><Corporate>Fen Trust</Corporate></Editor></Author>"
        "</Source></Sources>"
    )
    flags = {"choose": False, "indexes": {"authors": {}}}
    index = Book(word.pack(tmp_path / "book.docx", parts), flags=flags).index().index
    assert {e.heading.text: e.locators[0].place.passage for e in index.entries["authors"]} == {
        "Bray, Ann": 0,
        "Cole, Ann": 1,
        "Dunn, Ann": 2,
        "Tide Office": 3,
        "Eyre, Ann B.": 4,
        "Fen Trust": 4,
        "Ash, Ann": 7,
    }
    assert caplog.text.count("the bibliography lacks") == 1
