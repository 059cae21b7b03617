"""Marked LaTeX as TeX sees it: the same pages, and an index that prints."""

import re
import shutil

import pytest
from generated_latex import generated
from latex_books import (
    document,
    entry,
    layout,
    mark,
    printed_index,
    typeset,
    write,
)
from tools import EXAMPLES, needs, run

from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index, Place, Reference


@needs("pdflatex", "xelatex", "lualatex", "pdftotext")
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_a_mark_at_every_word_moves_no_word(tmp_path, engine):
    text = generated(1, 70).replace("{\\textbf{#1}\\marginpar{#1}}", "{\\textbf{#1}\\label{#1}}")
    if engine == "xelatex":  # XeTeX lets no character protrude past any mark.
        text = text.replace(",microtype", "")
    plain, marked = write(tmp_path / "plain", text), write(tmp_path / "marked", text)
    mark(marked)
    typeset(plain, engine), typeset(marked, engine)
    assert marked.with_suffix(".idx").read_text().count("\n") > 500
    assert layout(marked) == layout(plain)


@needs("latexmk", "pdflatex", "xelatex", "lualatex", "pdftotext")
@pytest.mark.parametrize(
    ("document_class", "engine"), [("book", "pdflua"), ("memoir", "pdf"), ("scrbook", "pdfxe")]
)
def test_latexmk_prints_both_indexes(tmp_path, document_class, engine):
    body = "\\chapter{One} The tide rose.\\newpage Émilie Ross saw the tide."
    path = write(tmp_path, document(body, "\\usepackage{hyperref}", document_class))

    def index(book):
        return Index({SUBJECTS: [entry(book, "tide")], "names": [entry(book, "Émilie Ross")]})

    mark(path, index)
    run("latexmk", f"-{engine}", "-interaction=nonstopmode", path.name, cwd=tmp_path)
    text = run("pdftotext", "-raw", path.with_suffix(".pdf"), "-").stdout
    assert re.search(r"Index\ntide, 1, 2\n.*Index of names\n.{1,3}milie Ross, 2", text, re.DOTALL)


@needs("pdflatex", "makeindex", "pdftotext")
def test_a_book_with_its_own_see_macro_still_builds(tmp_path):
    path = write(tmp_path, document("The tide, \\see above.", "\\newcommand{\\see}{cf.\\ }"))
    ebb = Entry(Heading.of("ebb"), see=[Reference((Heading.of("tide"),), Place(0, 3))])
    mark(path, lambda book: [entry(book, "tide"), ebb])
    assert printed_index(path).split()[:2] == ["tide,", "1"]


@needs("pdflatex", "makeindex", "pdftotext")
@pytest.mark.parametrize(
    "preamble",
    ["\\usepackage{hyperref}", "\\usepackage{index}", "\\def\\printindex{\\input{book.ind}}"],
)
def test_see_also_follows_a_locator_on_its_own_page(tmp_path, preamble):
    write(tmp_path, "", "book.ind")
    path = write(tmp_path, document("The tide follows the moon", preamble))

    def entries(book):
        tide, moon = entry(book, "tide"), entry(book, "moon", principal=True)
        tide.see_also.append(Reference((moon.heading,), Place(0, 0)))
        moon.see_also.append(Reference((tide.heading,), Place(0, 0)))
        return [tide, moon, Entry(Heading.of("ebb"), see=moon.see_also)]

    mark(path, entries)
    typeset(path), run("makeindex", "book", cwd=tmp_path), typeset(path)
    text = run("pdftotext", "-raw", path.with_suffix(".pdf"), "-").stdout
    assert "ebb, see tide\nmoon, 1, see also tide\ntide, 1, see also moon" in text


@needs("pdflatex", "makeindex", "pdftotext")
def test_a_latin_1_book_gets_marks_that_it_can_hold(tmp_path):
    preamble = "\\usepackage[latin1]{inputenc}\\usepackage[T1]{fontenc}\\usepackage{lmodern}"
    write(tmp_path, "\\newpage a caf\\'e of \\v{C}apek", "more.tex")
    path = write(tmp_path, document("un café \\input{more}", preamble).encode("latin-1"))
    mark(path, lambda book: [entry(book, "café"), entry(book, "Čapek")])
    assert printed_index(path).strip().splitlines()[:2] == ["café, 1, 2", "Čapek, 2"]


@needs("latexmk", "pdflatex", "pdftotext")
def test_the_example_built_as_documented_keeps_its_pages_and_gains_an_index(tmp_path):
    manual = (EXAMPLES.parent / "docs" / "latex.md").read_text("utf-8")
    scripts = ["latexmk -pdf main.tex", *re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)]
    pdfs = []
    for name, script in zip(("plain", "in-place", "copies"), scripts, strict=True):
        folder = shutil.copytree(EXAMPLES / "latex", tmp_path / name)
        run("sh", "-ec", script, cwd=folder)
        pdfs += folder.rglob("main.pdf")
    plain, marked, copied = map(layout, pdfs)
    assert marked[: len(plain)] == plain
    assert ">Index<" in "".join(marked[len(plain) :])
    assert copied == marked
    assert " 0 rejected" in pdfs[1].with_suffix(".ilg").read_text()


@needs("pdflatex", "makeindex", "pdftotext")
@pytest.mark.parametrize("document_class", ["paper", "refrep"])
def test_a_class_with_its_own_seealso_still_builds(tmp_path, document_class):
    path = write(tmp_path, document("The tide and the moon.", "", document_class))

    def index(book):
        tide = entry(book, "tide")
        tide.see_also.append(Reference((Heading.of("moon"),), Place(0, 3)))
        return [entry(book, "moon"), tide]

    mark(path, index)
    assert "seealso{" not in path.read_text()
    assert "tide, 1" in printed_index(path)
