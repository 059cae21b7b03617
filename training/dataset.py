"""A book as the ranker learns from it: its candidates, and what its real index says of them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bbi_filter.config.settings import Settings
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import find_candidates
from bbi_filter.pipeline import read_words
from training.corpus import CorpusBook
from training.labels import Labels, label

TECHNICAL = {"computing", "linguistics", "mathematics", "statistics"}
_REPEATED = 3
_USUAL_DENSITY = 3.5 / 1000
# Five in six books are a century old, and bbi's users write today.
_WEIGHT_OF_MODERN = 3


@dataclass(frozen=True)
class LabelledBook:
    book: CorpusBook
    candidates: Candidates
    labels: Labels
    emphasis: float

    @classmethod
    def of(cls, book: CorpusBook) -> LabelledBook:
        candidates = find_candidates(read_words(book.read(), Settings(language=book.language)))
        old = book.licence.casefold().startswith("public domain")
        return cls(book, candidates, label(candidates), 1 if old else _WEIGHT_OF_MODERN)

    @property
    def offset(self) -> float:
        """How much denser this index is than most, as a logarithm. No text foretells that."""
        density = len(self.labels.indexed) / self.candidates.words.is_word.sum()
        return float(np.log(density / _USUAL_DENSITY))

    @property
    def weight(self) -> float:
        """Each book counts once in a score, so a long index must not drown a short one."""
        return float(self.emphasis * len(self.labels.indexed) ** -0.5)

    def usage(self) -> list[np.ndarray]:
        """The keys for each column of `Lexicon.usage`."""
        keys, indexed = self.candidates.keys, self.labels.indexed
        used, repeated = np.union1d(keys, indexed), keys[self.candidates.counts >= _REPEATED]
        technical = slice(None if self.book.genre in TECHNICAL else 0)
        both = np.intersect1d(repeated, indexed)
        return [used, indexed, repeated, both, used[technical], indexed[technical]]
