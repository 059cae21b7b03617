"""Say what a passage on a topic is about, in words fit for a subheading."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Flags, changes, one_of, runs_of, shifted
from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.scope import bare_title
from bbi_filter.analysis.tags import NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.composing.extensions import AFTER, BEFORE, Extensions
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.composing.topics import Topic, mentions_of
from bbi_filter.entities.candidates import Candidates
from bbi_filter.model.index import Heading, Piece
from bbi_filter.model.manuscript import Role

# How much each kind of account tells the reader.
_REPEATED_PHRASE, _TITLE, _PHRASE, _OUTER_TITLE = 1.0, 0.8, 0.7, 0.55
_PERSON, _NEIGHBOUR, _CHAPTER_TITLE = 0.5, 0.3, 0.15
_LONGEST_TITLE = 6
_LONGEST_SECTION, _LONGEST_FOR_NAME = 2500, 1000
_NEAR_WORDS = 15


class Aspect(NamedTuple):
    heading: Heading
    telling: float


class Aspects:
    def __init__(
        self, candidates: Candidates, speller: Speller, extensions: Extensions, topics: list[Topic]
    ) -> None:
        self._candidates, self._speller, self._extensions = candidates, speller, extensions
        self._words = words = candidates.words
        self._topics = topics
        self._noun = words.tagged(*NOUNS, Tag.CODE, Tag.GERUND)
        self._after_place_word = shifted(words.among(words.rules.place_words), -1)
        self._topic_row = np.full((2, len(words)), -1, np.int32)
        number, rows = mentions_of(topics)
        whole = extensions.whole[rows] | np.array([topic.person for topic in topics])[number]
        last = candidates.last[rows[whole]]
        self._topic_row[0, last], self._topic_row[1, last] = number[whole], rows[whole]
        self._listed = _listed(candidates)
        self._size, self._repeated_title = _kinds_of_section(words)
        title = words.having(Role.TITLE) & words.opens_passage & changes(words.section)
        at = np.flatnonzero(title)
        self._title_at = dict(zip(words.section[at].tolist(), at.tolist(), strict=True))

    def name(self, heading: Heading) -> frozenset[str]:
        """The words that matter in a heading."""
        rules = self._words.rules
        return frozenset(lemmas(heading.text.replace(",", ""), rules)) - rules.glue

    def of(self, topic: Topic, row: int) -> Iterator[Aspect]:
        """Accounts of the passage at one of the topic's mentions; none of one in a mere list."""
        if self._listed[row]:
            return
        own = self.name(topic.heading.unqualified)
        yield from self._phrases(row)
        section = self._words.section[self._candidates.last[row]]
        is_name = self._words.proper[self._candidates.last[row]]
        sections = self._words.manuscript.ancestry(section)
        for titled, telling in zip(sections, (_TITLE, _OUTER_TITLE), strict=False):
            # A town or a person passes through many chapters that are not about them.
            size = self._size[titled]
            apt = not self._repeated_title[titled] and (size <= _LONGEST_FOR_NAME or not is_name)
            if apt and (heading := self._title(titled, own)):
                yield Aspect(heading, telling if size <= _LONGEST_SECTION else _CHAPTER_TITLE)
        yield from self._neighbours(topic, row, own)

    def _phrases(self, row: int) -> Iterator[Aspect]:
        candidates, extensions = self._candidates, self._extensions
        for side in (BEFORE, AFTER):
            for outer in extensions.of(row, side):
                repeated = candidates.counts[candidates.term[outer]] > 1
                if not (extensions.whole[outer] and (heading := extensions.added(row, outer))):
                    continue
                if repeated or heading.text.rpartition(" ")[2] in self._words.rules.links:
                    yield Aspect(heading, _REPEATED_PHRASE if repeated else _PHRASE)

    def _title(self, section: int, own: frozenset[str]) -> Heading | None:
        """A section's title, less the heading where it starts or ends with it."""
        words, telling = self._words, self._extensions.telling
        if (start := self._title_at.get(section)) is None:
            return None
        text = words.manuscript.passages[words.passage[start]].text
        end = min(words.passage.searchsorted(words.passage[start], "right"), start + 30)
        offset = text.find(bare_title(text, words.rules))
        span = [at for at in range(start, end) if words.start[at] >= offset]
        named = {at for at in span if (found := lemmas(words.text(at, at), words.rules))
                 and own.issuperset(found)}  # fmt: skip
        kept = [at for at in span if telling[at] and at not in named]
        if not kept or kept[-1] - kept[0] >= _LONGEST_TITLE:
            return None
        first, last = kept[0], kept[-1]
        clause = one_of(words.tag[span], (Tag.VERB, Tag.AUXILIARY, Tag.PRONOUN)).any()
        if clause or named & set(range(first, last)) or not words.is_word[first : last + 1].all():
            return None
        if max(named, default=0) > last and self._extensions.link[last + 1]:
            last += 1
        elif not self._noun[last] and last + 1 not in named:
            return None
        heading = self._speller.span(first, last)
        if words.tag[last] == Tag.PERSON and words.proper[first] and not named:
            return joined([Piece(f"{words.rules.conjunction} "), *heading.pieces])
        return heading

    def _neighbours(self, topic: Topic, row: int, own: frozenset[str]) -> Iterator[Aspect]:
        """ "And Luther", "at Basel": other topics of the same sentence."""
        words, candidates = self._words, self._candidates
        first, last = candidates.first[row], candidates.last[row]
        start, end = words.sentence.searchsorted((words.sentence[last], words.sentence[last] + 1))
        places = words.rules.place_words
        near = self._topic_row[:, max(start, first - _NEAR_WORDS) : min(end, last + _NEAR_WORDS)]
        for number, other_row in near[:, near[0] >= 0].T.tolist():
            other = self._topics[number]
            short = other.heading.unqualified
            if self._listed[other_row] or self.name(short) & own or not words.rules.conjunction:
                continue
            at, joint = candidates.first[other_row], words.rules.conjunction
            if self._after_place_word[at] and words.tag[at] == Tag.PLACE:
                joint = words.text(at - 1, at - 1).lower()
            pieces = [Piece(short.text.partition(",")[0])] if other.person else short.pieces
            telling = _PERSON if topic.person and (other.person or joint in places) else _NEIGHBOUR
            yield Aspect(joined([Piece(f"{joint} "), *pieces]), telling)


def _kinds_of_section(words: Words) -> tuple[list[int], list[bool]]:
    """Each section's size, and whether its title recurs: then that says little of a passage."""
    sections = words.manuscript.sections
    sizes = np.bincount(words.section, minlength=len(sections)).tolist()
    for number, section in reversed(list(enumerate(sections))):
        if section.parent is not None:
            sizes[section.parent] += sizes[number]
    uses = Counter(section.title for section in sections)
    return sizes, [uses[s.title] > 2 for s in sections]


def _listed(candidates: Candidates) -> Flags:
    """Whether a name is one of three or more in a row, as in "Ghent, Bruges and Ypres"."""
    words = candidates.words
    joint = words.among({",", words.rules.conjunction})
    joins = joint & shifted(words.proper, -1) & shifted(words.proper, 1)
    starts, lengths = runs_of(changes(words.proper | joins))
    listed: Flags = (np.add.reduceat(joins, starts) >= 2).repeat(lengths) & words.proper
    return listed[candidates.last]
