"""Choose an entry's subheadings as a whole. Where no wording is sure, the locator stays bare."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Ints, changes
from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.lexicon import Table
from bbi_filter.composing.headings import Speller, joined
from bbi_filter.composing.locators import MOST_UNDIVIDED, Discussion, Locators
from bbi_filter.composing.subheadings.offers import Offers, Pattern, Verb
from bbi_filter.composing.subheadings.patterns import compounds, offers_at
from bbi_filter.composing.subheadings.scoring import (
    SubheadingModel,
    WordingKeys,
    family_scores,
    offer_features,
)
from bbi_filter.composing.subheadings.sentences import SentenceReader
from bbi_filter.composing.subheadings.titles import Titles
from bbi_filter.composing.topics import Topic, mentions_of
from bbi_filter.entities.twins import roots
from bbi_filter.model.index import Heading, Piece
from bbi_filter.model.pagination import PAGE
from bbi_filter.ranking.result import WORTH_A_LOCATOR, Ranking

# Mentions that score less are passing ones, and are not read.
_WORTH_READING = 0.35
_SURE, _SURE_OF_TERM = 0.81, 0.67
# A short entry gets only wordings that an indexer would likely choose; a long one needs more.
LIKELY, _LIKELY_FOR_LONG_LIST = 0.06, 0.02
_MOST_SUBHEADINGS = 24


@dataclass
class Division:
    heading: Heading
    discussions: list[Discussion] = field(default_factory=list)


class Wording(NamedTuple):
    heading: Heading
    rows: list[int]
    """The mentions whose sentences support it, the surest first."""
    real: float
    term: int
    """The longer term that it makes up with its heading, or -1."""


class Wordings:
    """Reads a book for the wordings of its topics."""

    def __init__(
        self,
        ranking: Ranking,
        speller: Speller,
        topics: list[Topic],
        verbs: Mapping[str, Verb],
    ) -> None:
        self.ranking, self._speller = ranking, speller
        entities = ranking.entities
        subjects, rows = np.full(len(entities.words), -1), mentions_of(topics)[1]
        subjects[entities.last[rows]] = rows
        self._terms = [topic.terms[0] for topic in topics]
        self._all_terms = [term for topic in topics for term in topic.terms]
        self._is_modelled = entities.words.rules.code == ENGLISH.code
        self._reader = SentenceReader(entities, verbs, subjects)
        self._titles = Titles(entities, self._reader.chunks)

    def offered(self, topics: Sequence[Topic]) -> tuple[Offers, Ints, WordingKeys]:
        """The offers, the position of each one's topic, and their keys."""
        owner = np.full(len(self.ranking.entities.term), -1)
        for number, topic in enumerate(topics):
            owner[topic.rows] = number
        rows = np.flatnonzero(owner >= 0)
        parts, scores = list(compounds(self._reader, rows)), self.ranking.mention_scores[rows]
        if self._is_modelled:
            parts += offers_at(self._reader, rows[scores >= _WORTH_READING])
            parts.append(self._titles.offers(rows[scores >= WORTH_A_LOCATOR]))
        offers = Offers(*map(np.concatenate, zip(*parts, strict=True)))
        offers = offers.take(~self._repeats_heading(offers))
        return offers, owner[offers.row], WordingKeys.of(offers, self._reader)

    def features(self, offers: Offers, topic: Ints, keys: WordingKeys, uses: Table) -> Columns:
        return offer_features(offers, keys, topic, self._reader, self.ranking, uses)

    def of(self, topics: Sequence[Topic], model: SubheadingModel) -> dict[Topic, list[Wording]]:
        """For each topic the wordings that are fit to print, the likeliest first."""
        found: dict[Topic, list[Wording]] = defaultdict(list)
        offers, topic, keys = self.offered(topics)
        if not len(topic):
            return found
        longer = offers.longer_terms(self.ranking.entities)
        # A reader may look for any chosen term under its head noun too.
        chosen = np.isin(longer, self._terms) & (offers.pattern == Pattern.KIND)
        if self._is_modelled:
            features = self.features(offers, topic, keys, model.uses)
            real, sound = model.predict(features, _LIKELY_FOR_LONG_LIST * ~chosen)
        else:
            real, sound = family_scores(offers, longer, self.ranking), np.ones(len(topic))
        real = np.maximum(real, LIKELY * chosen)
        sure = sound >= np.where(chosen, _SURE_OF_TERM, _SURE)
        kept = np.flatnonzero(sure & ~self._repeats_neighbour(offers))
        kept = kept[np.lexsort((-sound[kept], keys.bag[kept], topic[kept]))]
        starts = np.flatnonzero(changes(topic[kept], keys.bag[kept]))
        for group in np.split(kept, starts[1:]) if len(kept) else []:
            if (likely := float(real[group].max())) >= _LIKELY_FOR_LONG_LIST:
                wording = Wording(
                    self.heading(offers, group[0]),
                    offers.row[group].tolist(),
                    likely,
                    longer.item(group[0]),
                )
                found[topics[topic[group[0]]]].append(wording)
        for wordings in found.values():
            wordings.sort(key=lambda wording: -wording.real)
        return found

    def heading(self, offers: Offers, at: int) -> Heading:
        first, last = offers.first.item(at), offers.last.item(at)
        parts = [[Piece(offers.before[at])], [], [Piece(offers.after[at])]]
        if last >= 0:
            parts[1] = list(self._speller.span(first, last).pieces)
        spaced = [piece for part in parts if part and part[0].text for piece in (Piece(" "), *part)]
        return joined(spaced[1:])

    def _repeats_neighbour(self, offers: Offers) -> np.ndarray:
        """ "Octave: registers" would stand right above the main heading "octave registers"."""
        entities = self.ranking.entities
        follows = offers.first > entities.last[offers.row]
        whole = entities.term_at(entities.first[offers.row], offers.last.clip(0))
        return np.asarray(follows & np.isin(whole, self._all_terms))

    def _repeats_heading(self, offers: Offers) -> np.ndarray:
        entities = self.ranking.entities
        own = entities.words.key[entities.last[offers.row]]
        ends = entities.words.key[offers.first] == own, entities.words.key[offers.last] == own
        return np.asarray((offers.last >= 0) & (ends[0] | ends[1]))


