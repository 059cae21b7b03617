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


class ReaderInput(NamedTuple):
    """Some terms with their mentions, sorted by term."""

    terms: Array
    mentions: Array
    words: Array
    """The vocabulary's number for each of a mention's neighbours."""
    tags: Array
    term: Array

    def sample(self, terms: Ints, phase: Floats | float = 0.0) -> tuple[ReaderInput, Ints]:
        """These terms, with evenly spaced mentions of the commonest; and those mentions' rows."""
        starts, ends = self.term.searchsorted((terms, terms + 1))
        counts = np.minimum(ends - starts, MOST_MENTIONS)
        term, nth = np.repeat(np.arange(len(terms)), counts), spread(0 * counts, counts)
        stride = (ends - starts) / counts
        rows = (starts + phase * stride)[term] + nth * stride[term]
        rows = rows.astype(np.int64)
        parts = self.mentions[rows].astype(np.float32), self.words[rows], self.tags[rows]
        return ReaderInput(self.terms[terms], *parts, term), rows


def forward(weights: Mapping[str, Array], inputs: ReaderInput, pool: Pool) -> tuple[Array, Array]:
    """Logits for each term as heading and twice as subheading, and a vector for each mention."""

    def layer(name: str, **values: Array) -> Array:
        parts = (value @ weights[f"{name}.{part}"] for part, value in values.items())
        return sum(parts, weights[name])

    neighbours = weights["words"][inputs.words] + weights["tags"][inputs.tags]
    context = neighbours.reshape(len(neighbours), -1)
    mention = layer("mention", context=context, cues=inputs.mentions).clip(min=0)
    mean, most = pool(mention, inputs.term)
    term = layer("term", features=inputs.terms, mean=mean, most=most).clip(min=0)
    term = layer("judgement", term=term).clip(min=0)
    return layer("as_heading", term=term), mention


def pool_rows(values: Floats, term: Ints) -> tuple[Floats, Floats]:
    """Each term's mean and maximum."""
    starts, counts = runs_of(changes(term))
    mean = np.add.reduceat(values, starts) / counts.astype(values.dtype)[:, None]
    return mean, np.maximum.reduceat(values, starts)
