"""Books with real indexes: one folder each, described by its `book.json`."""

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import Struct, msgpack, structs

import bbi_filter
from bbi_filter.analysis.cache import cache_folder
from bbi_filter.api import Book
from bbi_filter.model.index import Mark
from bbi_filter.model.manuscript import Manuscript, Passage, Run, Section


class _Stored(Struct):
    sections: list[Section]
    passages: list[Passage]
    marks: list[Mark]
    title: str
    authors: list[str]
    language: str


@dataclass(frozen=True)
class CorpusBook:
    name: str
    title: str
    authors: list[str]
    licence: str
    family: str
    """Books of one family share an author, so they never stand on both sides of a split."""
    language: str
    genre: str
    folder: Path
    files: list[Path]

    @property
    def is_public_domain(self) -> bool:
        return self.licence.casefold().startswith("public domain")

    def read(self) -> Manuscript:
        """The book, with its real index as its marks. Cached until the book or a reader changes."""
        cached = cache_folder() / "corpus" / _digest(self.folder.rglob("*"), _readers_digest())
        if not cached.exists():
            cached.parent.mkdir(parents=True, exist_ok=True)
            partial = cached.with_suffix(".partial")
            partial.write_bytes(msgpack.encode(_without_origins(Book(self.files).read()[0])))
            partial.replace(cached)
        return Manuscript(**structs.asdict(msgpack.decode(cached.read_bytes(), type=_Stored)))


def find_books(folder: Path, language: str) -> list[CorpusBook]:
    books = []
    for path in sorted(folder.glob("*/book.json")):
        about = json.loads(path.read_text("utf-8"))
        if about["language"] == language:
            facts = {key: about[key] for key in ("title", "authors", "licence", "family", "genre")}
            files = [path.parent / name for name in about["main"]]
            books.append(
                CorpusBook(about["id"], **facts, language=language, folder=path.parent, files=files)
            )
    return books


def _without_origins(book: Manuscript) -> _Stored:
    """Training writes no marks, so it needs no way back to the source."""
    passages = [
        replace(passage, runs=[Run(r.start, r.end, r.role, r.markable) for r in passage.runs])
        for passage in book.passages
    ]
    return _Stored(book.sections, passages, book.marks, book.title, book.authors, book.language)


@functools.cache
def _readers_digest() -> str:
    package = Path(bbi_filter.__file__).parent
    return _digest([*package.glob("formats/**/*.py"), *package.glob("tex/*.py")])


def _digest(paths: Iterable[Path], salt: str = "") -> str:
    digest = hashlib.sha256(salt.encode())
    for path in sorted(filter(Path.is_file, paths)):
        digest.update(path.read_bytes())
    return digest.hexdigest()
