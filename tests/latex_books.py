"""Small LaTeX books for tests: write one, mark it by hand, and typeset it."""

import re
from dataclasses import replace

from msgspec import structs
from tools import run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.latex.marking import mark_latex
from bbi_filter.formats.latex.reading import read_latex
from bbi_filter.formats.sources.changes import plan_changes
from bbi_filter.formats.sources.edits import Edits
from bbi_filter.formats.sources.saving import save_in_place
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index, Locator, Place


def document(body, preamble="", document_class="book"):
    return (
        f"\\documentclass{{{document_class}}}\n{preamble}\n"
        f"\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def write(folder, text, name="book.tex"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read(path, settings=None):
    return read_latex([path], replace_project(settings or Settings(), path))


def replace_project(settings, path):
    return structs.replace(settings, project=str(path.parent))


def texts(book):
    return [passage.text for passage in book.manuscript.passages]


def places(book, pattern):
    """The end of each match in the book's passages."""
    return [
        Place(number, found.end())
        for number, text in enumerate(texts(book))
        for found in re.finditer(pattern, text)
    ]


def entry(book, heading, pattern=None, **locator):
    """An entry that points to every match of `pattern`, or of the heading."""
    heading = Heading.of(heading) if isinstance(heading, str) else heading
    found = places(book, pattern or re.escape(heading.text))
    return Entry(heading, [replace(Locator(place), **locator) for place in found])


def every_word(book):
    return [entry(book, "M", r"\w+")]


def planned(path, entries=every_word, settings=None):
    """`entries` makes the subject entries, or a whole index, from the book."""
    settings = replace_project(settings or Settings(), path)
    book = read(path, settings)
    made = entries(book)
    index = made if isinstance(made, Index) else Index({SUBJECTS: made})
    return plan_changes(book.sources, mark_latex(book, index, settings))


def mark(path, entries=every_word, settings=None):
    save_in_place(planned(path, entries, settings))
    return path.read_bytes().decode("utf-8", "replace")


def unmark(path):
    save_in_place(plan_changes(read(path).sources, Edits()))
    return path.read_bytes().decode("utf-8", "replace")


def typeset(path, engine="pdflatex"):
    run(engine, "-interaction=nonstopmode", "-halt-on-error", path.name, cwd=path.parent)


def layout(path):
    """Every word of the PDF with its exact position, page by page."""
    boxes = run("pdftotext", "-bbox", path.with_suffix(".pdf"), "-").stdout
    return boxes.partition("<doc>")[2].partition("</doc>")[0].split("</page>")[:-1]


def printed_index(path, engine="pdflatex"):
    """Build the book, require makeindex to have no complaint, and return the index's text."""
    typeset(path, engine)
    run("makeindex", path.stem, cwd=path.parent)
    log = path.with_suffix(".ilg").read_text("utf-8", "replace")
    assert " 0 rejected" in log and " 0 warnings" in log, log
    typeset(path, engine)
    text = run("pdftotext", "-raw", path.with_suffix(".pdf"), "-").stdout
    return re.split(r"(?m)^\f?Index$", text)[-1]
