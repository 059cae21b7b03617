"""The index in a PDF made by LaTeX, read back from the PDF."""

import re

import pytest
from indexed import (
    AWKWARD,
    PANDOC,
    PANDOCS,
    as_bbis,
    book,
    convert,
    folio,
    lines,
    parsed,
    pdf_pages,
    written,
)
from tools import needs, run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.writers import add_index
from bbi_filter.pipeline import build_index

pytestmark = needs("pdflatex", "pdftotext")

MAKEIDX = "\\usepackage{makeidx}\\makeindex"


def pdf(tmp_path, markdown, *arguments, pandoc=PANDOC, **settings):
    arguments = ("-s", "-o", "book.pdf", *arguments)
    convert(markdown, "latex", *arguments, pandoc=pandoc, cwd=tmp_path, **settings)
    return lines("\n".join(pdf_pages(tmp_path / "book.pdf")))


def file_with(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    return name


@PANDOCS
def test_plain_pandoc_prints_every_feature(tmp_path, pandoc):
    text = pdf(tmp_path, book(), pandoc=pandoc)
    index = text[text.index("Index") :]
    start = index.index("cloud, 1, 3. See also storm")
    assert index[start + 1 : start + 4] == ["cirrus, 1", "stratus, 2", "fractus, 2"]
    start = index.index("E")
    assert index[start + 1 : start + 4] == ["echo, 1", "éclair, 1", "eddy, 1"]
    assert {"fog. See cloud", "mercury, 2n", "storm, 1–2", "gust(), 3", "α, 3"} <= set(index)
    assert {f"{heading}, 2" for heading in AWKWARD} <= set(index)
    assert index[index.index("Index of Names") :][:3] == ["Index of Names", "H", "Howard, Luke, 2"]


def test_pages_are_links_in_two_columns_and_the_main_one_is_bold(tmp_path):
    pdf(tmp_path, book())
    xml = run("pdftohtml", "-xml", "-stdout", "-f", "4", "-l", "4", tmp_path / "book.pdf").stdout
    linked = re.findall(r'<a href="book.html#(\d+)">(?:<b>)?(\d)', xml)
    assert len(linked) > 20
    assert all(target == shown for target, shown in linked)
    assert len(re.findall(r"<b>1</b>", xml)) == 1
    assert len(set(re.findall(r'left="(\d+)"[^>]*><b>[A-Z]</b>', xml))) == 2


@pytest.mark.parametrize(
    ("engine", "document_class", "header"),
    [
        ("pdflatex", "book", "\\usepackage{tocbibind}"),
        ("pdflatex", "memoir", "\\makeindex"),
        ("pdflatex", "scrreprt", "\\KOMAoptions{index=totoc}"),
        pytest.param("xelatex", "scrbook", "", marks=needs("xelatex")),
        pytest.param("lualatex", "book", "", marks=needs("lualatex")),
        pytest.param("latexmk", "report", MAKEIDX, marks=needs("latexmk")),
        ("pdflatex", "article", "\\usepackage{imakeidx}\\makeindex[intoc]"),
    ],
)
def test_one_index_and_one_line_in_the_contents(tmp_path, engine, document_class, header):
    """`-H` discards a filter's preamble, and `-A` asks for the index a second time."""
    text = pdf(
        tmp_path,
        book(),
        *("--toc", f"--pdf-engine={engine}", f"-Vdocumentclass={document_class}"),
        *("-H", file_with(tmp_path, "header.tex", header)),
        *("-A", file_with(tmp_path, "after.tex", "\\printindex")),
    )
    assert text.count("fog. See cloud") == 1
    [listed] = [line for line in text if re.fullmatch(r"Index[ .]* \d+", line)]
    pages = {folio(page): lines(page) for page in pdf_pages(tmp_path / "book.pdf")}
    assert "Index" in pages[listed.split()[-1]]
    [note] = [line for line in text if line.startswith("mercury, ")]
    assert "held mercury." in " ".join(pages[note.removeprefix("mercury, ").removesuffix("n")])


@needs("xelatex")
def test_other_alphabets_have_letter_groups_of_their_own(tmp_path):
    markdown = "A [word]{.index}, [λόγος]{.index}, [слово]{.index}."
    text = pdf(tmp_path, markdown, "--pdf-engine=xelatex", "-Vmainfont=DejaVu Serif")
    assert text[text.index("Index") + 1 :][:6] == ["W", "word, 1", "Λ", "λόγος, 1", "С", "слово, 1"]


def test_the_index_goes_where_the_author_lists_and_prints_it(tmp_path):
    idiom = "\\clearpage\\addcontentsline{toc}{section}{Index}\n\\printindex"
    text = pdf(tmp_path, f"{book()}\n{idiom}\n\n# Colophon\n\nSee the [index](#index).", "--toc")
    assert text.index("Index") < text.index("Colophon")
    assert len([line for line in text if re.fullmatch(r"Index \d+", line)]) == 1


def test_title_language_and_layout(tmp_path):
    text = pdf(tmp_path, book().replace("lang: en", "bbi-language: de"), layout="run-in")
    assert {"Register", "Personenregister", "fog. Siehe cloud"} <= set(text)
    assert "stratus, 2; fractus, 2" in text


@needs("latexmk")
def test_marks_hidden_in_macros_bring_back_the_index_of_makeindex(tmp_path):
    header = file_with(tmp_path, "h.tex", MAKEIDX + "\\newcommand\\term[1]{#1\\index{#1}}")
    markdown = "A [cloud]{.index} and \\term{hail}."
    text = pdf(tmp_path, markdown, "-H", header, "--pdf-engine=latexmk")
    assert text[text.index("Index") :][:3] == ["Index", "cloud, 1", "hail, 1"]
    assert text.count("Index") == 1


def test_marks_hidden_in_macros_are_reported_if_makeindex_does_not_run(tmp_path):
    header = file_with(tmp_path, "h.tex", "\\newcommand\\term[1]{#1\\index{#1}}")
    markdown = "A [cloud]{.index} and \\term{hail}."
    convert(markdown, "latex", "-H", header, "-o", "book.tex", cwd=tmp_path)
    logs = [run("pdflatex", "-interaction=nonstopmode", "book", cwd=tmp_path) for _ in range(2)]
    assert "bbi: marks made by macros" in logs[-1].stdout
    assert "cloud, 1" in pdf_pages(tmp_path / "book.pdf")[-1]


@needs("makeindex", "texindy")
def test_makeindex_and_xindy_take_each_mark_once(tmp_path):
    convert(book(), "latex", "-s", "-Vheader-includes=\\makeindex", "-o", "book.tex", cwd=tmp_path)
    run("pdflatex", "-interaction=nonstopmode", "book", cwd=tmp_path)
    count = len(read_ast(parsed(book())).marks)
    run("makeindex", "book", cwd=tmp_path)
    log = (tmp_path / "book.ilg").read_text("utf-8")
    assert f"{count} entries accepted, 0 rejected" in log
    run("texindy", "-C", "utf8", "-L", "english", "-o", "xindy.ind", "book.idx", cwd=tmp_path)
    for name in ("book.ind", "xindy.ind"):
        text = (tmp_path / name).read_text("utf-8")
        assert text.index("echo") < text.index("clair") < text.index("eddy")


def test_marks_move_no_word(tmp_path):
    """A mark after every word, also where kerning or an italic correction follows."""
    words = 'Very *lofty*, wavy. *Half* of "*Avery*" Tory, `if` hyphenation-proof; P. '
    markdown = words * 40
    everywhere = re.sub(r"\b([A-Za-z]{3,})\b", r"[\1]{.index}", markdown)
    index = as_bbis(build_index(read_ast(parsed(everywhere)), Settings(choose=False)))
    marked = parsed(markdown)
    add_index(marked, read_ast(marked), index, "latex", Settings())
    boxes = []
    for document in (parsed(markdown), marked):
        written(document, "latex", "-s", "-o", "book.pdf", cwd=tmp_path)
        page = run("pdftotext", "-bbox", "-l", "1", tmp_path / "book.pdf", "-").stdout
        boxes.append(re.findall("<word.*", page))
    assert len(boxes[0]) > 300
    assert boxes[0] == boxes[1]
    assert "lofty, 1" in pdf_pages(tmp_path / "book.pdf")[-1]


def test_marks_in_titles_captions_and_tables(tmp_path):
    markdown = """
# The [sky]{.index}

| [Kind]{.index entry="kinds"} | Height |
|---|---|
| [cirrus]{.index} | high |

: Of *[clouds]{.index}*

[Term]{.index entry="terms"}
:   A ~~[struck]{.index} word~~ and a [link to [rain]{.index}](https://example.org).
"""
    text = pdf(tmp_path, markdown, "--toc", "-Vlot")
    entries = ["sky", "kinds", "cirrus", "clouds", "terms", "struck", "rain"]
    assert {f"{entry}, 1" for entry in entries} <= set(text)


def test_pages_stand_in_the_order_of_the_book(tmp_path):
    numberings = ["roman", "", "arabic", "", "", "Roman", "roman"]
    starts = (f"\\pagenumbering{{{name}}}" * bool(name) for name in numberings)
    markdown = "".join(f"\\clearpage{start}\n\nAn oar\\index{{oar}}.\n\n" for start in starts)
    assert "oar, i, ii, 1–3, I, i" in pdf(tmp_path, markdown)


def test_composite_pages_keep_their_order_and_join(tmp_path):
    header = file_with(tmp_path, "h.tex", "\\def\\thepage{\\thesection.\\arabic{page}}")
    markdown = "# A\n\nAn\\index{zinc} oar.\\newpage\n\n" + "An oar\\index{oar}.\\newpage\n\n" * 3
    markdown += "\\setcounter{page}{1}\n\n# B\n\nAn oar\\index{oar}\\index{zinc}."
    assert {"oar, 1.2–1.4, 2.1", "zinc, 1.1, 2.1"} <= set(
        pdf(tmp_path, markdown, "-N", "-H", header)
    )


def test_the_authors_page_formats_print(tmp_path):
    macros = "\\newcommand\\fig[1]{\\hyperpage{#1}f}\\newcommand\\nn[2]{#2n#1}\\def\\main#1{[#1]}"
    markdown = """
A\\index{sail|fig}\\index{sail}\\index{mast|(}\\index{keel|main}\\index{keel}\\index{oar|textit}
boat.^[Small\\index{note|nn{3}}\\index{rope|textit}.]\\index{typo|undefined}\\newpage

B\\index{mast|fig}\\index{mast}\\newpage

C\\index{mast|)}
"""
    text = pdf(tmp_path, markdown, "-H", file_with(tmp_path, "h.tex", macros))
    expected = ["sail, 1f, 1", "mast, 1–3, 2f", "keel, [1]", "note, 1n3", "rope, 1n", "typo, 1"]
    assert [line for line in expected if line not in text] == []
    xml = run("pdftohtml", "-xml", "-stdout", "-f", "4", tmp_path / "book.pdf").stdout
    assert len(re.findall("<i>1n?</i>", xml)) == 2


@pytest.mark.parametrize("document_class", ["article", "memoir", "scrbook"])
def test_the_headnote_follows_the_title(tmp_path, document_class):
    note = "Bold pages define #1.\n\n- A list.\n\n```\ncode_here\n```"
    markdown = f"# One\n\nAn oar\\index{{oar}}.\n\n# Index {{-}}\n\n::: {{#index}}\n{note}\n:::"
    pdf(tmp_path, markdown, f"-Vdocumentclass={document_class}")
    [page] = [" ".join(lines(page)) for page in pdf_pages(tmp_path / "book.pdf") if "Bold" in page]
    assert re.search("Index Bold pages define #1.*A list.*code_here.*oar, 1", page)
