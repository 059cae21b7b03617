"""How good a term is as an entry for a context: section 3.2 of the paper."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, changes, look_up, runs_of, spread
from bbi_filter.analysis.tags import Tag
from bbi_filter.entities.patterns import LONGEST_WU, stretches
from bbi_filter.entities.table import Entities
from bbi_filter.ranking.cells import Cells


def normalised(values: Floats | Ints) -> Floats:
    """Scaled so that the highest is 1. Nothing falls below 0."""
    scaled: Floats = np.maximum(values, 0) / (values.max(initial=0) or 1)
    return scaled


def pmi(entities: Entities, least_count: int) -> Floats:
    """Equation 5: log p(x1..xn) / (p(x1) p(x2..xn)) from the book's counts; 0 for one word.

    The formula is highest for words that meet once by chance, so a rare phrase gets 0 too.
    """
    words = entities.words
    grams = stretches(words, words.is_word & ~words.tagged(Tag.POSSESSIVE), LONGEST_WU)
    keys, counts = np.unique(words.keys(*grams), return_counts=True)

    def count(first: Ints, last: Ints) -> Ints:
        found: Ints = np.append(counts, 1)[look_up(keys, words.keys(first, last))]
        return found

    first, last = entities.first[entities.starts], entities.last[entities.starts]
    parts = count(first, first) * count(np.minimum(first + 1, last), last)
    measurable = (first < last) & (entities.counts >= least_count)
    return np.where(measurable, np.log(count(first, last) * words.is_word.sum() / parts), 0)


def keyphraseness(backlinks: int, hits: int) -> float:
    """Equation 7. It estimates a probability, so it stops at 1."""
    return min(backlinks / hits, 1) if hits else 0


def informativeness(cells: Cells, featured: Mapping[int, Sequence[Counter[int]]]) -> Floats:
    """Equation 4, for each term in each of its contexts.

    `featured` gives a term's snippets, best first, each as the counts of its candidates by key.
    """
    by_context = np.argsort(cells.part, kind="stable")
    starts, sizes = runs_of(changes(cells.part[by_context]))
    context = np.searchsorted(cells.part[by_context][starts], cells.part)
    lengths = np.sqrt(np.bincount(context, cells.count**2))
    keys, counts = cells.entities.keys[cells.term][by_context], cells.count[by_context]
    scores = np.zeros(len(cells.row))
    for term, snippets in featured.items():
        # A sum of cosines is one dot product with the sum of the unit vectors.
        profile = _discounted_sum(snippets)
        known = np.array(sorted(profile), np.uint64)
        weights = np.array([*map(profile.__getitem__, known.tolist()), 0])
        mine = cells.rows(term)
        rows = spread(starts[context[mine]], sizes[context[mine]])
        products = weights[look_up(known, keys[rows])] * counts[rows]
        owner = np.repeat(np.arange(len(mine)), sizes[context[mine]])
        scores[mine] = np.bincount(owner, products) / lengths[context[mine]]
    return scores


def _discounted_sum(snippets: Sequence[Counter[int]]) -> dict[int, float]:
    total: dict[int, float] = {}
    for rank, snippet in enumerate(snippets, 1):
        divisor = np.linalg.norm(list(snippet.values())) * np.log2(rank + 1)
        for key, count in snippet.items():
            total[key] = total.get(key, 0) + count / divisor
    return total
