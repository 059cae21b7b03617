"""The default method: models that learned from real books' indexes. See docs/quality.md."""

import functools

import numpy as np

from bbi_filter.arrays import Floats, chance
from bbi_filter.manuscript import Role
from bbi_filter.ranking.learned.features import book_features
from bbi_filter.ranking.learned.lexicon import Lexicon, frequencies
from bbi_filter.ranking.learned.model import USUAL_DENSITY, Logits, Model
from bbi_filter.ranking.learned.reasons import reasons
from bbi_filter.ranking.learned.screening import Evidence, Shortlist, screen
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking
from bbi_filter.settings import Settings
from bbi_filter.terms.candidates import Candidates
from bbi_filter.terms.languages.rules import Rules
from bbi_filter.terms.phrases import MARKED, find_candidates
from bbi_filter.terms.tagging import MODELS
from bbi_filter.terms.words import Words

# Chances at which an entry, or a locator, is worth more than it costs; set by cross-validation.
WORTH_A_HEADING, LIKELY_LOCATOR = 0.24, 0.28
LEAST_HEADING_CHANCE = 0.2
_FEW_MENTIONS = 7


def rank(words: Words, settings: Settings) -> Ranking:
    model, lexicon = load(words.rules)
    evidence = Evidence(find_candidates(words), lexicon)
    screened = screen(model.screen, evidence.features)
    shortlist = evidence.shortlist(screened, model.vocabulary)
    ranking = as_ranking(evidence.candidates, shortlist, model.judge(shortlist.reading), model)
    # The rest follow the shortlist, in the screen's order.
    unlisted = np.isneginf(ranking.scores)
    ranking.scores[unlisted] = screened[unlisted, 0] - 100
    ranking.reasons = functools.partial(reasons, evidence, shortlist, model)
    return ranking


@functools.cache
def load(rules: Rules) -> tuple[Model, Lexicon]:
    """A language without a model of its own shares one that knows no words."""
    model, lexicon = MODELS / rules.code / "ranker.npz", MODELS / rules.code / "lexicon.npz"
    return (
        Model.load(model if model.exists() else MODELS / "ranker.npz"),
        Lexicon.load(lexicon) if lexicon.exists() else Lexicon(frequencies(rules)),
    )


def as_ranking(candidates: Candidates, listed: Shortlist, logits: Logits, model: Model) -> Ranking:
    density = model.density @ [*book_features(candidates.words).values(), 1]
    heading = chance(logits.heading + density - USUAL_DENSITY)
    scores, subheading = np.full(len(candidates), -np.inf), np.zeros(len(candidates))
    scores[listed.terms], subheading[listed.terms] = logits.heading, chance(logits.subheading)
    # A doubtful heading gets fewer locators, but one that the author adds still gets its best.
    weight = np.sqrt(np.maximum(heading, LEAST_HEADING_CHANCE))[listed.reading.term]
    likely = chance(logits.locator) * weight
    mentions = _unread_mention_scores(candidates)
    mentions[listed.rows] = np.interp(likely, (0, LIKELY_LOCATOR, 1), (0, WORTH_A_LOCATOR, 1))
    size = max(int((heading >= WORTH_A_HEADING).sum()), 1)
    return Ranking(candidates, scores, mentions, size, subheading)


def _unread_mention_scores(candidates: Candidates) -> Floats:
    """Off the shortlist: every mention of a rare term, and the marked ones of a common term."""
    marked = candidates.words.having(MARKED | Role.TITLE)[candidates.last]
    rare = (candidates.counts <= _FEW_MENTIONS)[candidates.term]
    return np.where(marked | rare, WORTH_A_LOCATOR, 0.0)
