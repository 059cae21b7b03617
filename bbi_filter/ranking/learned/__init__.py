"""The default method: models that learned from real books' indexes. See docs/quality.md."""

import functools
from dataclasses import replace

import numpy as np

from bbi_filter.analysis.arrays import Floats, sigmoid
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Settings
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import MARKED, find_candidates
from bbi_filter.model.manuscript import Role
from bbi_filter.ranking.learned.fragments import fragments
from bbi_filter.ranking.learned.model import Logits, shipped_ranker
from bbi_filter.ranking.learned.reasons import reasons
from bbi_filter.ranking.learned.screening import Shortlist, book_features, shortlist
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

# The probabilities at which a heading or a locator is worth more than it costs.
_WORTH_A_HEADING, _LIKELY_LOCATOR = 0.2, 0.28
_LEAST_HEADING_PROBABILITY, _HEADING_WEIGHT = 0.2, 0.5
# Real indexes stay within these bounds, in main headings per word.
_SPARSEST, _DENSEST = 0.0015, 0.014
_SMALLEST = 10
_FEW_MENTIONS = 7


def rank(words: Words, settings: Settings) -> Ranking:
    if not len(candidates := find_candidates(words)):
        return Ranking(candidates, np.zeros(0), np.zeros(0), 0)
    ranker = shipped_ranker(words.rules.code)
    features = book_features(candidates, shipped_lexicon(words.rules))
    listed = shortlist(features, ranker.screen.logits(features.terms), ranker.vocabulary)
    ranking = as_ranking(candidates, listed, ranker.predict(listed))
    return replace(ranking, reasons=functools.partial(reasons, features, listed, ranker))


def as_ranking(candidates: Candidates, listed: Shortlist, logits: Logits) -> Ranking:
    # The rest follow the shortlist, in the screen's order.
    scores = listed.screened.astype(np.float64) - 100
    scores[listed.terms] = logits.heading
    scores[listed.terms[fragments(candidates.subset(listed.rows))]] = -np.inf
    subheading = np.zeros((len(candidates), 2))
    subheading[listed.terms] = sigmoid(logits.subheading)
    # A doubtful heading gets fewer locators, but one that the author adds still gets its best.
    weight = np.maximum(sigmoid(logits.heading), _LEAST_HEADING_PROBABILITY) ** _HEADING_WEIGHT
    likely = sigmoid(logits.locator) * weight[listed.inputs.term]
    mentions = _unread_mention_scores(candidates)
    mentions[listed.rows] = np.interp(likely, (0, _LIKELY_LOCATOR, 1), (0, WORTH_A_LOCATOR, 1))
    length, worthy = candidates.words.is_word.sum(), (sigmoid(scores) >= _WORTH_A_HEADING).sum()
    size = np.clip(worthy, _SPARSEST * length, max(_DENSEST * length, _SMALLEST))
    return Ranking(candidates, scores, mentions, max(round(size), 1), subheading)


def _unread_mention_scores(candidates: Candidates) -> Floats:
    """Off the shortlist: every mention of a rare term, and the marked ones of a common term."""
    marked = candidates.words.having(MARKED | Role.TITLE)[candidates.last]
    rare = (candidates.counts <= _FEW_MENTIONS)[candidates.term]
    return np.where(marked | rare, WORTH_A_LOCATOR, 0.0)
