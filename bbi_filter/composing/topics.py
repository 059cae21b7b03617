"""Decide which terms become entries, and under which name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.keys import heading_key, phrase_key, told_apart
from bbi_filter.composing.authors import AuthorsIndex
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.composing.kinds import Shelving
from bbi_filter.config.settings import Settings
from bbi_filter.entities.aliases import find_aliases, undeclared_acronyms
from bbi_filter.entities.table import EntityKind
from bbi_filter.entities.twins import classified_code, spelling_variants, twins
from bbi_filter.model.index import SUBJECTS, Heading, Piece, Style
from bbi_filter.model.names import Name, is_acronym
from bbi_filter.ranking.result import Ranking

_SEARCHED_FOR_ALIASES = 2000
_USUAL_SHARE, _OWN_FIGURE = 0.6, 4
_SEARCHED_FOR_KINDS = 5000
"""A book may have fewer places or works than their index has room for."""


@dataclass(eq=False)
class Topic:
    """A term on its way to being an entry."""

    heading: Heading
    terms: list[int]
    """The term that names it, then its other names."""
    rows: Ints
    """Its mentions."""
    kind: EntityKind = EntityKind.CONCEPT
    person: Name | None = None
    aliases: list[Heading] = field(default_factory=list)
    """Other names, from which the reader is sent here."""
    acronym: Heading | None = None
    index: str = SUBJECTS
    located: bool = False
    """Whether anything is said to be at, in or near it."""

    @property
    def headings(self) -> list[Heading]:
        """The main headings that it takes up."""
        return [self.heading, *self.aliases, *filter(None, [self.acronym])]


class Topics:
    """The topics that a ranking offers."""

    def __init__(self, ranking: Ranking, settings: Settings) -> None:
        self.ranking, self._settings = ranking, settings
        self._entities = entities = ranking.entities
        self.speller = Speller(entities, settings.plurals)
        self._shelving = Shelving(entities, settings.index_specs)
        aliases = find_aliases(entities)
        order = np.argsort(-ranking.scores, kind="stable")
        self._order = order[: np.isfinite(ranking.scores).sum()]
        best = self._order[:_SEARCHED_FOR_ALIASES]
        acronyms = undeclared_acronyms(entities, best) | aliases.acronyms
        self._long_form = acronyms if settings.acronyms else {}
        self._acronym = {long_form: short for short, long_form in self._long_form.items()}
        self._synonyms = _both_ways(aliases.synonyms * settings.see)
        self._spellings = _both_ways(spelling_variants(entities, best))
        plausible = best[ranking.scores[best] > ranking.least_plausible]
        reworded, shortened, rivals = twins(
            entities, np.append(plausible, ranking.fragments), ranking.size
        )
        self._twins = _both_ways([*reworded, *shortened, *classified_code(entities, best)])
        self._shortened, self._rivals = set(shortened), _both_ways(rivals)

    def best_first(self) -> Iterator[Topic]:
        """Every topic, each term in one at most, without the book's own subject."""
        words = self._entities.words
        subject = phrase_key(words.manuscript.title, words.rules)
        used: set[int] = set()
        for term in self._order.tolist():
            if term not in used and self._entities.keys[term] != subject:
                topic = self.of(term, used)
                used.update(topic.terms)
                yield topic

    def of(self, term: int, used: Set[int] = frozenset()) -> Topic:
        """`used` are the terms that better topics have taken."""
        entities, settings = self._entities, self._settings
        term = self._long_form.get(term, term)
        rows, person = entities.mentions(term), entities.person(term)
        topic = Topic(self._heading(term), [term], rows, EntityKind(entities.kinds[term]), person)
        topic.index = self._shelving.index_of(topic.heading, topic.kind, rows)
        if person:
            topic.terms += (other for other in self._rivals[term] if other not in used)
            return topic
        topic.located = bool(entities.after_place_word[rows].any())
        if (short := self._acronym.get(term)) is not None:
            self._absorb(topic, short)
            # A book may also have it in lower case, in code or in small capitals.
            written = Counter(filter(is_acronym, entities.texts(entities.mentions(short))))
            acronym = Heading.of(max(written, key=written.__getitem__))
            if not topic.heading.text.endswith("s") and re.search("[A-Z]s$", acronym.text):
                acronym = Heading.of(acronym.text[:-1])
            topic.heading = _glossed(topic.heading, acronym.text)
            topic.acronym = acronym if settings.see else None

        def free(others: list[int]) -> Iterator[int]:
            taken = (self._long_form, self._acronym, used, topic.terms)
            return (other for other in others if not any(other in terms for terms in taken))

        for other in free(self._spellings[term]):
            alias = self._absorb(topic, other)
            # A variant that would file right beside the entry needs no line of its own.
            starts = {re.sub(r"\W", "", name.text)[:4].lower() for name in (alias, topic.heading)}
            topic.aliases += [alias] * (settings.see and len(starts) > 1)
        for known in list(topic.terms):
            for other in free(self._twins[known]):
                if (other, known) in self._shortened:
                    # "Water" needs no entry beside "water wheel", but may also mean other water.
                    topic.terms.append(other)
                    continue
                fuller = self._absorb(topic, other)
                # "Duple" is mostly the start of "duple meter", which makes the better heading.
                usual = entities.counts[other] >= _USUAL_SHARE * entities.counts[term]
                if usual and (term, other) in self._shortened and short is None:
                    topic.heading, topic.rows = fuller, entities.mentions(other)
        topic.terms += free(self._rivals[term])
        for other in free(self._synonyms[term]):
            # "Balance spring, or simply spring": the short word has other uses.
            general = entities.counts[other] > 2 * len(rows)
            # What would never be a heading is a description, and no other name.
            if self.ranking.could_be_heading(other) and not (general or entities.person(other)):
                topic.aliases.append(self._absorb(topic, other))
        return topic

    def _heading(self, term: int) -> Heading:
        entities, invert = self._entities, self._settings.invert_names
        if stated := entities.stated_heading(term):
            return Heading.of(stated)
        if name := entities.name(term):
            return Heading.of(name.inverted if invert else name.direct)
        rows = entities.mentions(term)
        if not entities.is_short[rows].all():
            rows = rows[~entities.is_short[rows]]
        return self.speller.heading(rows)

    def _absorb(self, topic: Topic, term: int) -> Heading:
        topic.terms.append(term)
        topic.rows = np.concatenate([topic.rows, self._entities.mentions(term)])
        return self._heading(term)


