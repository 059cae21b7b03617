"""One whole book in every target: the same entries, links that resolve, pages that hold the term.

The book is the example, or the folder of Markdown chapters that `BBI_TEST_BOOK` names.
"""

import json
import os
import re
import sys
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import office
import pytest
import typst
from indexed import EXAMPLE, PANDOC, broken_links, folio, lines, pdf_pages, zipped_pages
from tools import needs, run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.writers import add_index
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import build_index
from bbi_filter.rendering.spelling import as_text

OTHER_BOOK = os.environ.get("BBI_TEST_BOOK")
FILES = sorted(Path(OTHER_BOOK).glob("*.md")) if OTHER_BOOK else EXAMPLE


class Book(NamedTuple):
    source: str
    manuscript: Manuscript
    index: Index

    def write(self, to, path, *arguments):
        document = json.loads(self.source)
        add_index(document, read_ast(document), self.index, to, Settings())
        run(
            PANDOC, "-f", "json", "-t", to, "-s", "-o", path, *arguments, stdin=json.dumps(document)
        )
        return path

    def entries(self):
        return [texts(levels) for _, levels, _ in self.index.walk()]

    def marked(self):
        """The entries that have a mark of their own, and not only subentries."""
        rows = self.index.walk()
        return {texts(levels) for _, levels, e in rows if e.locators or e.see or e.see_also}


@pytest.fixture(scope="module")
def book():
    source = run(PANDOC, *FILES, "--file-scope" if OTHER_BOOK else "-s", "-t", "json").stdout
    manuscript = read_ast(json.loads(source))
    result = Book(source, manuscript, build_index(manuscript, Settings()))
    assert len(result.marked()) > 20
    return result


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return office.new_profile(tmp_path_factory.mktemp("office"))


def texts(levels):
    return tuple(letters(as_text(level.pieces)) for level in levels)


def letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).lower()


def listed(element, above=()):
    """The full heading of each item in nested lists."""
    for child in element:
        if child.tag.rpartition("}")[2] == "li":
            levels = (*above, letters("".join(child[0].itertext())))
            yield levels
            yield from listed(child, levels)
        else:
            yield from listed(child, above)


def assert_pages_hold_their_terms(book, pdf, spell=lambda levels: levels[-1], numbered=None):
    """Every entry is printed, and each page that it names has the word that a mark follows."""
    pages = pdf_pages(pdf)
    numbers = [numbered(page) if numbered else str(n) for n, page in enumerate(pages, 1)]
    first = max(n for n, page in enumerate(pages) if "Index" in lines(page))
    text = dict(zip(numbers, map(letters, pages[: first + 1]), strict=False))
    # A word may be hyphenated from one page to the next.
    tops = {
        number: [letters(line.split()[0]) for line in lines(page)[:2]]
        for number, page in zip(numbers, pages, strict=True)
    }
    printed = "\n".join(
        unicodedata.normalize("NFKC", line)
        for number, page in zip(numbers[first:], pages[first:], strict=True)
        for line in lines(page)
        if not re.fullmatch(rf"(INDEX )?{number}( INDEX)?", line)
    )

    def holds(page, words):
        cut = any(
            len(top) > 1 and word.endswith(top) for top in tops.get(page, ()) for word in words
        )
        return cut or any(word in text.get(page, "") for word in words)

    wrong = []
    for _, levels, entry in book.index.walk():
        heading = r"[\W_]*".join(spell(texts(levels)))
        if not entry.locators:
            assert re.search(rf"(?im)^[\W_]*{heading}", printed), levels
            continue
        places = [each.place for each in [*entry.locators, *entry.see_also]]
        places += [each.until for each in entry.locators if each.until]
        words = {word_before(book.manuscript, place) for place in places}
        # Two entries may read alike, as subheadings do, so one of the lines must be right.
        found = re.findall(
            rf"(?im)^[^\w\n]*{heading}[^\w\n]*((?:[\s.,]+\d+(?:[–-]\s?\d+)?n?\b)+)", printed
        )
        starts = [re.findall(r"(\d+)(?:[–-]\s?\d+)?", locators) for locators in found]
        if not any(all(holds(page, words) for page in each) for each in starts):
            wrong.append((texts(levels), starts, words))
    assert wrong == []


def word_before(manuscript, place):
    """Only the term's last word, since a page may end within a term of several."""
    passage, offset = manuscript.markable_place(place)
    return letters(re.findall(r"[^\W_]+", manuscript.passages[passage].text[:offset])[-1])


@needs("pdflatex", "pdftotext")
def test_latex(tmp_path, book):
    pdf = book.write("latex", tmp_path / "book.pdf", "-Vdocumentclass=book")
    assert_pages_hold_their_terms(book, pdf, numbered=folio)


