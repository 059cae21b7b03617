"""A PDF file's text, labels and outline. A sheet is a page as counted in the file, from 0."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from bbi_filter.errors import InputError
from bbi_filter.formats.pdf.lines import Line, read_lines

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
# A scan may still have a stamp or a cover in type, on few of its pages or in few words.
_FEWEST_LETTERS = 100
_LEAST_SHARE_IN_TYPE = 0.2
_LEAST_SHARE_OF_LETTERS = 0.3


class Bookmark(NamedTuple):
    title: str
    level: int
    """From 1."""
    sheet: int


@dataclass
class Document:
    path: Path
    sheets: list[list[Line]]
    labels: list[str]
    """What a viewer calls each sheet; empty where the file does not say."""
    outline: list[Bookmark]
    title: str
    author: str

    @cached_property
    def body_size(self) -> float:
        """The size of most of the type."""
        sizes: Counter[float] = Counter()
        for line in (line for lines in self.sheets for line in lines):
            sizes[line.size] += len(line.text)
        return max(sizes, key=sizes.__getitem__)


def read_document(path: Path) -> Document:
    """Every line as it stands, running heads included."""
    try:
        with pypdfium2.PdfDocument(path) as pdf:
            sheets, scanned = [], 0
            for sheet, page in enumerate(pdf):
                sheets.append(lines := read_lines(page, sheet))
                if sum(len(line.text) for line in lines) < _FEWEST_LETTERS:
                    scanned += any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
            _require_text(path, sheets, scanned)
            labels = [pdf.get_page_label(sheet).strip() for sheet in range(len(pdf))]
            title, author = map(pdf.get_metadata_value, ("Title", "Author"))
            return Document(path, sheets, labels, list(_bookmarks(pdf)), title, author)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            problem = "is encrypted; save a copy without the password, or ask the publisher for one"
        else:
            problem = "is damaged, or is not a PDF file; get a new copy"
        raise InputError(problem, path) from None


def _require_text(path: Path, sheets: list[list[Line]], scanned: int) -> None:
    advice = "ask for the typeset PDF, or add text to this one with an OCR program such as OCRmyPDF"
    text = "".join(line.text for lines in sheets for line in lines)
    if not text or scanned > (1 - _LEAST_SHARE_IN_TYPE) * len(sheets):
        raise InputError(f"has no text to read, as in a scan; {advice}", path)
    sample = text[:: len(text) // 10_000 + 1]
    if sum(map(str.isalpha, sample)) < _LEAST_SHARE_OF_LETTERS * len(sample):
        raise InputError(f"has fonts that do not say which letters they draw; {advice}", path)


def _bookmarks(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in pdf.get_toc():
        if (target := bookmark.get_dest()) and (sheet := target.get_index()) is not None:
            yield Bookmark(" ".join(bookmark.get_title().split()), bookmark.level + 1, sheet)
