"""A score for each term in each segment: section 3.2.3 of the thesis."""

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.config.settings import Settings
from bbi_filter.ranking.cells import Cells
from bbi_filter.ranking.frequencies import document_frequencies, reference_frequencies

REFERENCE_WORDS = 1e12
"""About the size of Web 1T."""
UNKNOWN_SHARE = 1e-9
_DAMPING = 0.85
_TOLERANCE = 1e-4
_MOST_ROUNDS = 100


def score_cells(cells: Cells, settings: Settings) -> Floats:
    own, entities = settings.segments, cells.entities
    match own.ranker:
        case "position":
            return position(cells)
        case "tfidf":
            return tfidf(cells, document_frequencies(entities.words.rules, settings).of(entities))
        case "likelihood":
            return likelihood(cells, reference_frequencies(entities, UNKNOWN_SHARE))
        case "textrank":
            return textrank(cells, own.window, own.weighted)


def position(cells: Cells) -> Floats:
    """The earlier in its segment, the higher."""
    opening = np.searchsorted(cells.parts, cells.part)
    scores: Floats = 1 / (1 + cells.entities.first[cells.row] - opening)
    return scores


def tfidf(cells: Cells, other_books: Ints) -> Floats:
    """tf / log(1 + df), where df counts this book and the others that have the term."""
    scores: Floats = cells.count / np.log(2 + other_books)[cells.term]
    return scores


def likelihood(cells: Cells, shares: Floats) -> Floats:
    """How far a term's count in a segment is from its share of the language."""
    length = cells.part_lengths[cells.part]
    return log_likelihood(
        cells.count, length, shares[cells.term] * REFERENCE_WORDS, REFERENCE_WORDS
    )


def log_likelihood(count: Ints, length: Ints, reference: Floats, reference_length: float) -> Floats:
    """Rayson and Garside's measure: 2 (a log(a / E1) + b log(b / E2))."""
    pooled = (count + reference) / (length + reference_length)
    here = count * np.log(count / (length * pooled))
    there = reference * np.log(reference / (reference_length * pooled))
    scores: Floats = 2 * (here + there)
    return scores


def textrank(cells: Cells, window: int, weighted: bool) -> Floats:
    """PageRank on each segment's graph, which links candidates that share a window."""
    size = len(cells.row)
    source, target, weight = _edges(cells, window)
    weight = weight if weighted else np.ones_like(weight)
    share = weight / np.bincount(source, weight, size)[source]
    scores: Floats = np.ones(size)
    for _ in range(_MOST_ROUNDS):
        before = scores
        scores = 1 - _DAMPING + _DAMPING * np.bincount(target, share * before[source], size)
        if np.abs(scores - before).max(initial=0) < _TOLERANCE:
            break
    return scores


def _edges(cells: Cells, window: int) -> tuple[Ints, Ints, Ints]:
    """Each link in both directions, with the number of windows that make it."""
    size, entities = len(cells.row), cells.entities
    cell = np.repeat(np.arange(size), cells.count)[np.lexsort((entities.last, entities.first))]
    pairs = []
    for distance in range(1, window):
        left, right = cell[:-distance], cell[distance:]
        linked = (cells.part[left] == cells.part[right]) & (left != right)
        pairs += [(left * size + right)[linked], (right * size + left)[linked]]
    edges, weights = np.unique(np.concatenate(pairs), return_counts=True)
    return edges // size, edges % size, weights
