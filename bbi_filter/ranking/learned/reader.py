"""A small network that reads each mention among its neighbours, then weighs the term."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Array, Floats, Ints, changes, runs_of, spread

REACH = 3
"""How many words on each side of a mention are read."""
MOST_MENTIONS = 12

Pool = Callable[[Array, Array], tuple[Array, Array]]


class Reading(NamedTuple):
    """Some terms with their mentions, sorted by term."""

    terms: Array
    mentions: Array
    words: Array
    """The vocabulary's number for each of a mention's neighbours."""
    tags: Array
    term: Array

    def sample(self, terms: Ints, phase: Floats | float = 0.0) -> tuple[Reading, Ints]:
        """These terms, with evenly spaced mentions of the commonest; and those mentions' rows."""
        starts, ends = self.term.searchsorted((terms, terms + 1))
        counts = np.minimum(ends - starts, MOST_MENTIONS)
        term, nth = np.repeat(np.arange(len(terms)), counts), spread(0 * counts, counts)
        stride = (ends - starts) / counts
        rows = (starts + phase * stride)[term] + nth * stride[term]
        rows = rows.astype(np.int64)
        parts = self.mentions[rows].astype(np.float32), self.words[rows], self.tags[rows]
        return Reading(self.terms[terms], *parts, term), rows


def forward(weights: Mapping[str, Array], reading: Reading, pool: Pool) -> tuple[Array, Array]:
    """Logits for each term as heading and twice as subheading, and what it saw in each mention."""

    def layer(name: str, **inputs: Array) -> Array:
        parts = (value @ weights[f"{name}.{part}"] for part, value in inputs.items())
        return sum(parts, weights[name])

    neighbours = rows_of(weights["words"], reading.words) + rows_of(weights["tags"], reading.tags)
    context = neighbours.reshape(len(neighbours), -1)
    mention = layer("mention", context=context, cues=reading.mentions).clip(min=0)
    mean, most = pool(mention, reading.term)
    term = layer("term", features=reading.terms, mean=mean, most=most).clip(min=0)
    term = layer("judgement", term=term).clip(min=0)
    return layer("as_heading", term=term), mention


def rows_of(table: Array, numbers: Array) -> Array:
    """NumPy's `take` is three times as quick as its indexing, but PyTorch's means another thing."""
    return table.take(numbers, 0) if isinstance(table, np.ndarray) else table[numbers]


def pool_rows(values: Floats, term: Ints) -> tuple[Floats, Floats]:
    """Each term's mean and maximum."""
    starts, counts = runs_of(changes(term))
    mean = np.add.reduceat(values, starts) / counts.astype(values.dtype)[:, None]
    return mean, np.maximum.reduceat(values, starts)
