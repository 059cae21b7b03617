"""A book as the ranker learns from it: its candidates, and what its real index says of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bbi_filter.manuscript import Manuscript
from bbi_filter.pipeline import read_words
from bbi_filter.settings import Settings
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.phrases import find_candidates
from training.corpus import CorpusBook
from training.labels import Labels, label
from training.usage import TECHNICAL, Use

_REPEATED = 3


@dataclass
class Study:
    book: CorpusBook
    candidates: Candidates
    labels: Labels
    emphasis: float = 1

    @classmethod
    def of(cls, book: CorpusBook, manuscript: Manuscript) -> Study:
        candidates = find_candidates(read_words(manuscript, Settings(language=book.language)))
        return cls(book, candidates, label(candidates))

    @property
    def density(self) -> float:
        """The logarithm of the real main headings per thousand words."""
        return float(np.log(1000 * len(self.labels.indexed) / self.candidates.words.is_word.sum()))

    @property
    def weight(self) -> float:
        """Each book counts once in a score, so a long index must not drown a short one."""
        return float(self.emphasis * len(self.labels.indexed) ** -0.5)

    def use(self) -> Use:
        keys, repeated = self.candidates.keys, self.candidates.counts >= _REPEATED
        technical = self.book.genre in TECHNICAL
        return Use(self.book.family, technical, keys, keys[repeated], self.labels.indexed)