@needs("pdftotext")
def test_typst(tmp_path, book):
    source = book.write("typst", tmp_path / "book.typ", "--to=typst-citations")
    typst.compile(source, output=tmp_path / "book.pdf")
    assert_pages_hold_their_terms(book, tmp_path / "book.pdf")


@needs("context", "pdftotext")
def test_context(tmp_path, book):
    run("context", "--batchmode", book.write("context", tmp_path / "book.tex"), cwd=tmp_path)
    assert_pages_hold_their_terms(book, tmp_path / "book.pdf")


@needs("soffice", "pdftotext")
def test_odt(tmp_path, book, profile):
    _, updated = office.export(profile, book.write("odt", tmp_path / "book.odt"))
    assert_pages_hold_their_terms(book, updated)


@needs("soffice", "pdftotext")
def test_word(tmp_path, book, profile):
    path = book.write("docx", tmp_path / "book.docx")
    marks = read_ast(json.loads(run(PANDOC, path, "-t", "json").stdout)).marks
    assert {texts(mark.levels) for mark in marks} == book.marked()
    keys = defaultdict(set)
    for _, levels, entry in book.index.walk():
        keys[texts(levels)[-1]].add(r"\s*".join(map(re.escape, entry.heading.sort.split())))

    def spell(levels):
        """LibreOffice prints all the levels of a Word file's mark on one line, with their keys."""
        return [part for text in levels for part in (*text, f"(?:;(?:{'|'.join(keys[text])}))?+")]

    assert_pages_hold_their_terms(book, office.export(profile, path)[1], spell=spell)


@pytest.mark.parametrize("to", ["html", "chunkedhtml", "epub3"])
def test_web(tmp_path, book, to):
    path = book.write(to, tmp_path / "book.zip")
    pages = {path.name: path.read_text("utf-8")} if to == "html" else zipped_pages(path)
    [page] = [text for text in pages.values() if '<section class="bbi-index' in text]
    if to != "epub3":
        page = re.search(r'<section class="bbi-index.*?</section>', page, re.DOTALL)[0]
    assert list(listed(ElementTree.fromstring(page))) == book.entries()
    broken, count = broken_links(pages, to="bbi-")
    assert broken == []
    assert count > sum(len(entry.locators) for _, _, entry in book.index.walk())


@pytest.mark.parametrize("to", ["markdown", "gfm"])
def test_markdown(tmp_path, book, to):
    page = run(PANDOC, "-f", to, "--wrap=none", book.write(to, tmp_path / "book.md")).stdout
    items = re.findall(r"<li>(.*)", page.partition('class="bbi-index')[2])
    shown = [letters(re.sub(r"<[^>]*>|&\w+;", "", item)) for item in items]
    assert all(
        item.startswith(levels[-1]) for item, levels in zip(shown, book.entries(), strict=True)
    )
    broken, count = broken_links({"book": page}, to="bbi-")
    assert (broken, count > len(items)) == ([], True)


def docbook_terms(xml):
    levels = ("primary", "secondary", "tertiary")
    return {
        tuple(letters("".join(each.itertext())) for each in term if each.tag.endswith(levels))
        for term in ElementTree.fromstring(xml).findall(".//{*}indexterm[{*}primary]")
    }


def test_docbook(tmp_path, book):
    assert docbook_terms(book.write("docbook5", tmp_path / "a.xml").read_bytes()) == book.marked()


@needs("asciidoctor")
def test_asciidoc(tmp_path, book):
    source = book.write("asciidoc", tmp_path / "book.adoc")
    xml = run("asciidoctor", "-b", "docbook5", "-o", "-", source).stdout
    assert docbook_terms(xml) == book.marked()


def test_sphinx(tmp_path, book):
    book.write("rst", tmp_path / "index.rst")
    run(sys.executable, "-m", "sphinx", "-C", "-q", tmp_path, tmp_path / "site")
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.glob("site/*index.html")}
    shown, main = set(), ""
    for indent, text in re.findall(
        r"(?m)^( *)<li>\s*(?:<a [^>]*>)?(?:<strong>)?([^<]+)", pages["genindex.html"]
    ):
        heading = letters(re.sub(r"&#?\w+;", "", text))
        main = heading if len(indent) == 6 else main
        shown.add((main,) if len(indent) == 6 else (main, heading))
    # Sphinx has two levels, and prints cross-references as subheadings.
    assert shown >= {(first, *["".join(rest)] * bool(rest)) for first, *rest in book.marked()}
    assert broken_links(pages, to="index-")[0] == []
