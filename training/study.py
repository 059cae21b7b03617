"""A book as the ranker learns from it: its candidates, and what its real index says of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bbi_filter.config.settings import Settings
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import find_candidates
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import read_words
from training.corpus import CorpusBook
from training.labels import Labels, label
from training.usage import TECHNICAL, Use

_REPEATED = 3
_USUAL_DENSITY = 3.5 / 1000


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
    def offset(self) -> float:
        """How much denser this index is than most, as a logarithm. No text foretells that."""
        density = len(self.labels.indexed) / self.candidates.words.is_word.sum()
        return float(np.log(density / _USUAL_DENSITY))

    @property
    def weight(self) -> float:
        """Each book counts once in a score, so a long index must not drown a short one."""
        return float(self.emphasis * len(self.labels.indexed) ** -0.5)

    def use(self) -> Use:
        keys, repeated = self.candidates.keys, self.candidates.counts >= _REPEATED
        technical = self.book.genre in TECHNICAL
        return Use(self.book.family, technical, keys, keys[repeated], self.labels.indexed)
