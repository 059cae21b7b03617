"""Books that have an index by a person, as marks in the text or as a list beside it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import msgspec

from bbi_filter.errors import InputError
from bbi_filter.index import Heading, Kind, Mark, Place
from bbi_filter.manuscript import Manuscript
from bbi_filter.reading.book import read_book
from bbi_filter.reading.source import LINE_END, Sources
from bbi_filter.settings import Settings

DESCRIPTION = "book.json"
LIST = "headings.txt"
_SEE = re.compile(r"(?:^|[,.;:(]\s*|\t)see\s(also\s)?", re.IGNORECASE)
_PAGES = re.compile(r"(?:,\s*\d+[a-z]{0,2}(?:[-–]\d+)?)*+[,.]?")


class _Description(msgspec.Struct):
    main: Annotated[list[str], msgspec.Meta(min_length=1)]
    language: str = ""


@dataclass(frozen=True)
class IndexedBook:
    name: str
    files: Sequence[Path]
    listed: Path | None = None
    """The person's index, where the manuscript's own marks are not it."""
    language: str = ""

    def read(self, settings_for: Callable[[Mapping[str, Any]], Settings]) -> "Trial":
        """`settings_for` gives the settings that hold with the document's own."""
        book = read_book(self.files, settings_for({}))
        real = read_list(self.listed) if self.listed else book.manuscript.marks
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


def find_books(files: Sequence[Path]) -> list[IndexedBook]:
    """The books that folders describe or hold; failing that, the one book that `files` make."""
    found = [
        [path / DESCRIPTION] if (path / DESCRIPTION).is_file() else path.glob(f"*/{DESCRIPTION}")
        for path in files
    ]
    described = [[book for path in sorted(paths) for book in _described(path)] for paths in found]
    if not any(described):
        return [IndexedBook(files[0].resolve().name, files)]
    for path, books in zip(files, described, strict=True):
        if not books:
            raise InputError(f"has no {DESCRIPTION}, as the other books do. Add one.", path)
    return [book for books in described for book in books]


def _described(path: Path) -> Iterator[IndexedBook]:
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
    yield IndexedBook(folder.resolve().name, files, listed, about.language)


def read_list(path: Path) -> list[Mark]:
    """One entry a line. A subheading follows a tab, or is indented under its heading."""
    marks: list[Mark] = []
    main: tuple[Heading, ...] = ()
    margin = 0
    for line in filter(str.strip, LINE_END.split(_text(path))):
        entry, *reference = _SEE.split(line.strip(), maxsplit=1)
        texts = (_without_pages(text.strip()) for text in entry.split("\t"))
        levels = tuple(Heading.of(text) for text in texts if text)
        indent = len(line) - len(line.lstrip())
        if main and (indent > margin or not levels):
            levels = main + levels
        else:
            main, margin = levels[:1], indent
        kind = Kind.POINT if not reference else Kind.SEE_ALSO if reference[0] else Kind.SEE
        target = (Heading.of(reference[1].rstrip(".)")),) if reference else ()
        marks += [Mark(levels, Place(0, 0), kind, target=target)] if levels else []
    return marks


def _without_pages(text: str) -> str:
    pages = next(found for found in _PAGES.finditer(text) if found.end() == len(text))
    return text[: pages.start()]


def _text(path: Path) -> str:
    return Sources(path.parent).load(path).text
