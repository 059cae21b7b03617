"""A small network that reads each mention among its neighbours, then weighs the term."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from bbi_filter.arrays import Floats, Ints, changes

REACH = 3
"""How many words on each side of a mention are read."""

# NumPy's arrays when bbi runs and PyTorch's when it learns: one `forward` serves both.
Array = Any
Pool = Callable[[Array, Array], tuple[Array, Array]]


class Reading(NamedTuple):
    """Some terms with their mentions, sorted by term."""

    terms: Array
    mentions: Array
    words: Array
    """The vocabulary's number for each of a mention's neighbours."""
    tags: Array
    term: Array


def forward(weights: Mapping[str, Array], reading: Reading, pool: Pool) -> tuple[Array, Array]:
    """Logits for each term as heading and as subheading, and for each mention as locator."""

    def layer(name: str, **inputs: Array) -> Array:
        return sum(value @ weights[f"{name}.{part}"] for part, value in inputs.items()) + weights[name]

    neighbours = weights["words"][reading.words] + weights["tags"][reading.tags]
    context = neighbours.reshape(len(neighbours), -1)
    mention = layer("mention", context=context, cues=reading.mentions).clip(min=0)
    mean, most = pool(mention, reading.term)
    term = layer("term", features=reading.terms, mean=mean, most=most).clip(min=0)
    term = layer("judgement", term=term).clip(min=0)
    locator = layer("locator", mention=mention) + layer("summary", term=term, most=most)[reading.term]
    return layer("as_heading", term=term), layer("as_locator", locator=locator.clip(min=0))[:, 0]


def pool_rows(values: Floats, term: Ints) -> tuple[Floats, Floats]:
    """Each term's mean and maximum."""
    starts = np.flatnonzero(changes(term))
    counts = np.diff(starts, append=len(term)).astype(values.dtype)
    return np.add.reduceat(values, starts) / counts[:, None], np.maximum.reduceat(values, starts)
