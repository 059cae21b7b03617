"""The default method: models that learned from real books' indexes. See docs/quality.md."""

import functools
from dataclasses import replace

import numpy as np

from bbi_filter.analysis.arrays import Floats, sigmoid
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.config.settings import Settings
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import Role
from bbi_filter.ranking.learned.fragments import fragments
from bbi_filter.ranking.learned.model import Logits, shipped_ranker
from bbi_filter.ranking.learned.reasons import reasons
from bbi_filter.ranking.learned.screening import Shortlist, book_features, shortlist
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

# The probabilities at which a heading or a locator is worth more than it costs.
_WORTH_A_HEADING, _WORTH_A_TWIN, _LIKELY_LOCATOR = 0.21, 0.05, 0.25
_LEAST_HEADING_PROBABILITY, _HEADING_WEIGHT = 0.15, 0.6
_WEIGHT_OF_TELLING, _USUALLY_TELLING = 0.3, 0.75
_DOUBTED_SENSE, _LEAST_WEIGHT = (0.65, 0.86), 0.1
# Real indexes stay within these bounds, in main headings per word.
_SPARSEST, _DENSEST = 0.0015, 0.014
_WEIGHT_OF_SOUNDNESS, _USUALLY_SOUND = 1.5, 0.85
_LEAST_PLAUSIBLE = -3.5
_SMALLEST = 10
_FEW_MENTIONS = 7


def rank(entities: Entities, settings: Settings) -> Ranking:
    if not len(entities):
        return Ranking(entities, np.zeros(0), np.zeros(0), 0)
    ranker = shipped_ranker(entities.words.rules.code)
    features = book_features(entities, shipped_lexicon(entities.words.rules))
    listed = shortlist(features, ranker.screen.logits(features.terms), ranker.vocabulary)
    ranking = as_ranking(entities, listed, ranker.predict(listed))
    return replace(ranking, reasons=functools.partial(reasons, features, listed, ranker))


def as_ranking(entities: Entities, listed: Shortlist, logits: Logits) -> Ranking:
    # The rest follow the shortlist, in the screen's order.
    scores = listed.screened.astype(np.float64) - 100
    # A line that an editor would strike costs more than a sound one that the indexer passed over.
    scores[listed.terms] = logits.heading + _WEIGHT_OF_SOUNDNESS * np.log(
        sigmoid(logits.sound) / _USUALLY_SOUND
    )
    unfit = listed.terms[fragments(entities.subset(listed.rows))]
    likely_unfit = unfit[sigmoid(scores[unfit]) >= _WORTH_A_TWIN]
    scores[unfit] = -np.inf
    subheading = np.zeros((len(entities), 2))
    subheading[listed.terms] = sigmoid(logits.subheading)
    # A doubtful heading gets fewer locators, but one that the author adds still gets its best.
    weight = np.maximum(sigmoid(logits.heading), _LEAST_HEADING_PROBABILITY) ** _HEADING_WEIGHT
    likely = sigmoid(logits.locator) * weight[listed.inputs.term]
    means_it, tells = sigmoid(logits.passage).T
    likely *= (tells / _USUALLY_TELLING) ** _WEIGHT_OF_TELLING
    # A wrong locator costs more than a missing one.
    likely *= np.interp(means_it, _DOUBTED_SENSE, (_LEAST_WEIGHT, 1))
    mentions = _unread_mention_scores(entities)
    mentions[listed.rows] = likely / (likely + _LIKELY_LOCATOR)
    length, worthy = entities.words.is_word.sum(), (sigmoid(scores) >= _WORTH_A_HEADING).sum()
    size = np.clip(worthy, _SPARSEST * length, max(_DENSEST * length, _SMALLEST))
    return Ranking(
        entities,
        scores,
        mentions,
        max(round(size), 1),
        subheading,
        likely_unfit,
        least_plausible=_LEAST_PLAUSIBLE,
    )


def _unread_mention_scores(entities: Entities) -> Floats:
    """Off the shortlist: every mention of a rare term, and the marked ones of a common term."""
    marked = entities.words.having(MARKED | Role.TITLE)[entities.last]
    rare = (entities.counts <= _FEW_MENTIONS)[entities.term]
    return np.where(marked | rare, WORTH_A_LOCATOR, 0.0)
