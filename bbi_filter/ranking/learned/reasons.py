"""Say in plain words what moved a term's score."""

import functools
from collections.abc import Callable

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, as_rows
from bbi_filter.ranking.learned.model import Ranker
from bbi_filter.ranking.learned.screening import BookFeatures, Shortlist

GROUPS = {
    "markup": "how the text sets it off (emphasis, bold, code, quotation marks)",
    "structure": "its place in titles and sections",
    "counts": "how often and how densely it is mentioned",
    "syntax": "its part in its sentences, such as being named or defined",
    "form": "the shape of the phrase",
    "names": "its likeness to a whole name",
    "rarity": "how rare its words are outside this book",
    "dictionary": "the kind of thing that the dictionary says it is",
    "usage": "how often other authors index it and its words",
    "aliases": "the acronyms and other names that the text gives it",
    "nesting": "the longer and shorter terms that share its words",
    "meaning": "its meaning, and how near that is to the book's subject",
}
_NOTICEABLE, _STRONG = 0.15, 0.7
_MOST_REASONS = 5
_COMPARED = 10


def reasons(features: BookFeatures, shortlist: Shortlist, ranker: Ranker, term: int) -> list[str]:
    listed = shortlist.inputs.terms
    if term in shortlist.terms:
        row = listed[shortlist.terms.searchsorted(term)]
        return _effects(row, listed, shortlist.term_features, ranker.headings.predict)
    names = list(features.terms)
    row, others = as_rows(features.terms, slice(term, term + 1))[0], listed[:, : len(names)]
    effects = _effects(row, others, names, lambda rows: ranker.screen.predict(rows)[:, 0])
    return [f"It is not among the {len(listed):,} terms that passed a first screening.", *effects]


def _effects(
    row: Floats, others: Floats, names: list[str], predict: Callable[[Floats], Floats]
) -> list[str]:
    """A group's effect is the score that the term would lose if it had other terms' values."""
    others = others[:: len(others) // _COMPARED + 1]
    swapped = np.where(_members(tuple(names))[:, None], others, row).reshape(-1, len(row))
    scores = predict(np.vstack([row, swapped]))
    lost = scores[0] - scores[1:].reshape(len(GROUPS), -1).mean(axis=1)
    effects = dict(zip(GROUPS, lost.tolist(), strict=True))
    largest = sorted(effects.items(), key=lambda pair: -abs(pair[1]))[:_MOST_REASONS]
    return [
        f"{'For' if effect > 0 else 'Against'} it{', strongly' * (abs(effect) > _STRONG)}: "
        f"{GROUPS[group]}."
        for group, effect in largest
        if abs(effect) > _NOTICEABLE
    ]


@functools.cache
def _members(names: tuple[str, ...]) -> Flags:
    """For each group, which columns are its own."""
    return np.array([[name.startswith(group) for name in names] for group in GROUPS])
