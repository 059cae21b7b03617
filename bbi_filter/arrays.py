"""Array types, and the few operations on groups of rows that NumPy lacks."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]
Columns = dict[str, NDArray[Any]]
Scalar = TypeVar("Scalar", bound=np.generic)


def look_up(keys: Keys, wanted: Keys) -> Ints:
    """The position of each wanted key among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1)


def spread(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start, start + 1, ...` of the given lengths, end to end."""
    before = np.cumsum(lengths) - lengths
    ranges: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return ranges


def shifted(values: NDArray[Scalar], by: int) -> NDArray[Scalar]:
    """At each position, the value `by` places further on; zero past either end."""
    moved = np.zeros_like(values)
    kept = max(len(values) - abs(by), 0)
    if by >= 0:
        moved[:kept] = values[by:]
    else:
        moved[-by:] = values[:kept]
    return moved


def changes(*columns: NDArray[np.generic]) -> Flags:
    """Whether each row differs from the one before it; true of the first."""
    changed = np.ones(len(columns[0]), dtype=bool)
    changed[1:] = np.any([column[1:] != column[:-1] for column in columns], axis=0)
    return changed


def as_rows(columns: Columns, dtype: type = np.float32) -> NDArray[Any]:
    """The columns side by side. Each leaves `columns` once copied, to keep memory low."""
    rows: NDArray[Any] = np.empty((len(columns), len(next(iter(columns.values())))), dtype)
    for at, name in enumerate(list(columns)):
        rows[at] = columns.pop(name)
    return rows.T


def chance(logits: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(logits / 2)) / 2
    return chances


def matches(values: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Each position in `wanted` with each position in the sorted `values` that equals it."""
    starts = values.searchsorted(wanted)
    lengths = values.searchsorted(wanted, "right") - starts
    return np.repeat(np.arange(len(wanted)), lengths), spread(starts, lengths)
