"""How a term stands to the longer and shorter terms that share its words."""

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, changes, sigmoid
from bbi_filter.entities.table import Entities

_NO_SCORE = -10.0


class Nesting:
    """Pairs of a term and one that extends it to the left, or to the right."""

    def __init__(self, entities: Entities) -> None:
        self._counts = entities.counts
        self._pairs = {
            "left": _extensions(entities.term, entities.last, entities.by_last),
            "right": _extensions(entities.term, entities.first, entities.by_first),
        }

    def features(self) -> Columns:
        columns: Columns = {}
        for side, (inner, outer, shared) in self._pairs.items():
            repeated = inner[shared > 1]
            columns |= {
                f"nesting.{side}_kinds": np.log1p(np.bincount(inner, minlength=len(self._counts))),
                f"nesting.{side}_repeated": np.log1p(
                    np.bincount(repeated, minlength=len(self._counts))
                ),
                f"nesting.{side}_commonest": self._most(inner, shared / self._counts[inner], 0),
                f"nesting.{side}_of_part": self._most(outer, shared / self._counts[inner], 0),
            }
        return columns

    def rivals(self, scores: Floats) -> Columns:
        """How the first screening liked a term's extensions and parts."""
        likely = sigmoid(scores)
        columns: Columns = {}
        for side, (inner, outer, shared) in self._pairs.items():
            share = shared / self._counts[inner]
            columns |= {
                f"nesting.{side}_best": self._most(inner, scores[outer], _NO_SCORE),
                f"nesting.{side}_taken": np.bincount(inner, share * likely[outer], len(scores)),
                f"nesting.{side}_family": np.log1p(np.bincount(inner, likely[outer], len(scores))),
                f"nesting.{side}_part": self._most(outer, scores[inner], _NO_SCORE),
            }
        return columns

    def _most(self, terms: Ints, values: Floats, least: float) -> Floats:
        most = np.full(len(self._counts), least, dtype=values.dtype)
        np.maximum.at(most, terms, values)
        return most


def _extensions(term: Ints, fixed_end: Ints, order: Ints) -> tuple[Ints, Ints, Ints]:
    """Each term with the next longer one at the same end, and how often that happens."""
    term, size = term[order], len(term) + 1
    nested = np.flatnonzero(~changes(fixed_end[order]))
    pairs, shared = np.unique(term[nested - 1] * size + term[nested], return_counts=True)
    return pairs // size, pairs % size, shared
