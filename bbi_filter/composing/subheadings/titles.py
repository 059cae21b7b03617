"""The titles of sections, as subheadings for the topics that those sections are about."""

import functools
from collections import Counter

import numpy as np

from bbi_filter.analysis.arrays import Ints, changes, one_of
from bbi_filter.analysis.scope import bare_title
from bbi_filter.analysis.tags import Tag
from bbi_filter.composing.subheadings.chunks import Chunks
from bbi_filter.composing.subheadings.offers import Offers, Pattern
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import Role

_LONGEST_TITLE = 6
_MOST_REPEATS = 2


class Titles:
    def __init__(self, entities: Entities, chunks: Chunks) -> None:
        self._entities, self._chunks = entities, chunks
        words, sections = entities.words, entities.words.manuscript.sections
        at = np.flatnonzero(words.having(Role.TITLE) & words.opens_passage & changes(words.section))
        uses = Counter(section.title for section in sections)
        # A title that recurs, such as "Summary", says nothing of a passage.
        self._title_at = {
            section: start
            for section, start in zip(words.section[at].tolist(), at.tolist(), strict=True)
            if uses[sections[section].title] <= _MOST_REPEATS
        }
        self._telling = chunks.inside | words.tagged(Tag.GERUND, Tag.PARTICIPLE)
        self._telling &= ~words.among(words.rules.filler)
        self._link = words.among(words.rules.prepositions)
        # `functools.cache` would make a cycle, and keep the whole analysis in memory.
        self._spans: dict[int, list[int]] = {}

    def offers(self, rows: Ints) -> Offers:
        """For each mention, the title of its section, less the heading if that opens or ends it."""
        entities = self._entities
        pairs = zip(
            entities.term[rows].tolist(),
            entities.words.section[entities.last[rows]].tolist(),
            strict=True,
        )
        wording = functools.cache(self._without)
        first, last = np.array([wording(*pair) for pair in pairs], np.int64).reshape(-1, 2).T
        return Offers.of(Pattern.TITLE, first >= 0, rows, "", first, last, "")

    def _title_span(self, section: int) -> list[int]:
        """The words of a title that is a phrase, without its number."""
        words = self._entities.words
        if (start := self._title_at.get(section)) is None:
            return []
        text = words.manuscript.passages[words.passage[start]].text
        end = min(words.passage.searchsorted(words.passage[start], "right"), start + 30)
        offset = text.find(bare_title(text, words.rules))
        span = [at for at in range(start, end) if words.start[at] >= offset]
        clause = one_of(words.tag[span], (Tag.VERB, Tag.AUXILIARY, Tag.PRONOUN)).any()
        return [] if clause else span

    def _without(self, term: int, section: int) -> tuple[int, int]:
        if section not in self._spans:
            self._spans[section] = self._title_span(section)
        if not (span := self._spans[section]):
            return -1, -1
        entities, words, rows = self._entities, self._entities.words, self._entities.rows(term)
        lasts = entities.last[rows.start : rows.stop]
        row = rows.start + lasts.searchsorted(span[0])
        named = row < rows.stop and entities.last[row] <= span[-1]
        own = range(entities.first[row], entities.last[row] + 1) if named else range(0)
        kept = [
            at
            for at in span
            if self._telling[at]
            and at not in own
            and not (named and entities.names.prefix[at] and at < own.start)
        ]
        if not kept or kept[-1] - kept[0] >= _LONGEST_TITLE:
            return -1, -1
        first, last = kept[0], kept[-1]
        if (named and first < own.start < last) or not words.is_word[first : last + 1].all():
            return -1, -1
        if not named:
            return (first, last) if self._chunks.noun[last] else (-1, -1)
        if own.start > last:
            return (first, last + 1) if self._link[last + 1] else (first, last)
        joint = (
            self._link[own.stop]
            or words.forms[words.form[own.stop]].lower() == words.rules.conjunction
        )
        return (own.stop if joint else first), last
