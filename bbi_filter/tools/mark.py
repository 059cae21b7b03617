"""The pre-pass: put marks into a book's sources, and take them out again."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bbi_filter.config.lock import LOCK_NAME, Lock
from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.book import LATEX, MARKDOWN, input_format
from bbi_filter.formats.latex.marking import mark_latex
from bbi_filter.formats.latex.reading import read_latex
from bbi_filter.formats.markdown.chapters import read_markdown
from bbi_filter.formats.sources.changes import Changes, plan_changes
from bbi_filter.formats.sources.edits import Edits
from bbi_filter.formats.sources.saving import save_in_place, save_to_folder
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import build_index

_MARKDOWN_SUFFIX = re.compile(r"(?i)\.([qr]?md|r?markdown|mdown|mkdn?|pandoc|te?xt|ya?ml|toml)")
"""YAML and TOML hold a Markdown book's metadata, or name its chapters."""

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

    manuscript: Manuscript
    settings: Settings
    sources: Sources
    edits_for: Callable[[Index], Edits]

    def plan(self, index: Index) -> Plan:
        edits = self.edits_for(index)
        return Plan(self.manuscript, index, edits, plan_changes(self.sources, edits))


def plan_marks(files: Sequence[Path], settings: Settings | Configure) -> Plan:
    configure = (lambda _: settings) if isinstance(settings, Settings) else settings
    marker = read_for_marking(files, configure)
    return marker.plan(build_index(marker.manuscript, marker.settings))


def read_for_marking(files: Sequence[Path], configure: Configure) -> Marker:
    settings = configure(None)
    if _source_format(files, settings) == LATEX:
        latex = read_latex(files, settings)
        edits_for = partial(mark_latex, latex, settings=settings)
        return Marker(latex.manuscript, settings, latex.sources, edits_for)
    from bbi_filter.formats.markdown.marking import mark_markdown

    sources = Sources(settings.project, files)
    markdown = read_markdown(files, settings, sources)
    settings = configure(markdown.metadata)
    edits_for = partial(mark_markdown, markdown, settings=settings, sources=sources)
    return Marker(markdown.manuscript, settings, sources, edits_for)


def unmark(files: Sequence[Path], settings: Settings) -> Changes:
    """Take bbi's insertions out of the files, and return what was done."""
    sources = Sources(settings.project, files)
    if _source_format(files, settings) == LATEX:
        sources = read_latex(files, settings).sources
    else:
        read_markdown(files, settings, sources)
        # A project's set-up lines stand in files that are no chapters.
        folders = {path.resolve() for path in files if path.is_dir()}
        for path in (sources.project / name for name in sources.lock.records()):
            if path.is_file() and not folders.isdisjoint(path.resolve().parents):
                sources.load(path)
    if sources.lock == Lock():
        log.warning("%s: not there, so every mark is yours and stays", sources.project / LOCK_NAME)
    changes = plan_changes(sources, Edits())
    save_in_place(changes)
    return changes


def _source_format(files: Sequence[Path], settings: Settings) -> str:
    name = input_format(files)
    if name not in (LATEX, MARKDOWN):
        advice = "for other formats use `pandoc --filter bbi` or `bbi index`"
        raise InputError(f"bbi marks LaTeX and Markdown, not {name}; {advice}", files[0])
    # Reading any file as Markdown does no harm, but `bbi mark --in-place *` would.
    for path in files if name == MARKDOWN and not settings.markdown else ():
        if not path.is_dir() and not _MARKDOWN_SUFFIX.fullmatch(path.suffix):
            advice = "if it is Markdown, add `--set markdown=markdown`"
            raise InputError(f"is not named like a LaTeX or Markdown file; {advice}", path)
    return name
