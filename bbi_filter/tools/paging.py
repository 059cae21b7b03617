"""The pages that an index is printed with, and warnings about what has none."""

import logging
from collections.abc import Sequence
from pathlib import Path

from bbi_filter.analysis.languages import rules_for
from bbi_filter.analysis.scope import indexable
from bbi_filter.errors import InputError, located
from bbi_filter.formats.latex.idx import read_pages
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.pages import Pages
from bbi_filter.tools.check.placing import unplaced_locators, unplaced_text

log = logging.getLogger(__name__)

_MOST_WARNINGS = 20


def book_pages(index: Index, manuscript: Manuscript, idx: Sequence[Path] = ()) -> Pages | None:
    """From a LaTeX build's .idx files, or else the manuscript's own, if it has any."""
    if idx and manuscript.pages:
        raise InputError("the book has its pages already; give either proofs or --idx", idx[0])
    if idx:
        return read_pages(idx, index, manuscript)
    return Pages(manuscript.pages) if manuscript.pages else None


def warn_of_unplaced(index: Index, manuscript: Manuscript) -> None:
    if not manuscript.pages or all(manuscript.pages.pages):
        return
    covered = set(indexable(manuscript, rules_for(index.language)))
    for faults in (unplaced_text(manuscript, covered), unplaced_locators(index, manuscript)):
        found = list(faults)
        for place, _, _, message in found[:_MOST_WARNINGS]:
            passage = manuscript.passages[place.passage]
            log.warning("%s", located(message, passage.file, passage.line))
        if more := len(found[_MOST_WARNINGS:]):
            log.warning("bbi: and %d more such; `bbi check` lists them all.", more)
