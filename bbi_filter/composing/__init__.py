"""Scored terms in, an `Index` out."""

import logging

from bbi_filter.composing.draft import make_draft
from bbi_filter.config.settings import Settings
from bbi_filter.errors import located
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.ranking.result import Ranking

log = logging.getLogger(__name__)


def compose(manuscript: Manuscript, ranking: Ranking | None, settings: Settings) -> Index:
    draft = make_draft(manuscript, ranking, settings)
    if not settings.overrule_draft:
        return draft.index
    from bbi_filter.composing.decisions import Decider

    decided = Decider(draft).decide(settings)
    for stale in decided.stale:
        log.warning("%s", located(stale.message, stale.file, stale.line))
    return decided.index
