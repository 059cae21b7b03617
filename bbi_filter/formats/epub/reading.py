"""An EPUB as a manuscript, with the print edition's pages if it names them."""

from collections.abc import Sequence
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.formats.aligning import align
from bbi_filter.formats.epub.page_list import read_page_list
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.pandoc.files import PandocReader


def read_epub(files: Sequence[Path], settings: Settings) -> Reading:
    book = PandocReader("epub", zipped=True, sandbox=True)(files, settings)
    # pandoc drops many of the identifiers to which a page-list points, so the text must tell.
    if not files[1:] and (lines := read_page_list(files[0])):
        book.manuscript.pages = align(book.manuscript, lines)[0]
    return book