def _both_ways(pairs: Iterable[tuple[int, int]]) -> defaultdict[int, list[int]]:
    others = defaultdict(list)
    for one, other in pairs:
        others[one].append(other)
        others[other].append(one)
    return others


def _glossed(heading: Heading, gloss: str) -> Heading:
    return joined([*heading.pieces, Piece(f" ({gloss})")])


def as_target(heading: Heading) -> Heading:
    """A cross-reference leaves out an acronym in brackets, but not a gloss that says who."""
    gloss = heading.text[len(heading.unqualified.text) :].strip(" ()")
    return heading.unqualified if is_acronym(gloss) and not heading.written else heading


def mentions_of(topics: list[Topic]) -> tuple[Ints, Ints]:
    """Each mention's topic and row. Longer headings come later, and so win where two overlap."""
    order = sorted(range(len(topics)), key=lambda number: len(topics[number].heading.text))
    rows = [topics[number].rows for number in order]
    return np.repeat(order, list(map(len, rows))), np.concatenate(rows)


def choose_topics(
    offered: Iterator[Topic], authors: AuthorsIndex, sizes: Mapping[str, int]
) -> list[Topic]:
    """Fill the room that the author's headings leave, and follow their spelling.

    An index that has no size of its own shares the main one's.
    """
    rooms = {name: size - len(authors.entries.get(name, ())) for name, size in sizes.items()}
    rules = authors.rules
    chosen: list[Topic] = []
    surnames: Counter[str] = Counter()
    taken: dict[str, list[tuple[Heading, Topic]]] = defaultdict(list)
    for rank, topic in enumerate(offered):
        if rooms[SUBJECTS] <= 0 and (max(rooms.values()) <= 0 or rank > _SEARCHED_FOR_KINDS):
            break
        owner = topic.index if topic.index in rooms else SUBJECTS
        if (room := rooms[owner]) <= 0:
            continue
        rivals = taken[heading_key(topic.heading.text, rules)]
        if any(_collide(topic, *rival) for rival in rivals) or authors.redirects(
            topic.heading, topic.person
        ):
            continue
        if topic.person:
            surnames[key := heading_key(topic.person.surname, rules)] += len(topic.rows)
            for _, stray in [pair for pair in taken[key] if _is_stray(pair[1], surnames[key])]:
                taken[key].remove((stray.heading, stray))
                chosen.remove(stray)
                rooms[stray.index if stray.index in rooms else SUBJECTS] += 1
            room = rooms[owner]
        elif _is_stray(topic, surnames[heading_key(topic.heading.text, rules)]):
            continue
        topic.aliases = [alias for alias in topic.aliases if not authors.spelling(alias)]
        if topic.acronym and (own := authors.spelling(topic.acronym)):
            topic.acronym = None
            if not authors.redirects(own) and not authors.spelling(topic.heading):
                topic.heading = own
        if own := authors.spelling(topic.heading, topic.person):
            topic.heading = own
            room += 1
        if len(topic.headings) > room:
            topic.aliases, topic.acronym = [], None
        rooms[owner] = room - len(topic.headings)
        for heading in topic.headings:
            taken[heading_key(heading.text, rules)].append((heading, topic))
        chosen.append(topic)
    for topic in chosen:
        key, marked = heading_key(topic.heading.text, rules), authors.entry(topic.heading)
        shared = key in surnames or len(taken[key]) > 1
        if shared and topic.kind is EntityKind.PLACE and rules.place_gloss and not marked:
            topic.heading = _glossed(topic.heading, rules.place_gloss)
    return chosen


def _is_stray(topic: Topic, of_namesakes: int) -> bool:
    """Beside "Richelieu, Cardinal", a heading "Richelieu" holds his doubtful mentions.

    With far more mentions than its namesakes, it is a figure whose forename the book never gives.
    """
    if len(topic.rows) > _OWN_FIGURE * of_namesakes:
        return False
    is_name = topic.kind not in (EntityKind.CONCEPT, EntityKind.PERSON) and not topic.located
    is_plain = all(piece.style is Style.PLAIN for piece in topic.heading.pieces)
    return is_name and is_plain and len(topic.headings) == 1 and not topic.heading.written


def _collide(topic: Topic, heading: Heading, other: Topic) -> bool:
    """A place may stand beside a thing of the same name, as it gets a gloss."""
    one_place = {topic.kind, other.kind} == {EntityKind.PLACE, EntityKind.CONCEPT}
    return not (one_place or told_apart(topic.heading, heading))