def divide(
    topic: Topic,
    found: list[Discussion],
    wordings: Iterable[Wording],
    taken: Iterable[Heading],
    locators: Locators,
) -> tuple[list[Discussion], list[Division]]:
    """The discussions that stay under the heading, and the rest by subheading.

    `taken` are subheadings that the topic has already.
    """
    rules = locators.rules

    def words_of(heading: Heading) -> frozenset[str]:
        """ "Cult of" and "worship of" are alike here, and so are "dances of" and "dancing of"."""
        own = (w for w in lemmas(heading.text.replace(",", ""), rules) if w not in rules.glue)
        usual = [next((min(group) for group in rules.aspects if w in group), w) for w in own]
        return frozenset(roots(usual, rules) if rules.stemmer else usual)

    left = list(found)
    divisions: list[Division] = []
    own, used = words_of(topic.heading), [words_of(heading) for heading in taken]
    for heading, rows, real, _ in wordings:
        is_long = len(left) > MOST_UNDIVIDED
        if (
            real < (_LIKELY_FOR_LONG_LIST if is_long else LIKELY)
            or len(divisions) >= _MOST_SUBHEADINGS
        ):
            break
        # "Origin of" makes "true origin of" a twin.
        words = words_of(heading)
        if words <= own or any(words <= other or other <= words for other in used):
            continue
        division = Division(heading)
        for row in rows:
            near = next((each for each in left if locators.leads_to(each, row)), None)
            if near and locators.place(row) and len(division.discussions) < MOST_UNDIVIDED:
                # A range or the main discussion is about more than one sentence of it.
                if near.until is None and not near.principal:
                    left.remove(near)
                    division.discussions.append(replace(near, row=row))
                elif all(
                    abs(locators.position[row] - locators.position[each.row]) > PAGE
                    for each in division.discussions
                ):
                    division.discussions.append(Discussion(row, near.score))
        if division.discussions:
            divisions.append(division)
            used.append(words)
    return locators.condensed(left), divisions
