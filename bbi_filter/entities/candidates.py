"""Candidate terms: spans of words, grouped so that a term's variants are one term."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import (
    Floats,
    Ints,
    Keys,
    Scalar,
    changes,
    distinct,
    ordered,
    run_numbers,
)
from bbi_filter.analysis.keys import phrase_key, text_key
from bbi_filter.analysis.words import Words
from bbi_filter.entities.names import Names, find_names


@dataclass(eq=False)
class Candidates:
    """One row for each mention, sorted by term and then by place."""

    words: Words
    names: Names
    term: Ints
    first: Ints
    last: Ints
    """The mention's first and last word, both included."""

    @classmethod
    def of_spans(
        cls, words: Words, first: Ints, last: Ints, names: Names | None = None
    ) -> Candidates:
        """Group any spans of words into terms. A span given twice counts once."""
        names = names or find_names(words)
        identity = words.keys(first, last)
        # Mr. Wood is not wood, and Adams is not the plural of Adam.
        surname = np.flatnonzero(names.surname_length[last] == last - first + 1)
        spellings = list(words.lowers)
        used, which = distinct(words.lower[last[surname]])
        salts = np.array([text_key(spellings[word] + "!") for word in used], dtype=np.uint64)
        identity[surname] += salts[which]
        # Of "mice" and "mice'", which are one term, the shorter stays.
        term = distinct(identity)[1]
        order = ordered(term, first, last - first)
        order = order[changes(term[order], first[order])]
        return cls(words, names, term[order], first[order], last[order])

    def __len__(self) -> int:
        """The number of terms."""
        return len(self.starts)

    @cached_property
    def starts(self) -> Ints:
        """The row of each term's first mention."""
        return np.flatnonzero(changes(self.term))

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts, append=len(self.term))

    @cached_property
    def keys(self) -> Keys:
        """Each term's `phrase_key`. A person and a thing can share one."""
        return self.words.keys(self.first[self.starts], self.last[self.starts])

    @cached_property
    def position(self) -> Ints:
        """How many words precede each mention's end."""
        return self.words.position[self.last]

    @cached_property
    def by_last(self) -> Ints:
        """The mentions by their last word, and then from short to long."""
        return ordered(self.last, self.last - self.first)

    @cached_property
    def by_first(self) -> Ints:
        return ordered(self.first, self.last - self.first)

    def total(self, values: NDArray[Any]) -> Floats:
        """For each term, the sum of a value over its mentions."""
        if values.dtype == bool:
            return np.bincount(self.term.compress(values), minlength=len(self)).astype(np.float64)
        return np.bincount(self.term, values, len(self)).astype(np.float64)

    def most(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """For each term, the largest value among its mentions."""
        return np.maximum.reduceat(values, self.starts)

    def rows(self, term: int) -> range:
        return range(start := self.starts.item(term), start + self.counts.item(term))

    def mentions(self, term: int) -> Ints:
        """`rows` as an array."""
        return np.arange((rows := self.rows(term)).start, rows.stop)

    def text(self, row: int) -> str:
        """A mention as the book has it."""
        return self.words.text(self.first[row], self.last[row])

    def texts(self, rows: Ints) -> list[str]:
        return self.words.texts(self.first[rows], self.last[rows])

    def find(self, phrase: str) -> list[int]:
        """The terms of which `phrase` is a variant."""
        key = np.uint64(phrase_key(phrase, self.words.rules))
        return list(map(int, np.flatnonzero(self.keys == key)))

    def subset(self, rows: Ints) -> Candidates:
        """Only these mentions, given in rising order, with their terms numbered afresh."""
        term = run_numbers(changes(self.term[rows]))
        return Candidates(self.words, self.names, term, self.first[rows], self.last[rows])
