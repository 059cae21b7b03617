"""Formats that have index marks of their own, each judged by its own tool."""

import html
import json
import re
import sys
import zipfile
from xml.etree import ElementTree

import office
import pytest
import typst
from indexed import (
    AWKWARD,
    PANDOC,
    PANDOCS,
    book,
    convert,
    filtered,
    lines,
    parsed,
    pdf_pages,
    written,
)
from tools import needs, run

from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.model.index import Kind
from bbi_filter.tools.filter import index_document

GREEK = "λόγος"
HEADINGS = {*AWKWARD, GREEK, "α", "gust()", "éclair"}
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def meanings(document):
    """What a document's marks say, with the start of a range as a point."""
    return sorted(
        ([each.text for each in mark.levels], [each.text for each in mark.target])
        for mark in read_ast(document).marks
        if mark.kind is not Kind.CLOSE and mark.levels[0].text not in ("α", "\\alpha")
    )


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return office.new_profile(tmp_path_factory.mktemp("office"))


@needs("pdftotext")
def test_typst_finds_the_pages(tmp_path):
    convert(book(GREEK), "typst", "-s", "-o", "book.typ", cwd=tmp_path)
    assert "@preview" not in (tmp_path / "book.typ").read_text("utf-8")
    typst.compile(tmp_path / "book.typ", output=tmp_path / "book.pdf")
    text = set(lines("\n".join(pdf_pages(tmp_path / "book.pdf"))))
    assert {f"{heading}, 2" for heading in [*AWKWARD, GREEK, "fractus", "Howard, Luke"]} <= text
    assert {"cloud, 1, 3. See also storm", "storm, 1–2", "mercury, 2n", "𝛼, 3"} <= text


@PANDOCS
def test_word_fields(tmp_path, pandoc):
    convert(book(), "docx", "-o", "book.docx", pandoc=pandoc, cwd=tmp_path)
    body = ElementTree.fromstring(zipfile.ZipFile(tmp_path / "book.docx").read("word/document.xml"))
    fields = "".join(each.text for each in body.iter(f"{WORD}instrText"))
    for field in (
        r'XE "cloud" \b',
        r'XE "cloud:stratus:fractus"',
        r'XE "fog" \t "See cloud"',
        r'XE "storm" \r "bbirange1"',
        r'XE "Howard, Luke;Howard 0 Luke" \f "n"',
        r'XE "read_csv\: x"',
        r'XE "say \"hi\";say hi"',
        r'INDEX \H "A" \e ", " \f "n"',
    ):
        assert fields.count(field) == 1
    starts = list(body.iter(f"{WORD}bookmarkStart"))
    numbers = [each.get(f"{WORD}id") for each in starts]
    ends = [each.get(f"{WORD}id") for each in body.iter(f"{WORD}bookmarkEnd")]
    assert sorted(set(numbers)) == sorted(numbers) == sorted(ends)
    assert "bbirange1" in {each.get(f"{WORD}name") for each in starts}


def test_word_fields_have_sort_keys_at_each_level(tmp_path):
    text = r'[The Hague]{.index sort="Hague"} and [76]{.index} and\index{Psalm 3!verse 12} on'
    convert(text, "docx", "-o", "book.docx", cwd=tmp_path)
    body = zipfile.ZipFile(tmp_path / "book.docx").read("word/document.xml").decode()
    assert re.findall('XE "(.*?)"', html.unescape(body)) == [
        "The Hague;Hague",
        "76;0076 0",
        "Psalm 3;Psalm 0003:verse 12;verse 0012",
    ]


@needs("soffice", "pdftotext")
@pytest.mark.parametrize("to", ["docx", "odt"])
def test_libreoffice_shows_the_index_at_once_and_can_update_it(tmp_path, profile, to):
    convert(book(GREEK), to, "-o", f"book.{to}", cwd=tmp_path)
    opened, updated = (
        lines("\n".join(pdf_pages(path)))
        for path in office.export(profile, tmp_path / f"book.{to}")
    )
    assert {f"{heading}: Rain ¶1" for heading in [*AWKWARD, GREEK, "fractus"]} <= set(opened)
    assert "fog. See cloud" in opened
    assert "barometer: Rain ¶1" not in updated
    assert re.search(r"\nbarometer[\s.]+1\n", "\n".join(updated))


