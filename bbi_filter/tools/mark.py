"""The pre-pass: put marks into a book's sources, and take them out again."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bbi_filter.config.lock import LOCK_NAME, Lock
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import format_of, read_book, require_markable
from bbi_filter.formats.interface import Format, Reading
from bbi_filter.formats.sources.changes import Changes
from bbi_filter.formats.sources.edits import Edits
from bbi_filter.formats.sources.saving import save_in_place, save_to_folder
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import build_index

log = logging.getLogger(__name__)

Configure = Callable[[Mapping[str, Any] | None], Settings]
"""Gives the settings, with the document's own once they have been read."""


@dataclass
class Plan:
    """A book's files as they should be, checked but not yet written."""

    manuscript: Manuscript
    index: Index
    edits: Edits
    changes: Changes

    @property
    def stale(self) -> list[Path]:
        return self.changes.stale

    def diff(self) -> str:
        return self.changes.diff()

    def patch(self) -> bytes:
        return self.changes.patch()

    def save(self, output_dir: Path | None = None) -> None:
        """In place, with `bbi.lock`, unless a folder is given."""
        if output_dir:
            save_to_folder(self.changes, output_dir)
        elif self.edits.objection:
            raise InputError(f"{self.edits.objection}. Nothing was written.")
        else:
            save_in_place(self.changes)


@dataclass
class Marker:
    """A book read for marking."""

    format: Format[Reading]
    book: Reading
    settings: Settings

    @property
    def manuscript(self) -> Manuscript:
        return self.book.manuscript

    def plan(self, index: Index) -> Plan:
        edits = self.format.mark(self.book, index, self.settings) if self.format.mark else Edits()
        return Plan(self.manuscript, index, edits, self.format.verify(self.book.sources, edits))


def plan_marks(files: Sequence[Path], settings: Settings | Configure) -> Plan:
    configure = (lambda _: settings) if isinstance(settings, Settings) else settings
    marker = read_for_marking(files, configure)
    return marker.plan(build_index(marker.manuscript, marker.settings))


def read_for_marking(files: Sequence[Path], configure: Configure) -> Marker:
    settings = configure(None)
    require_markable(files, settings)
    book = read_book(files, settings)
    return Marker(format_of(files), book, configure(book.metadata))


def unmark(files: Sequence[Path], settings: Settings) -> Changes:
    """Take bbi's insertions out of the files, and return what was done."""
    require_markable(files, settings)
    sources = read_book(files, settings).sources
    # A project's set-up lines stand in files that are no chapters.
    folders = {path.resolve() for path in files if path.is_dir()}
    for path in (sources.project / name for name in sources.lock.records()):
        if path.is_file() and not folders.isdisjoint(path.resolve().parents):
            sources.load(path)
    if sources.lock == Lock():
        log.warning("%s: not there, so every mark is yours and stays", sources.project / LOCK_NAME)
    changes = format_of(files).verify(sources, Edits())
    save_in_place(changes)
    return changes
