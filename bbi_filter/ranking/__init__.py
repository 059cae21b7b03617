"""The methods. Each is a module with a `rank` that scores candidate terms and their mentions."""

from importlib import import_module

from bbi_filter.ranking.result import Ranking
from bbi_filter.settings import Settings
from bbi_filter.terms.words import Words


def rank(words: Words, settings: Settings) -> Ranking:
    ranking: Ranking = import_module(f"{__name__}.{settings.method}").rank(words, settings)
    return ranking
