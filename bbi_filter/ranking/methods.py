"""The table of methods."""

import logging
from collections.abc import Callable

from bbi_filter.config.settings import Method, Settings
from bbi_filter.entities.table import Entities
from bbi_filter.ranking import learned, segments, skeeft, wu
from bbi_filter.ranking.result import Ranking

log = logging.getLogger(__name__)

METHODS: dict[Method, Callable[[Entities, Settings], Ranking]] = {
    "learned": learned.rank,
    "wu": wu.rank,
    "segments": segments.rank,
    "skeeft": skeeft.rank,
}


def rank(entities: Entities, settings: Settings) -> Ranking:
    if settings.knowledge and settings.method != "wu":
        log.warning("bbi: only the method `wu` uses `knowledge`, so no wiki is asked.")
    return METHODS[settings.method](entities, settings)
