"""Array types, and the few operations on groups of rows that NumPy lacks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]
Columns = dict[str, NDArray[Any]]
Text = TypeVar("Text", bound=Hashable)
Scalar = TypeVar("Scalar", bound=np.generic)
# NumPy's arrays when bbi runs and PyTorch's when it learns: a network is written once for both.
Array = Any


def distinct(values: NDArray[Scalar]) -> tuple[NDArray[Scalar], Ints]:
    """The distinct values in order, and the position of each value among them."""
    return np.unique(values, return_inverse=True)


def numbered(texts: list[Text]) -> tuple[list[Text], Ints]:
    """The distinct texts as they first appear, and the position of each text among them."""
    numbers: defaultdict[Text, int] = defaultdict(count().__next__)
    positions = np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))
    return list(numbers), positions


def first_uses(numbers: Ints) -> Ints:
    """The first row with each row's number. The numbers count up as they first appear."""
    return np.flatnonzero(changes(np.maximum.accumulate(numbers))).take(numbers)


def ordered(*columns: Ints) -> Ints:
    """The order of rows by their first column, then their second... Ties fall anyhow.

    Columns are not negative, and so small that one number can hold them all: a quicker sort.
    """
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    return np.ravel_multi_index(columns, sizes).argsort()


def one_of(values: NDArray[np.number], wanted: Iterable[int]) -> Flags:
    """For a few small numbers, many times faster than `np.isin`."""
    found = np.zeros(values.shape, bool)
    for value in wanted:
        found |= values == int(value)
    return found


def look_up(keys: Keys, wanted: Keys) -> Ints:
    """The position of each wanted key among the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order, found = wanted.argsort(), np.empty(len(wanted), np.int64)  # in order, it is quicker
    found[order] = keys.searchsorted(wanted[order]).clip(max=len(keys) - 1)
    return np.where(keys[found] == wanted, found, -1)


def spread(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start, start + 1, ...` of the given lengths, end to end."""
    before = np.cumsum(lengths) - lengths
    ranges: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return ranges


def shifted(values: NDArray[Scalar], by: int) -> NDArray[Scalar]:
    """At each position, the value `by` places further on; zero past either end."""
    moved = np.zeros(len(values), values.dtype)
    kept = max(len(values) - abs(by), 0)
    if by >= 0:
        moved[:kept] = values[by:]
    else:
        moved[-by:] = values[:kept]
    return moved


def count_between(flags: Flags, start: Ints, end: Ints) -> Ints:
    """How many are set from each `start` up to its `end`. Either may lie outside the column."""
    before = np.append(0, flags.cumsum(dtype=np.int32))
    return np.asarray(before.take(end, mode="clip") - before.take(start, mode="clip"))


def changes(*columns: NDArray[np.generic]) -> Flags:
    """Whether each row differs from the one before it; true of the first."""
    changed = np.zeros(len(columns[0]), dtype=bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def runs_of(opens: Flags) -> tuple[Ints, Ints]:
    """The start and the length of each run of rows, given the rows that open one."""
    starts = np.flatnonzero(opens)
    return starts, np.diff(starts, append=len(opens))


def run_numbers(opens: Flags) -> Ints:
    """For each row, how many runs precede its own. The first row opens one."""
    starts, lengths = runs_of(opens)
    return np.arange(len(starts)).repeat(lengths)


def as_rows(columns: Columns, rows: Ints | slice = slice(None), dtype: type = np.float32) -> Array:
    """Some rows of the columns, side by side."""
    return np.array([column[rows] for column in columns.values()], dtype).T


def sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = (1 + np.tanh(logits / 2)) / 2
    return probabilities


def in_batches(work: Callable[[slice], NDArray[Scalar]], rows: int, most: int) -> NDArray[Scalar]:
    """`work`'s results for slices of so many rows, joined. This bounds its memory."""
    starts = range(0, max(rows, 1), most)
    return np.concatenate([work(slice(at, min(at + most, rows))) for at in starts])
