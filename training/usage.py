"""Count, by author, who uses each phrase and who indexes it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Keys, look_up
from bbi_filter.ranking.learned.lexicon import Table, short

TECHNICAL = {"computing", "linguistics", "mathematics", "statistics"}


@dataclass
class Use:
    """The keys of one book's terms."""

    family: str
    technical: bool
    used: Keys
    repeated: Keys
    indexed: Keys


class Usage:
    def __init__(self, uses: Iterable[Use]) -> None:
        by_family: dict[str, list[list[Keys]]] = {}
        for use in uses:
            both = np.intersect1d(use.repeated, use.indexed)
            used = np.union1d(use.used, use.indexed)
            technical = [keys[: len(keys) * use.technical] for keys in (used, use.indexed)]
            by_family.setdefault(use.family, []).append(
                [used, use.indexed, use.repeated, both, *technical]
            )
        self._columns = {
            family: [np.unique(short(np.concatenate(keys))) for keys in zip(*books, strict=True)]
            for family, books in by_family.items()
        }
        self._keys = np.unique(np.concatenate([columns[0] for columns in self._columns.values()]))
        self._counts = np.zeros((len(self._keys), 6), np.int8)
        for family in self._columns:
            self._add(self._counts, family, 1)
        worth = self._worth_keeping(self._counts)
        self._keys, self._counts = self._keys[worth], self._counts[worth]

    def table(self, without: str = "") -> Table:
        """A book that bbi learns from must not see its own author's choices."""
        counts = self._counts.copy()
        if without in self._columns:
            self._add(counts, without, -1)
        worth = self._worth_keeping(counts)
        return Table(self._keys[worth], counts[worth])

    def _add(self, counts: np.ndarray, family: str, step: int) -> None:
        for column, keys in enumerate(self._columns[family]):
            at = look_up(self._keys, keys)
            counts[at[at >= 0], column] += step

    @staticmethod
    def _worth_keeping(counts: np.ndarray) -> np.ndarray:
        worth: np.ndarray = (counts[:, 0] > 1) | (counts[:, 1] > 0)
        return worth
