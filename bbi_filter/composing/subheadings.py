"""Divide a heading's locators by what each passage is about."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.arrays import Ints, changes
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.composing.locators import Discussion, Locators
from bbi_filter.composing.topics import Topic
from bbi_filter.index import Heading, Piece
from bbi_filter.manuscript import Role
from bbi_filter.ranking.result import Ranking
from bbi_filter.terms.keys import stems
from bbi_filter.terms.phrases import content_words
from bbi_filter.terms.tags import NOUNS, Tag

MOST_UNDIVIDED = 7
_WORTH_A_SUBHEADING = 0.12
_LONGEST_TITLE = 6
_MOST_SUBHEADINGS = 30


@dataclass
class Division:
    heading: Heading
    discussions: list[Discussion] = field(default_factory=list)


class Divider:
    def __init__(
        self, ranking: Ranking, speller: Speller, locators: Locators, topics: list[Topic]
    ) -> None:
        self._candidates = candidates = ranking.candidates
        self._words = words = candidates.words
        self._speller, self._locators, self._topics = speller, locators, topics
        self._content = content_words(words) & ~words.among(words.rules.filler | words.rules.vague)
        self._noun = words.tagged(*NOUNS, Tag.CODE, Tag.GERUND)
        self._link = words.among(words.rules.links)
        self._worth = np.zeros(len(candidates))
        self._topic_at = np.full(len(words), -1)
        # The best topic that ends at a word is the one that stays.
        for number, topic in reversed(list(enumerate(topics))):
            self._worth[topic.terms[0]] = _WORTH_A_SUBHEADING
            self._topic_at[candidates.last[topic.rows]] = number
        if ranking.subheading_scores is not None:
            self._worth = np.maximum(ranking.subheading_scores, self._worth * _CHOSEN_WEIGHT)
        self._by_last = np.argsort(candidates.last, kind="stable")
        self._by_first = np.argsort(candidates.first, kind="stable")
        self._lasts, self._firsts = candidates.last[self._by_last], candidates.first[self._by_first]
        title = np.flatnonzero(
            words.having(Role.TITLE) & words.opens_passage & changes(words.section)
        )
        self._title_at = dict(zip(words.section[title].tolist(), title.tolist(), strict=True))
        self._family_rows = np.flatnonzero(
            (self._worth[candidates.term] >= _WORTH_A_SUBHEADING)
            & (candidates.last > candidates.first)
        )
        self._family_ends = np.zeros(len(words), dtype=bool)
        self._family_ends[candidates.first[self._family_rows]] = True
        self._family_ends[candidates.last[self._family_rows]] = True

    def family(self, topic: Topic) -> list[Division]:
        """Longer terms built on the topic: "hardware" and "security of" under "wallets"."""
        candidates = self._candidates
        rows = topic.rows[candidates.term[topic.rows] == topic.terms[0]]
        rows = rows[
            self._family_ends[candidates.last[rows]] | self._family_ends[candidates.first[rows]]
        ]
        members: dict[int, tuple[int, int]] = {}
        for row in rows[:: len(rows) // 2000 + 1].tolist():
            for longer in self._around(row):
                if self._worth[candidates.term[longer]] >= _WORTH_A_SUBHEADING:
                    members.setdefault(int(candidates.term[longer]), (row, longer))
        divisions = []
        for term in sorted(members, key=lambda term: -self._worth[term])[:_MOST_SUBHEADINGS]:
            if heading := self._remainder(*members[term]):
                found = self._locators.discussions(np.array(candidates.rows(term)), [])
                found = sorted(found, key=lambda discussion: -discussion.score)
                divisions.append(Division(heading, found[:_MOST_PER_MEMBER]))
        return divisions

    def divide(
        self, topic: Topic, found: list[Discussion], divisions: list[Division]
    ) -> list[Discussion]:
        """Move discussions into `divisions`, and return those that stay under the heading."""
        name = set(stems(topic.heading.unqualified.text.replace(",", ""), self._words.rules))
        by_name = {self._name(division.heading): division for division in divisions}
        undivided = []
        for discussion in sorted(found, key=lambda discussion: -discussion.score):
            labels = () if discussion.principal else self._labels(topic, discussion.row, name)
            for label in labels:
                key = self._name(label)
                if not key - name or (key not in by_name and len(divisions) >= _MOST_SUBHEADINGS):
                    continue
                if key not in by_name:
                    divisions.append(by_name.setdefault(key, Division(label)))
                if len(by_name[key].discussions) < MOST_UNDIVIDED:
                    by_name[key].discussions.append(discussion)
                    break
            else:
                undivided.append(discussion)
        return sorted(undivided, key=lambda discussion: not discussion.principal)[:MOST_UNDIVIDED]

    def _name(self, heading: Heading) -> frozenset[str]:
        rules = self._words.rules
        return frozenset(stems(heading.text, rules)) - rules.connectives - rules.articles

    def _labels(self, topic: Topic, row: int, name: set[str]) -> Iterator[Heading]:
        """What the passage is about, the most telling account first."""
        candidates = self._candidates
        longer = sorted(self._around(row), key=lambda other: -self._worth[candidates.term[other]])
        repeated = [other for other in longer if candidates.counts[candidates.term[other]] > 1]
        if not topic.person:
            yield from filter(None, (self._remainder(row, other) for other in repeated[:1]))
        if title := self._title(row, name):
            yield title
        if neighbour := self._neighbour(topic, row):
            yield neighbour

    def _around(self, row: int) -> list[int]:
        """The longer mentions that start or end with this one."""
        first, last = self._candidates.first[row], self._candidates.last[row]
        ending = self._by_last[slice(*self._lasts.searchsorted((last, last + 1)))]
        starting = self._by_first[slice(*self._firsts.searchsorted((first, first + 1)))]
        both = np.concatenate([ending, starting])
        longer: list[int] = both[
            self._candidates.last[both] - self._candidates.first[both] > last - first
        ].tolist()
        return longer

    def _remainder(self, row: int, longer: int) -> Heading | None:
        """The words that the longer mention adds."""
        candidates = self._candidates
        if candidates.last[longer] == candidates.last[row]:
            first, last = candidates.first[longer], candidates.first[row] - 1
            last -= self._words.forms[self._words.form[last]] in self._words.rules.articles
        else:
            first, last = candidates.last[row] + 1, candidates.last[longer]
            first += self._words.tag[first] == Tag.POSSESSIVE
        if not self._content[first : last + 1].any() or self._words.tag[first] == Tag.CONJUNCTION:
            return None
        # "York" is no heading for "New York", nor "Sea" a subheading of "North".
        split_name = (
            self._words.proper[candidates.first[longer]]
            & self._words.proper[candidates.last[longer]]
        )
        if split_name and not self._link[first : last + 1].any():
            return None
        return self._speller.span(first, last)

    def _title(self, row: int, name: set[str]) -> Heading | None:
        """The title of the mention's section, less the heading where it starts or ends with it."""
        words = self._words
        if (first := self._title_at.get(int(words.section[self._candidates.last[row]]))) is None:
            return None
        end = int(words.passage.searchsorted(words.passage[first], "right"))
        span = list(range(first, min(end, first + 4 * _LONGEST_TITLE)))
        label = [at for at in span[:4] if not words.is_word[at]]
        if label and not self._content[first : label[0]].any():
            span = span[label[0] + 1 - first :]
        own = [set(stems(words.text(at, at), words.rules)) <= name for at in span]
        kept = [
            at for at, is_own in zip(span, own, strict=True) if self._content[at] and not is_own
        ]
        if not kept or kept[-1] - kept[0] >= _LONGEST_TITLE:
            return None
        first, last = kept[0], kept[-1]
        inside = slice(first, last + 1)
        clause = np.isin(words.tag[span], (Tag.VERB, Tag.AUXILIARY, Tag.PRONOUN)).any()
        if clause or any(own[first - span[0] : last - span[0]]) or not words.is_word[inside].all():
            return None
        if any(own[last - span[0] :]) and self._link[last + 1]:
            last += 1
        elif not self._noun[last] and not any(own):
            return None
        return self._speller.span(first, last)

    def _neighbour(self, topic: Topic, row: int) -> Heading | None:
        """ "And Luther": the best other topic of the same sentence."""
        words = self._words
        if not words.rules.conjunction:
            return None
        first, last = self._candidates.first[row], self._candidates.last[row]
        start, end = words.sentence.searchsorted((words.sentence[last], words.sentence[last] + 1))
        near = np.concatenate(
            [
                self._topic_at[max(start, first - 40) : first],
                self._topic_at[last + 1 : min(end, last + 40)],
            ]
        )
        own = self._name(topic.heading.unqualified)
        for number in np.unique(near[near >= 0]).tolist():
            other = self._topics[number]
            if other is not topic and not self._name(other.heading.unqualified) & own:
                short = other.heading.unqualified
                pieces = [Piece(short.text.partition(",")[0])] if other.person else short.pieces
                return joined([Piece(f"{words.rules.conjunction} "), *pieces])
        return None


_CHOSEN_WEIGHT = 1.0
_MOST_PER_MEMBER = 3
