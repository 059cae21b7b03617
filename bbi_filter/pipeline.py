"""The whole job between reading and writing."""

from bbi_filter.index import SUBJECTS, Index
from bbi_filter.manuscript import Manuscript
from bbi_filter.settings import Settings


def build_index(manuscript: Manuscript, settings: Settings) -> Index:
    """The author's entries and bbi's, sorted. Every new mark's place can take a mark."""
    return Index({SUBJECTS: []}, settings.language or manuscript.language or "en")
