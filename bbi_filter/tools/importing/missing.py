"""The headings of an old index that the new edition has no words for."""

from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.settings import Settings
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import rank_terms


def missing_headings(manuscript: Manuscript, settings: Settings) -> list[str]:
    draft = make_draft(manuscript, rank_terms(manuscript, settings), settings)
    stale = (each.decision for each in Decider(draft).decide(settings).stale)
    return [decision.key for decision in stale if decision.kind == "add"]
