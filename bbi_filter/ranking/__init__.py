"""The methods. Each is a module with a `rank` that scores candidate terms and their mentions."""

import logging
from importlib import import_module

from bbi_filter.analysis.words import Words
from bbi_filter.config.settings import Settings
from bbi_filter.ranking.result import Ranking

log = logging.getLogger(__name__)


def rank(words: Words, settings: Settings) -> Ranking:
    if settings.knowledge and settings.method != "wu":
        log.warning("bbi: only the method `wu` uses `knowledge`, so no wiki is asked.")
    ranking: Ranking = import_module(f"{__name__}.{settings.method}").rank(words, settings)
    return ranking