@pytest.mark.parametrize("to", ["docx", "docbook", "asciidoc", "markdown"])
def test_pandoc_reads_each_mark_back_once_however_often_the_filter_runs(tmp_path, to):
    markdown = book(GREEK)
    document = filtered(markdown, to)
    for _ in range(2):
        # pandoc's AsciiDoc reader takes no line break inside a note.
        written(document, to, "-s", "--wrap=none", "-o", "book", cwd=tmp_path)
        document = json.loads(run(PANDOC, "-f", to, "-t", "json", tmp_path / "book").stdout)
        assert meanings(document) == meanings(parsed(markdown))
        document = index_document(document, to, flags={"choose": "false"})


@PANDOCS
@pytest.mark.parametrize(("to", "key"), [("docbook4", "id"), ("docbook5", "xml:id")])
def test_docbook(pandoc, to, key):
    xml = convert(book(GREEK), to, "-s", pandoc=pandoc)
    terms = ElementTree.fromstring(xml).findall(".//{*}primary")
    assert {"".join(term.itertext()) for term in terms} >= HEADINGS
    assert f'<indexterm class="startofrange" {key}="bbirange1">' in xml
    assert '<indexterm class="endofrange" startref="bbirange1"/>' in xml
    assert xml.count('significance="preferred"') == 1
    assert f'<index {key}="index-names" type="names"><title>Index of Names</title>' in xml


@needs("asciidoctor")
@PANDOCS
def test_asciidoctor(pandoc):
    source = convert(book(GREEK), "asciidoc", "-s", pandoc=pandoc)
    done = run("asciidoctor", "-b", "docbook5", "-o", "-", "-", stdin=source)
    assert not done.stderr
    root = ElementTree.fromstring(done.stdout)
    terms = [[level.text for level in term] for term in root.findall(".//{*}indexterm")]
    assert all([heading] in terms for heading in HEADINGS)
    assert ["cloud", "stratus", "fractus"] in terms
    assert [each.text for each in root.findall(".//{*}see")] == ["cloud"]
    assert [each.text for each in root.findall(".//{*}seealso")] == ["storm"]
    assert len(root.findall(".//{*}index")) == 1


@PANDOCS
def test_sphinx(tmp_path, pandoc):
    markdown = book(GREEK) + "\n::: {#index}\n:::"
    convert(markdown, "rst", "-o", "index.rst", pandoc=pandoc, cwd=tmp_path)
    run(sys.executable, "-m", "sphinx", "-C", "-W", "-q", tmp_path, tmp_path / "site")
    page = (tmp_path / "site/genindex.html").read_text("utf-8")
    items = re.findall(r"<li>\s*(?:<a [^>]*>)?(?:<strong>)?([^<]+)", page)
    shown = {html.unescape(item).strip().replace("\u037e", ";") for item in items}
    assert HEADINGS | {"stratus, fractus", "see cloud", "see also storm"} <= shown
    assert "<strong>" in page
    text = (tmp_path / "site/index.html").read_text("utf-8")
    assert "\\index" not in text
    assert all(f'id="{name}"' in text for name in re.findall(r'index.html#([^"]+)', page))


@needs("context", "pdftotext")
def test_context(tmp_path):
    markdown = book(GREEK).replace("{=latex}\n\\newpage", "{=context}\n\\page")
    convert(markdown, "context", "-s", "-o", "book.tex", cwd=tmp_path)
    assert f"{{{GREEK}}}" in (tmp_path / "book.tex").read_text("utf-8")  # Its font has no Greek.
    run("context", "--batchmode", "--noconsole", "book.tex", cwd=tmp_path)
    printed = lines("\n".join(pdf_pages(tmp_path / "book.pdf")))
    assert printed.index("barometer 2") < printed.index("Beagle 2")
    text = set(printed)
    assert {f"{heading} 2" for heading in [*AWKWARD, "fractus", "Howard, Luke"]} <= text
    assert {"cloud 1, 3, see also storm", "fog see cloud", "storm 1–2"} <= text
