"""The whole job between reading and writing."""

from dataclasses import replace

from bbi_filter.analysis.languages import book_language, pipeline_for, rules_for
from bbi_filter.analysis.scope import indexable
from bbi_filter.analysis.tagging import analyse
from bbi_filter.analysis.words import Words
from bbi_filter.composing import compose
from bbi_filter.config.section_names import left_out
from bbi_filter.config.settings import Settings
from bbi_filter.entities.cast import CastMember
from bbi_filter.entities.resolving import resolve
from bbi_filter.errors import InputError
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.ranking.methods import rank
from bbi_filter.ranking.result import Ranking

FEWEST_WORDS = 100
MOST_WORDS = 5_000_000


def build_index(manuscript: Manuscript, settings: Settings) -> Index:
    """The author's entries and bbi's, sorted. Every new mark's place can take a mark."""
    return compose(manuscript, rank_terms(manuscript, settings), settings)


def rank_terms(manuscript: Manuscript, settings: Settings, always: bool = False) -> Ranking | None:
    """The slow part. `None` where there is nothing to choose, or nothing to choose from."""
    length = sum(passage.text.count(" ") + 1 for passage in manuscript.passages)
    choosing = settings.choose and length >= FEWEST_WORDS
    if not (choosing or always or settings.overrule_draft):
        return None
    if length > MOST_WORDS:
        raise InputError(
            f"bbi: {length:,} words are over the limit of {MOST_WORDS:,}; split the book."
        )
    words = read_words(manuscript, settings)
    if not words.is_word.any():
        return None
    entities = resolve(words, _cast(words, settings))
    ranking = rank(entities, settings)
    return ranking if choosing else replace(ranking, size=0)


def _cast(words: Words, settings: Settings) -> list[CastMember]:
    if not settings.cast:
        return []
    from bbi_filter.composing.decisions.cast import cast_members  # Decisions are slow to import.

    return cast_members(words.manuscript, settings, words.rules)


def read_words(manuscript: Manuscript, settings: Settings) -> Words:
    language = book_language(manuscript, settings)
    rules = rules_for(language)
    pipeline = pipeline_for(language, settings)
    unwanted = left_out(manuscript, settings.decisions)
    numbers = [number for number in indexable(manuscript, rules) if number not in unwanted]
    return analyse(manuscript, numbers, rules, pipeline)
