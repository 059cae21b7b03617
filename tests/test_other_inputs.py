"""Books in formats other than Markdown and LaTeX, and the marks that they bring."""

import pytest
from indexed import PANDOC, convert
from manuscripts import write
from tools import EXAMPLES, run

from bbi_filter.errors import InputError
from bbi_filter.pipeline import build_index
from bbi_filter.reading.book import read_book
from bbi_filter.settings import Settings

CHAPTER = EXAMPLES / "book/06-wayfinding.md"
DOCBOOK = """<article {}><section><title>One</title><para>Tide
<indexterm significance="preferred"><primary>tide</primary><secondary>neap</secondary></indexterm>
<indexterm class="startofrange" {}="r"><primary>sea</primary></indexterm> turns
<indexterm class="endofrange" startref="r"/>
<indexterm><primary>ebb</primary><see>tide</see></indexterm></para></section></article>"""
HTMLBOOK = """<h1>One</h1><p>Tide<a data-type="indexterm" data-primary="tide"
data-secondary="neap"></a><a data-type="indexterm" data-primary="sea" id="r"></a> turns<a
data-type="indexterm" data-startref="r"></a></p>"""
RANGED = ["sea open", "sea close"]


def marks(*paths):
    return [
        " ".join(
            ["!".join(level.text for level in mark.levels), mark.kind]
            + [level.text for level in mark.target]
            + ["bold"] * mark.principal
        )
        for mark in read_book(paths, Settings()).manuscript.marks
    ]


def entries(path):
    index = build_index(read_book([path], Settings()).manuscript, Settings())
    return [[level.text for level in levels] for _, levels, _ in index.walk()]


@pytest.mark.parametrize(
    ("writer", "suffix"),
    [("docx", "docx"), ("docbook5", "xml"), ("asciidoc", "adoc"), ("epub", "EPUB"), ("org", "org")],
)
def test_a_chapter_has_the_same_entries_in_each_format(tmp_path, writer, suffix):
    path = tmp_path / f"book.{suffix}"
    run(PANDOC, CHAPTER, "-s", "-t", writer, "-o", path)
    wanted = entries(CHAPTER)
    assert wanted
    assert entries(path) == wanted


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "5.xml",
            DOCBOOK.format('xmlns="http://docbook.org/ns/docbook"', "xml:id"),
            ["tide!neap point bold", *RANGED, "ebb see tide"],
        ),
        ("4.xml", DOCBOOK.format("", "id"), ["tide!neap point bold", *RANGED, "ebb see tide"]),
        ("a.html", HTMLBOOK, ["tide!neap point", *RANGED]),
        (
            "a.adoc",
            "== One\n\nThe ((tide)) (((tide, neap))) (((ebb >> tide))) (((sea &> tide))).\n",
            ["tide point", "tide!neap point", "ebb see tide", "sea see-also tide"],
        ),
        (
            "a.org",
            "* One\n#+INDEX: tide!neap\nThe tide\\index{sea|textbf}.\n",
            ["tide!neap point", "sea point bold"],
        ),
    ],
)
def test_native_marks_are_kept(tmp_path, name, text, expected):
    assert marks(*write(tmp_path, {name: text})) == expected


def test_the_fields_of_a_word_file_are_kept(tmp_path):
    text = 'A[]{.index entry="tide!a: b" mention="principal"} b[]{.index entry="ebb" see="tide"}'
    convert(text, "docx", "-o", "a.docx", cwd=tmp_path)
    assert marks(tmp_path / "a.docx") == ["tide!a: b point bold", "ebb see tide"]


def test_the_filter_says_when_pandoc_has_dropped_docbook_terms():
    done = run(PANDOC, "-f", "docbook", "-F", "bbi", stdin=DOCBOOK.format("", "id"))
    assert "dropped the words of 3 indexterms" in done.stderr


def test_unreadable_and_mixed_files_are_refused(tmp_path):
    word, org = write(tmp_path, {"a.docx": "no zip", "b.org": "text"})
    with pytest.raises(InputError, match=r"a\.docx: pandoc cannot read this"):
        marks(word)
    with pytest.raises(InputError, match="name files of one kind"):
        marks(word, org)
