"""The default method: models that learned from real books' indexes. See docs/quality.md."""

import functools
from dataclasses import replace

import numpy as np

from bbi_filter.analysis.arrays import Floats, chance
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Settings
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.phrases import MARKED, find_candidates
from bbi_filter.model.manuscript import Role
from bbi_filter.models import MODELS
from bbi_filter.ranking.learned.fragments import fragments
from bbi_filter.ranking.learned.lexicon import Lexicon, frequencies
from bbi_filter.ranking.learned.model import Logits, Model
from bbi_filter.ranking.learned.reasons import reasons
from bbi_filter.ranking.learned.screening import Evidence, Shortlist
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

# Chances at which an entry, or a locator, is worth more than it costs; set by cross-validation.
_WORTH_A_HEADING, _LIKELY_LOCATOR = 0.2, 0.28
_LEAST_HEADING_CHANCE, _HEADING_WEIGHT = 0.2, 0.5
# Real indexes stay within these bounds, in main headings per word.
_SPARSEST, _DENSEST = 0.0015, 0.014
_SMALLEST = 10
_FEW_MENTIONS = 7


def rank(words: Words, settings: Settings) -> Ranking:
    if not len(candidates := find_candidates(words)):
        return Ranking(candidates, np.zeros(0), np.zeros(0), 0)
    model, lexicon = load(words.rules)
    evidence = Evidence(candidates, lexicon)
    shortlist = evidence.shortlist(evidence.screened(model.screen), model.vocabulary)
    ranking = as_ranking(candidates, shortlist, model.judge(shortlist))
    return replace(ranking, reasons=functools.partial(reasons, evidence, shortlist, model))


@functools.cache
def load(rules: Rules) -> tuple[Model, Lexicon]:
    """A language without a model of its own shares one that knows no words."""
    model, lexicon = MODELS / rules.code / "ranker.npz", MODELS / rules.code / "lexicon.npz"
    return (
        Model.load(model if model.exists() else MODELS / "ranker.npz"),
        Lexicon.load(lexicon) if lexicon.exists() else Lexicon(frequencies(rules)),
    )


def as_ranking(candidates: Candidates, listed: Shortlist, logits: Logits) -> Ranking:
    # The rest follow the shortlist, in the screen's order.
    scores = listed.screened.astype(np.float64) - 100
    scores[listed.terms] = logits.heading
    scores[listed.terms[fragments(candidates.subset(listed.rows))]] = -np.inf
    subheading = np.zeros((len(candidates), 2))
    subheading[listed.terms] = chance(logits.subheading)
    # A doubtful heading gets fewer locators, but one that the author adds still gets its best.
    weight = np.maximum(chance(logits.heading), _LEAST_HEADING_CHANCE) ** _HEADING_WEIGHT
    likely = chance(logits.locator) * weight[listed.reading.term]
    mentions = _unread_mention_scores(candidates)
    mentions[listed.rows] = np.interp(likely, (0, _LIKELY_LOCATOR, 1), (0, WORTH_A_LOCATOR, 1))
    length, worthy = candidates.words.position[-1], (chance(scores) >= _WORTH_A_HEADING).sum()
    size = np.clip(worthy, _SPARSEST * length, max(_DENSEST * length, _SMALLEST))
    return Ranking(candidates, scores, mentions, max(round(size), 1), subheading)


def _unread_mention_scores(candidates: Candidates) -> Floats:
    """Off the shortlist: every mention of a rare term, and the marked ones of a common term."""
    marked = candidates.words.having(MARKED | Role.TITLE)[candidates.last]
    rare = (candidates.counts <= _FEW_MENTIONS)[candidates.term]
    return np.where(marked | rare, WORTH_A_LOCATOR, 0.0)
