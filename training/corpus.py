"""Books with real indexes: one folder each, described by its `book.json`."""

import json
from dataclasses import dataclass
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.formats.book import read_book
from bbi_filter.model.manuscript import Manuscript


@dataclass(frozen=True)
class CorpusBook:
    name: str
    family: str
    """Books of one family share an author, so they never stand on both sides of a split."""
    language: str
    genre: str
    files: list[Path]

    def read(self) -> Manuscript:
        """The book, with its real index as the manuscript's own marks."""
        return read_book(self.files, Settings(project=str(self.files[0].parent))).manuscript


def find_books(folder: Path, language: str) -> list[CorpusBook]:
    books = []
    for path in sorted(folder.glob("*/book.json")):
        about = json.loads(path.read_text("utf-8"))
        if about["language"] == language:
            files = [path.parent / name for name in about["main"]]
            books.append(CorpusBook(about["id"], about["family"], language, about["genre"], files))
    return books
