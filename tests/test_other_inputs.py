"""Books in formats other than Markdown and LaTeX, and the marks that they bring."""

import pytest
from indexed import PANDOC, convert
from manuscripts import write
from msgspec.structs import astuple
from tools import run

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import read_book

CHAPTER = """# Tides

The *neap tide* is **weak**, says `gauge()` ^[At the quay.]

## Causes

> The moon pulls.

- the sun
- the [wind](https://example.org)

```
level = 3
```
"""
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


def prose(path):
    manuscript = read_book([path], Settings()).manuscript
    passages = [
        (
            p.text,
            p.role,
            p.section,
            p.unread_words,
            [astuple(run)[:3] for run in p.runs if run.role],
        )
        for p in manuscript.passages
    ]
    return passages, [(each.title, each.level, each.number) for each in manuscript.sections]


@pytest.mark.parametrize(
    ("writer", "suffix"),
    [("docx", "docx"), ("docbook5", "xml"), ("asciidoc", "adoc"), ("epub", "EPUB"), ("org", "org")],
)
def test_a_chapter_reads_the_same_in_each_format(tmp_path, writer, suffix):
    path = tmp_path / f"book.{suffix}"
    [source] = write(tmp_path, {"book.md": CHAPTER})
    run(PANDOC, source, "-s", "-t", writer, "-o", path)
    assert prose(path) == prose(source)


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


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_other_encodings_and_line_ends_change_nothing(tmp_path, encoding, line_end):
    (tmp_path / "a.org").write_text("#+INDEX: marée\ntext\n", encoding, newline=line_end)
    assert marks(tmp_path / "a.org") == ["marée point"]


def test_the_marks_in_an_epub_are_kept(tmp_path):
    arguments = ["-f", "html+raw_html", "-M", "title=Sea", "-o", tmp_path / "a.epub"]
    run(PANDOC, *arguments, stdin=HTMLBOOK)
    assert marks(tmp_path / "a.epub") == ["tide!neap point", *RANGED]


def test_the_fields_of_a_word_file_are_kept(tmp_path):
    text = 'A[]{.index entry="tide!a: b" mention="principal"} b[]{.index entry="ebb" see="tide"}'
    convert(text, "docx", "-o", "a.docx", cwd=tmp_path)
    assert marks(tmp_path / "a.docx") == ["tide!a: b point bold", "ebb see tide"]


def test_the_filter_says_when_pandoc_has_dropped_docbook_terms():
    done = run(PANDOC, "-f", "docbook", "-F", "bbi", stdin=DOCBOOK.format("", "id"))
    assert "dropped the words of 3 indexterms" in done.stderr


def test_unreadable_and_mixed_files_are_refused(tmp_path):
    word, org = write(tmp_path, {"a.docx": "no zip", "b.org": "text"})
    with pytest.raises(InputError, match=r"a\.docx: is no Word file"):
        marks(word)
    org.write_bytes(b"\ncaf\xe9")
    with pytest.raises(InputError, match=r"b\.org:2: byte 0xE9 is not UTF-8"):
        marks(org)
    with pytest.raises(InputError, match="name files of one kind"):
        marks(word, org)
