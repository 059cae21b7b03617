"""Feature maximisation, with parts as classes and terms as features: section 2 of the paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Ints
from bbi_filter.ranking.cells import Cells

_ROUNDING = 1e-12
"""Values that are equal on paper must not differ by the order in which they were summed."""


@dataclass
class Features:
    """Every array has one value for each cell."""

    cells: Cells
    weight: Floats

    @property
    def recall(self) -> Floats:
        return self.weight / self.cells.total(self.weight)[self.cells.term]

    @property
    def precision(self) -> Floats:
        return self.weight / np.bincount(self.cells.part, self.weight)[self.cells.part]

    @cached_property
    def f_measure(self) -> Floats:
        recall, precision = self.recall, self.precision
        return 2 * recall * precision / (recall + precision)

    @cached_property
    def term_means(self) -> Floats:
        """For each term, its mean F-measure over the parts that have it."""
        return _means(self.cells.term, self.f_measure)

    @cached_property
    def part_means(self) -> Floats:
        return _means(self.cells.part, self.f_measure)

    def by_paper(self) -> tuple[Flags, Floats]:
        """The selected cells and each cell's contrast, by the paper's formulas."""
        usual = self.term_means[self.cells.term]
        bar = np.maximum(usual, _mean(self.term_means))
        return self.f_measure > bar + _ROUNDING, self.f_measure / usual

    def by_program(self) -> tuple[Flags, Floats]:
        """The same by the authors' program, which compares a term with the others in its part."""
        bar = _mean(np.concatenate([self.part_means[self.part_means > 0], self.term_means]))
        return self.f_measure >= bar - _ROUNDING, self.f_measure / self.part_means[self.cells.part]


def _means(group: Ints, values: Floats) -> Floats:
    means: Floats = np.bincount(group, values) / np.maximum(np.bincount(group), 1)
    return means


def _mean(values: Floats) -> float:
    return float(values.sum()) / max(len(values), 1)
