"""Teeft, the term extractor under Skeeft, as its authors' program has it."""

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.entities.names import Names
from bbi_filter.entities.patterns import (
    as_entities,
    joined,
    nouns_and_adjectives,
    runs,
    singles,
    stop_words,
)
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.frequencies import reference_frequencies

_UNKNOWN_WEIGHT = 1e-5
# A single word needs 1 use in a part of under 1,000 tokens, 4 under 3,000, and otherwise 7.
_PART_LENGTHS = (1000, 3000)
_LEAST_USES = np.array([1, 4, 7])


def teeft_terms(names: Names) -> Entities:
    """Each longest run of nouns and adjectives, and each word of it."""
    words = names.words
    fit = words.where(lambda form: len(form) >= 4 and sum(map(str.isdigit, form)) < 2)
    inside = nouns_and_adjectives(words) & fit & ~stop_words(words)
    return as_entities(names, joined(runs(words, inside), singles(inside)))


def frequent_enough(entities: Entities, parts: Ints) -> Entities:
    """Without the mentions of a single word in a part that uses it too seldom."""
    cells = Cells(entities, parts)
    needed = _LEAST_USES[np.searchsorted(_PART_LENGTHS, np.bincount(parts), "right")]
    phrase = (entities.first < entities.last)[cells.row]
    kept = phrase | (cells.count >= needed[cells.part])
    return entities.subset(np.flatnonzero(np.repeat(kept, cells.count)))


def shares(cells: Cells) -> Floats:
    """A term's count over the counts of all terms in the part."""
    return cells.count / np.bincount(cells.part, cells.count)[cells.part]


def specificity(cells: Cells, reference: Floats) -> Floats:
    """A term's share of the part over its reference weight, against the part's highest."""
    raw = shares(cells) / reference[cells.term]
    highest = np.zeros(len(cells.part_lengths))
    np.maximum.at(highest, cells.part, raw)
    return raw / highest[cells.part]


def reference_weights(entities: Entities) -> Floats:
    """A list of words has no phrases, so each phrase weighs what an unknown word does."""
    single = (entities.first == entities.last)[entities.starts]
    known = np.maximum(reference_frequencies(entities, _UNKNOWN_WEIGHT), _UNKNOWN_WEIGHT)
    return np.where(single, known, _UNKNOWN_WEIGHT)
