"""What a term means, and how near that is to what the book and its neighbours are about."""

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, sigmoid
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.entities.table import Entities


def meaning_features(entities: Entities, screened: Floats, lexicon: Lexicon) -> Columns:
    """`screened` are the terms' first scores: the book is about its likeliest headings."""
    key, starts = entities.words.key, entities.exemplar
    first, last = (
        lexicon.vectors.get(key[ends[starts]]) / 32 for ends in (entities.first, entities.last)
    )
    both = _unit(first + last)
    topic = _unit(sigmoid(screened) @ both)
    columns: Columns = {f"meaning.last_{n}": column for n, column in enumerate(last.T)}
    columns |= {f"meaning.first_{n}": column for n, column in enumerate(first.T[:12])}
    return columns | {
        "meaning.first_on_topic": _unit(first) @ topic,
        "meaning.last_on_topic": _unit(last) @ topic,
    }


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return unit
