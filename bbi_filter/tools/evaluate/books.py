"""Books that have an index by a person, as marks in the text or as a list beside it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import read_book
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Mark
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.labels import section_names
from bbi_filter.rendering.spelling import as_text
from bbi_filter.rendering.words import words_for
from bbi_filter.tools.importing.printed_index import parse_list

DESCRIPTION = "book.json"
LIST = "headings.txt"


class _Description(msgspec.Struct):
    main: Annotated[list[str], msgspec.Meta(min_length=1)]
    language: str = ""


@dataclass(frozen=True)
class ReferenceBook:
    name: str
    files: Sequence[Path]
    listed: Path | None = None
    """The person's index, where the manuscript's own marks are not it."""
    language: str = ""

    def read(self, settings_for: Callable[[Mapping[str, Any]], Settings]) -> "Trial":
        """`settings_for` gives the settings that hold with the document's own."""
        book = read_book(self.files, settings_for({}))
        real = read_list(self.listed, book.manuscript) if self.listed else book.manuscript.marks
        if not real:
            problem = "there is no index to compare with. Name a list of headings with --against."
            raise InputError(problem, self.listed or self.files[0])
        language = book.manuscript.language or self.language
        bare = replace(book.manuscript, marks=[], language=language)
        return Trial(self.name, bare, settings_for(book.metadata), real, not self.listed)


@dataclass(frozen=True)
class Trial:
    """A book ready for bbi, and the index that bbi may not see."""

    name: str
    manuscript: Manuscript
    settings: Settings
    real: list[Mark]
    located: bool
    """Whether the places of the real marks mean anything."""


def find_books(files: Sequence[Path], against: Path | None = None) -> list[ReferenceBook]:
    """The books that folders describe or hold; failing that, the one book that `files` make."""
    found = [
        [path / DESCRIPTION] if (path / DESCRIPTION).is_file() else path.glob(f"*/{DESCRIPTION}")
        for path in files
    ]
    described = [[book for path in sorted(paths) for book in _described(path)] for paths in found]
    if not any(described):
        return [ReferenceBook(files[0].resolve().name, files, against)]
    for path, books in zip(files, described, strict=True):
        if not books:
            raise InputError(f"has no {DESCRIPTION}, as the other books do. Add one.", path)
    if against and sum(map(len, described)) > 1:
        raise InputError(f"bbi: --against is for one book. Give each book a {LIST}.")
    return [replace(book, listed=against or book.listed) for books in described for book in books]


def _described(path: Path) -> Iterator[ReferenceBook]:
    try:
        data = msgspec.json.decode(_text(path))
        if isinstance(data, dict) and "main" not in data:  # GitBook's settings have this name too
            return
        about = msgspec.convert(data, _Description)
    except msgspec.DecodeError as error:
        raise InputError(f'{error}. Write {{"main": ["book.md"]}}.', path) from None
    folder = path.parent
    listed = folder / LIST if (folder / LIST).exists() else None
    files = [folder / name for name in about.main]
    yield ReferenceBook(folder.resolve().name, files, listed, about.language)


def read_list(path: Path, manuscript: Manuscript | None = None) -> list[Mark]:
    """The locators may name the sections of `manuscript`, as those of `bbi index` do."""
    names = section_names(manuscript, words_for(manuscript.language)) if manuscript else ()
    return parse_list(_text(path), map(as_text, names))


def _text(path: Path) -> str:
    return Sources(path.parent).load(path).text
