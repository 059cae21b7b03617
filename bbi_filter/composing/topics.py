"""Decide which terms become entries, and under which name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.keys import heading_key, phrase_key
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.composing.people import is_surname, people
from bbi_filter.config.settings import Settings
from bbi_filter.entities.aliases import find_aliases, spelling_variants, undeclared_acronyms
from bbi_filter.entities.candidates import Candidates
from bbi_filter.model.index import Heading, Piece
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

_SAME_NAME = 0.8
_SEARCHED_FOR_ALIASES = 2000


@dataclass(eq=False)
class Topic:
    """A term on its way to being an entry."""

    heading: Heading
    terms: list[int]
    """The term that names it, then its other names."""
    rows: Ints
    """Its mentions."""
    person: bool = False
    aliases: list[Heading] = field(default_factory=list)
    """Other names, from which the reader is sent here."""
    acronym: Heading | None = None

    @property
    def headings(self) -> list[Heading]:
        """The main headings that it takes up."""
        return [self.heading, *self.aliases, *filter(None, [self.acronym])]


class Topics:
    """The topics that a ranking offers."""

    def __init__(self, ranking: Ranking, settings: Settings) -> None:
        self.ranking, self._settings = ranking, settings
        self._candidates = ranking.candidates
        self.speller = Speller(ranking.candidates, settings.plurals)
        aliases = find_aliases(ranking.candidates)
        order = np.argsort(-ranking.scores, kind="stable")
        self._order = order[: np.isfinite(ranking.scores).sum()]
        best = self._order[:_SEARCHED_FOR_ALIASES]
        acronyms = undeclared_acronyms(self._candidates, best) | aliases.acronyms
        self._long_form = acronyms if settings.acronyms else {}
        self._acronym = {long_form: short for short, long_form in self._long_form.items()}
        self._synonyms: dict[int, list[int]] = {}
        variants = spelling_variants(self._candidates, best)
        self._variants = set(variants)
        for one, other in aliases.synonyms * settings.see + variants:
            self._synonyms.setdefault(one, []).append(other)
            self._synonyms.setdefault(other, []).append(one)

    def best_first(self) -> Iterator[Topic]:
        """Every topic, each term in one at most, without the book's own subject."""
        words = self._candidates.words
        subject = phrase_key(words.manuscript.title, words.rules)
        used: set[int] = set()
        named = _NamesTaken(self._candidates)
        for term in self._order.tolist():
            if term not in used and self._candidates.keys[term] != subject and named.take(term):
                for topic in self.of(term, frozenset(used) if term in self._synonyms else None):
                    used.update(topic.terms)
                    yield topic

    def of(self, term: int, used: frozenset[int] | None = None) -> list[Topic]:
        """A term's topic; several if people share it as their surname."""
        term = self._long_form.get(term, term)
        rows = self._candidates.mentions(term)
        topic = Topic(self.speller.heading(rows), [term], rows)
        if is_surname(self._candidates, term):
            return self._people(topic)
        if self._settings.invert_names:
            topic.heading = self.speller.place(rows) or topic.heading
        if (short := self._acronym.get(term)) is not None:
            acronym = self._absorb(topic, short)
            topic.heading = joined([*topic.heading.pieces, Piece(f" ({acronym.text})")])
            topic.acronym = acronym if self._settings.see else None
        for other in self._synonyms.get(term, []):
            if other not in (used or ()) and self._can_be_alias(other, topic):
                alias = self._absorb(topic, other)
                # A variant that would file right beside the entry needs no line of its own.
                starts = {
                    re.sub(r"\W", "", name.text)[:4].lower() for name in (alias, topic.heading)
                }
                if self._settings.see and ((term, other) not in self._variants or len(starts) > 1):
                    topic.aliases.append(alias)
        return [topic]

    def _can_be_alias(self, other: int, topic: Topic) -> bool:
        if (
            other in self._long_form
            or other in self._acronym
            or is_surname(self._candidates, other)
        ):
            return False
        # "Balance spring, or simply spring": the short word has other uses.
        counts = self._candidates.counts
        return (topic.terms[0], other) in self._variants or bool(
            counts[other] <= 2 * counts[topic.terms[0]]
        )

    def _absorb(self, topic: Topic, term: int) -> Heading:
        rows = self._candidates.mentions(term)
        topic.terms.append(term)
        topic.rows = np.concatenate([topic.rows, rows])
        return self.speller.heading(rows)

    def _people(self, topic: Topic) -> list[Topic]:
        """The most discussed bearer of the surname, and any other who earns a locator."""
        scores = self.ranking.mention_scores
        found = people(
            self._candidates, topic.rows, topic.heading.text, self._settings.invert_names
        )
        found.sort(key=lambda person: -scores[person[1]].sum())
        return [
            Topic(heading, topic.terms, rows, person=True)
            for rank, (heading, rows) in enumerate(found)
            if rank == 0 or scores[rows].max() >= WORTH_A_LOCATOR
        ]


class _NamesTaken:
    """Keeps one name from coming in twice, as "Golden Spurs" and in a longer form."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._term_at = np.full(len(candidates.words), -1)

    def take(self, term: int) -> bool:
        candidates, words = self._candidates, self._candidates.words
        rows = candidates.rows(term)
        first, last = (ends[rows.start : rows.stop] for ends in (candidates.first, candidates.last))
        if not (words.proper[first[0]] and words.proper[last[0]]):
            return True
        for ends in (first, last):
            others = self._term_at[ends]
            for other, shared in Counter(others[others >= 0].tolist()).items():
                if shared >= _SAME_NAME * max(len(rows), candidates.counts[other]):
                    return False
        self._term_at[first] = self._term_at[last] = term
        return True


def mentions_of(topics: list[Topic]) -> tuple[Ints, Ints]:
    """Each mention's topic and row. Longer headings come later, and so win where two overlap."""
    order = sorted(range(len(topics)), key=lambda number: len(topics[number].heading.text))
    rows = [topics[number].rows for number in order]
    return np.repeat(order, list(map(len, rows))), np.concatenate(rows)


def choose_topics(offered: Iterator[Topic], authors: AuthorsIndex, size: int) -> list[Topic]:
    """Fill the room that the author's headings leave, and follow their spelling."""
    room = size - len(authors.main_headings)
    chosen: list[Topic] = []
    taken: set[str] = set()

    def alike(heading: Heading) -> str:
        return heading_key(heading.text, authors.rules)

    for topic in offered:
        if room <= 0:
            break
        if alike(topic.heading) in taken or authors.redirects(topic.heading):
            continue
        topic.aliases = [alias for alias in topic.aliases if not authors.spelling(alias)]
        if topic.acronym and (own := authors.spelling(topic.acronym)):
            topic.acronym = None
            if not authors.redirects(own) and not authors.spelling(topic.heading):
                topic.heading = own
        if own := authors.spelling(topic.heading):
            topic.heading = own
            room += 1
        if len(topic.headings) > room:
            topic.aliases, topic.acronym = [], None
        room -= len(topic.headings)
        taken.update(map(alike, topic.headings))
        chosen.append(topic)
    return chosen
