"""Provisional scores by counts and markup, until the trained models are in."""

import numpy as np

from bbi_filter.manuscript import Role
from bbi_filter.ranking.result import Ranking
from bbi_filter.settings import Settings
from bbi_filter.terms.phrases import MARKED, find_candidates
from bbi_filter.terms.words import Words


def rank(words: Words, settings: Settings) -> Ranking:
    c = find_candidates(words)
    cue = 2.0 * words.having(MARKED | Role.TITLE)[c.last] + 2 * words.proper[c.last]
    long = np.array([len(form) for form in words.forms])[words.form][c.last] / 8
    scores = np.bincount(c.term, cue + long + (c.last > c.first)) / c.counts * np.log1p(c.counts)
    return Ranking(c, scores, np.minimum(0.3 + cue / 8, 1), max(10, len(words) // 300))
