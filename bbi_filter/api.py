"""What the filter and the commands do, for Python callers too. Each call imports what it needs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bbi_filter.config.loading import book_folder, load_settings
from bbi_filter.errors import InputError, SafetyError

if TYPE_CHECKING:
    from bbi_filter.config.settings import Settings
    from bbi_filter.model.index import Index
    from bbi_filter.model.manuscript import Manuscript
    from bbi_filter.rendering.pages import Pages
    from bbi_filter.rendering.render import Format
    from bbi_filter.tools.mark import Plan

__all__ = ["Book", "IndexedBook", "InputError", "SafetyError", "index_document"]

File = str | os.PathLike[str]


def index_document(
    document: dict[str, Any],
    output_format: str,
    folder: File = ".",
    flags: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The filter: add marks and an index to pandoc's JSON, in place, for the writer named.

    `folder` is where to look for `bbi.toml`; `flags` override it and the document's metadata.
    """
    from bbi_filter.tools import filter as filtering

    return filtering.index_document(document, output_format, Path(folder), flags)


@dataclass(init=False)
class Book:
    """A book's files, and the settings that override its own. Each call reads the files anew."""

    files: Sequence[Path]
    """A LaTeX root file, chapter files in order, or a project's folder."""
    config: Path | None
    """A file to read instead of the book's `bbi.toml`."""
    flags: Mapping[str, Any]
    """Settings, spelled as in `bbi.toml`."""

    def __init__(
        self,
        files: File | Iterable[File],
        config: File | None = None,
        flags: Mapping[str, Any] | None = None,
    ) -> None:
        named = [files] if isinstance(files, str | os.PathLike) else files
        self.files = tuple(map(Path, named))
        self.config = None if config is None else Path(config)
        self.flags = dict(flags or {})
        if not self.files:
            raise InputError("a book needs at least one file.")
        for path in self.files:
            if not path.exists():
                raise InputError("there is no such file or folder.", path)

    def settings(self, metadata: Mapping[str, Any] | None = None) -> Settings:
        """`metadata` are the document's own settings, which only reading it can tell."""
        return load_settings(book_folder(self.files), self.config, metadata, self.flags)

    def read(self) -> tuple[Manuscript, Settings]:
        """The book's text, and all the settings that hold for it."""
        from bbi_filter.formats.book import read_book

        book = read_book(self.files, self.settings())
        return book.manuscript, self.settings(book.metadata)

    def index(self) -> IndexedBook:
        """`bbi index`: the author's entries and bbi's."""
        from bbi_filter.pipeline import build_index

        manuscript, settings = self.read()
        return IndexedBook(build_index(manuscript, settings), manuscript, settings)

    def plan_marks(self) -> Plan:
        """`bbi mark`: the marked sources, checked. Nothing is written until the plan is saved."""
        from bbi_filter.tools.mark import plan_marks

        return plan_marks(self.files, self.settings)


@dataclass(frozen=True)
class IndexedBook:
    """An index, with the manuscript into which its locators point."""

    index: Index
    manuscript: Manuscript
    settings: Settings

    def render(self, to: Format = "text", pages: Pages | None = None) -> str:
        """The index alone. Locators name sections, unless `pages` gives page numbers."""
        from bbi_filter.rendering.render import render_index

        return render_index(
            self.index, self.manuscript, self.settings, to, pages=pages, standalone=True
        )
