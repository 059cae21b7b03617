"""Tables that count, for each phrase, how many authors did something with it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, Keys, look_up
from bbi_filter.analysis.lexicon import Table, short


class AuthorCounts:
    def __init__(
        self, books: Iterable[tuple[str, Sequence[Keys]]], worth_keeping: Callable[[Ints], Flags]
    ) -> None:
        """Each book gives its family, and for each column the keys that count in it."""
        by_family: dict[str, list[Sequence[Keys]]] = defaultdict(list)
        for family, columns in books:
            by_family[family].append(columns)
        self._columns = {
            family: [np.unique(short(np.concatenate(keys))) for keys in zip(*own, strict=True)]
            for family, own in by_family.items()
        }
        whole = [np.concatenate(keys) for keys in zip(*self._columns.values(), strict=True)]
        keys = np.unique(np.concatenate(whole))
        counts = np.column_stack([_tally(keys, column) for column in whole])
        kept, self._worth_keeping = worth_keeping(counts), worth_keeping
        self._keys, self._counts = keys[kept], counts[kept]

    def table(self, without: str = "") -> Table:
        """A book that bbi learns from must not see its own author's choices."""
        counts = self._counts.copy()
        for column, keys in enumerate(self._columns.get(without, [])):
            counts[:, column] -= _tally(self._keys, keys)
        kept = self._worth_keeping(counts)
        smallest = np.min_scalar_type(counts.max(initial=0))
        return Table(self._keys[kept], counts[kept].astype(smallest))


def _tally(keys: Keys, found: Keys) -> Ints:
    at = look_up(keys, found)
    return np.bincount(at[at >= 0], minlength=len(keys))
