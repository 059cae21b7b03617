"""A Markdown book's dialect and its chapters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from bbi_filter.config.settings import Settings

Load = Callable[[Path], str]
"""Gives a file's text."""

INDEX_PAGE = "book-index.md"


class Flavour(StrEnum):
    PANDOC = "markdown"
    BOOKDOWN = "bookdown"
    QUARTO = "quarto"
    GFM = "gfm"
    MDBOOK = "mdbook"
    SPHINX = "sphinx"
    """MyST as Sphinx and Jupyter Book 1 read it."""
    MYST = "myst"
    """MyST as mystmd and Jupyter Book 2 read it."""

    @property
    def is_myst(self) -> bool:
        return self in (Flavour.SPHINX, Flavour.MYST)

    @property
    def is_commonmark(self) -> bool:
        return self.is_myst or self in (Flavour.GFM, Flavour.MDBOOK)


class Chapter(NamedTuple):
    path: Path
    starts_appendices: bool = False
    is_part: bool = False
    numbered: bool = True
    depth: int = 0
    """How far the chapter is nested in the contents, which lowers its headings."""


@dataclass
class Project:
    flavour: Flavour
    folder: Path
    """What the paths of the chapters and of the index page start from."""
    chapters: list[Chapter]
    about: dict[str, Any] = field(default_factory=dict)
    """`title`, `author`, `lang` and `bbi`, where the project's own file gives them."""
    listing: Path | None = None
    """The file that lists the chapters."""
    lists_index_page: bool = False
    head: Path | None = None
    """The file that the build copies into the `<head>` of every page."""

    def index_page(self, settings: Settings) -> Path:
        return self.folder / (settings.index_page or INDEX_PAGE)

    def set_aside(self, page: Path) -> None:
        """The index's own page is no part of the manuscript."""
        real, count = page.resolve(), len(self.chapters)
        self.chapters = [each for each in self.chapters if each.path.resolve() != real]
        self.lists_index_page = len(self.chapters) < count
