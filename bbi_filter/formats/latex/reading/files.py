"""Find and load the files that a book includes."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from bbi_filter.errors import located
from bbi_filter.formats.latex.reading.cursor import Cursor
from bbi_filter.formats.sources.source import EncodingError, Source, Sources

PACKAGES = (".sty", ".cls")
ANY_BYTES = "latin-1"
"""Decodes every file, and encodes it back to the same bytes."""


class Files:
    def __init__(self, sources: Sources, encoding: str) -> None:
        self.sources = sources
        self.folders: list[Path] = []
        """Where names are looked up, innermost `\\import` last."""
        self.prefixes = {"": None}
        """What `\\input@path` puts before a name."""
        self.open: list[Cursor] = []
        self.seen: dict[Source, None] = {}
        self.frozen: set[Path] = set()
        """Files that are read twice or listed verbatim, where a mark would show or count twice."""
        self.subfiles: set[Source] = set()
        self.unknown_words: Counter[str] = Counter()
        """By the name of the unknown environment that holds them."""
        self.warnings: dict[str, None] = {}
        self.not_utf8: EncodingError | None = None
        self.size = 0
        self._encoding = encoding

    @property
    def in_package(self) -> bool:
        return any(c.source and c.source.path.suffix in PACKAGES for c in self.open[-1:])

    def find(self, name: str, suffix: str = ".tex", within: Path | None = None) -> Path | None:
        for path in self._candidates(name, suffix, within):
            # os.path.isfile, unlike Path's, is also quiet about names that no system allows.
            if os.path.isfile(path):  # noqa: PTH113
                short = Path(os.path.normpath(path))
                return short if short.resolve() == path.resolve() else path.resolve()
        return None

    def load(self, path: Path) -> Source:
        try:
            source = self.sources.load(path)
        except EncodingError as error:
            # The declaration may come later, and a package's stray bytes are in its comments.
            is_package = path.suffix in PACKAGES
            self.not_utf8 = self.not_utf8 or (None if is_package else error)
            source = self.sources.load(path, ANY_BYTES if is_package else self._encoding)
        return source

    def warn(self, message: str, spot: tuple[object, int]) -> None:
        self.warnings[located(message, *spot)] = None

    def _candidates(self, name: str, suffix: str, within: Path | None) -> Iterator[Path]:
        beside = [cursor.source.path.parent for cursor in self.open[-1:] if cursor.source]
        folders = [within] if within else [*reversed(self.folders), *beside, self.sources.project]
        for folder, prefix in product(dict.fromkeys(folders), self.prefixes):
            yield folder / (prefix + name + suffix)
            if suffix == ".tex":
                yield folder / (prefix + name)
