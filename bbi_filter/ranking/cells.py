"""A table of terms by parts of the book, holding only the cells in which a term occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Ints, changes, run_numbers
from bbi_filter.analysis.words import Words
from bbi_filter.entities.table import Entities


@dataclass
class Cells:
    """One row for each cell, sorted by term and then by part."""

    entities: Entities
    parts: Ints
    """For each word, the number of its part. These never fall."""

    @cached_property
    def row(self) -> Ints:
        """The cell's first mention, as a row of `candidates`."""
        return np.flatnonzero(changes(self.entities.term, self.parts[self.entities.first]))

    @cached_property
    def term(self) -> Ints:
        return self.entities.term[self.row]

    @cached_property
    def part(self) -> Ints:
        return self.parts[self.entities.first[self.row]]

    @cached_property
    def count(self) -> Ints:
        return np.diff(self.row, append=len(self.entities.term))

    @cached_property
    def part_lengths(self) -> Ints:
        """The number of words in each part."""
        return np.bincount(self.parts, self.entities.words.is_word).astype(np.int64)

    def rows(self, term: int) -> Ints:
        return np.arange(*np.searchsorted(self.term, [term, term + 1]))

    def best(self, values: Floats | Ints) -> Floats:
        """For each term, the highest of its cells' values."""
        best = np.full(len(self.entities), -np.inf)
        np.maximum.at(best, self.term, values.astype(float))
        return best

    def total(self, values: Floats | Ints | Flags) -> Floats:
        return np.bincount(self.term, values, len(self.entities)).astype(float)

    def at_first_mentions(self, values: Floats) -> Floats:
        """For each mention: its cell's value if it is the first there, else 0."""
        placed = np.zeros(len(self.entities.term))
        placed[self.row] = values
        return placed


def numbered(*columns: Ints) -> Ints:
    """Parts that start wherever a column's value changes, numbered from 0."""
    return run_numbers(changes(*columns))


def section_parts(words: Words, level: int | None = None) -> Ints:
    """A part for each section down to `level`; deeper ones go with the section that holds them."""
    return numbered(section_holders(words, level))


def section_holders(words: Words, level: int | None) -> Ints:
    """For each word, its innermost section that is no deeper than `level`."""
    holders: list[int] = []
    for number, section in enumerate(words.manuscript.sections):
        too_deep = level is not None and section.level > level
        holders.append(holders[section.parent] if too_deep and section.parent else number)
    return np.array(holders)[words.section]


def usual_size(words: Words, ratio: float) -> int:
    return max(1, round(ratio * int(words.is_word.sum())))
