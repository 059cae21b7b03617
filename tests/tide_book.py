"""A book of two sentences, in one file or in chapters."""

import pytest
from latex_books import document, entry, write

MARK = "\\index{spring tide}"
FIRST = "Sailors expect the spring tide shortly after every full moon."
SECOND = "Harbour masters publish tables, since a spring tide floods their quays."
TEXT = document(f"{FIRST}\n\n{SECOND}")


def tides(book):
    return [entry(book, "spring tide")]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "project", TEXT)


@pytest.fixture
def chapters(tmp_path):
    for name, text in (("one", FIRST), ("two", SECOND)):
        write(tmp_path, f"{text}\n", f"{name}.tex")
    return write(tmp_path, document("\\include{one}\\include{two}"))
