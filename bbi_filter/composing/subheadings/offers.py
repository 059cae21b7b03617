"""The wordings for a subheading that a mention's own sentence supports."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, Keys, distinct, shifted
from bbi_filter.analysis.keys import bag_key
from bbi_filter.analysis.tags import Tag
from bbi_filter.analysis.words import Words
from bbi_filter.composing.subheadings.chunks import Chunks
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.manuscript import Role

_LONGEST_PHRASE = 4
_PRONOUN_REACH, _SUBJECT_REACH, _NEIGHBOUR_REACH = 45, 30, 18


class Pattern(IntEnum):
    """With X for the heading."""

    KIND = auto()  # binary X: "binary"
    ASPECT = auto()  # X traversal: "traversal"
    NOUN_BEFORE = auto()  # the origin of X: "origin of"
    OWNED = auto()  # X's policy: "policy of"
    OWNED_BY_PRONOUN = auto()  # X ... his death: "death of"
    PHRASE_AFTER = auto()  # X in Canada: "in Canada"
    PLACE_OF_DEED = auto()  # X studied at Basel: "at Basel"
    DEED = auto()  # X captured Vicksburg: "captures Vicksburg"
    UNDERGONE = auto()  # X was influenced by Kant: "influenced by Kant"
    EVENT = auto()  # X died: "death of"
    DONE_TO = auto()  # they measured X: "measurement of"
    SPEAKS_ON = auto()  # X says that slavery ...: "on slavery"
    SPOKEN_OF = auto()  # Kant says that X ...: "Kant on"
    RELATED = auto()  # X and Luther: "and Luther"
    DEFINED = auto()
    QUOTED = auto()
    TITLE = auto()


class Verb(NamedTuple):
    present: str
    """As in "he captures"."""
    noun: str
    """For the act, if indexes use one: "capture"."""


class Offers(NamedTuple):
    """A row for each wording: some words of the book, from `first` to `last`, between two texts."""

    row: Ints
    """The mention."""
    pattern: Ints
    before: np.ndarray
    first: Ints
    last: Ints
    """Both are -1 if the wording has no words of the book."""
    after: np.ndarray

    @classmethod
    def of(cls, pattern: Pattern, where: Flags, *columns: np.ndarray | str | int) -> Offers:
        """From `row`, `before`, `first`, `last` and `after`, each a column or one value for all."""
        kinds = (np.int64, object, np.int64, np.int64, object)
        row, *rest = (
            np.broadcast_to(np.asarray(column, kind), where.shape)[where]
            for column, kind in zip(columns, kinds, strict=True)
        )
        return cls(row, np.full(len(row), pattern), *rest)

    def longer_terms(self, entities: Entities) -> Ints:
        """The term that a wording makes up together with its heading, or -1."""
        first = np.minimum(self.first, entities.first[self.row])
        term = entities.term_at(first.clip(0), np.maximum(self.last, entities.last[self.row]))
        return np.where(self.pattern <= Pattern.ASPECT, term, -1)

    def take(self, rows: Ints | Flags) -> Offers:
        return Offers(*(column[rows] for column in self))


@dataclass(frozen=True)
class SentenceReader:
    """Finds the offers at some mentions of a book."""

    entities: Entities
    verbs: Mapping[str, Verb]
    subjects: Ints
    """For each word, the mention of a chosen topic that ends there, or -1."""

    @cached_property
    def chunks(self) -> Chunks:
        return Chunks(self.entities.names)

    @cached_property
    def verbs_before(self) -> Ints:
        """How many verbs and commas precede each word: a measure of clauses."""
        words = self.entities.words
        return np.cumsum(words.tagged(Tag.VERB, Tag.AUXILIARY) | words.among({",", ";", ":"}))

    @cached_property
    def bags(self) -> Keys:
        """Each word's `bag_key`."""
        words = self.entities.words
        compound = ~words.alphabetic & words.is_word
        forms, which = distinct(words.form[compound])
        bags = words.key * ~words.among(words.rules.glue | words.rules.owners)
        bags[compound] = np.array([bag_key(words.forms[f], words.rules) for f in forms], np.uint64)[
            which
        ]
        return bags

    def compounds(self, rows: Ints) -> Iterator[Offers]:
        return _compounds(self, self._mentions(rows))

    def offers(self, rows: Ints) -> Iterator[Offers]:
        mention = self._mentions(rows)
        for find in _FINDERS:
            yield from find(self, mention)

    def spelled(self, at: Ints) -> np.ndarray:
        """These words in lower case."""
        return np.asarray(self._spellings[self.entities.words.lower[at]])

    def verb_forms(self, at: Ints) -> tuple[np.ndarray, np.ndarray]:
        """For these words as verbs, the present tense and the noun; empty where there is none."""
        forms = np.array([self.verbs.get(word, ("", "")) for word in self.spelled(at)], object)
        present, noun = forms.reshape(-1, 2).T
        return present, noun

    @cached_property
    def _spellings(self) -> np.ndarray:
        return np.array(list(self.entities.words.lowers), object)

    def _mentions(self, rows: Ints) -> Mentions:
        entities, chunks, words = self.entities, self.chunks, self.entities.words
        first, last = entities.first[rows], entities.last[rows]
        kind, start = entities.kinds[entities.term[rows]], chunks.start[first]
        start = np.where(start < 0, first, start)
        person = kind == EntityKind.PERSON
        bare = (start == first) | person | (kind != EntityKind.CONCEPT)
        ends = chunks.head[last] <= last
        before = chunks.before_determiner(start)
        governed = (before >= 0) & words.tagged(Tag.PREPOSITION, Tag.VERB, Tag.GERUND)[before]
        owner = shifted(words.tagged(Tag.POSSESSIVE), 1)[last]
        return Mentions(
            rows, last, before, person, kind, bare & ends & ~owner, bare & owner, ~governed
        )


class Mentions(NamedTuple):
    row: Ints
    last: Ints
    before: Ints
    """The word before the mention's noun phrase."""
    person: Flags
    kind: Ints
    whole: Flags
    """Whether the noun phrase is the heading's, not that of a kind or a part of it."""
    owner: Flags
    free: Flags
    """Whether no verb or preposition governs it, so that it may be a subject."""


def _noun_phrases(
    pattern: Pattern, where: Flags, row: Ints, start: Ints, head: Ints, after: np.ndarray | str
) -> Iterator[Offers]:
    """The whole phrase, and its noun alone."""
    where = where & (head >= 0)
    yield Offers.of(pattern, where & (head - start < _LONGEST_PHRASE), row, "", start, head, after)
    yield Offers.of(pattern, where & (head > start), row, "", head, head, after)


def _compounds(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    """What a longer term adds to the heading, before it or after it."""
    entities, chunks, row = reader.entities, reader.chunks, mention.row
    first, last = entities.first[row], mention.last
    start, head = chunks.start[first], chunks.head[last]
    modified = ~mention.person & (start >= 0) & (start < first) & (head == last)
    for opening in (start, np.where(start < first - 1, first - 1, -1)):
        where = modified & (opening >= 0) & (entities.term_at(opening, last) >= 0)
        yield Offers.of(Pattern.KIND, where, row, "", opening, first - 1, "")
    where = (
        ~mention.person & (head > last) & (start == first) & (entities.term_at(first, head) >= 0)
    )
    yield Offers.of(Pattern.ASPECT, where, row, "", last + 1, head, "")


def _neighbours(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    """The nearest other topics of the sentence."""
    entities, words, chunks = reader.entities, reader.entities.words, reader.chunks
    rules, is_head = words.rules, chunks.head == np.arange(len(words))
    topic = is_head & (reader.subjects >= 0)
    topic &= (entities.first[reader.subjects] == chunks.start) | entities.names.is_person
    named = mention.whole | mention.owner
    for at, where in _around(words, topic, mention.last):
        first = entities.first[reader.subjects[at]]
        located = words.among(rules.place_words)[first - 1] & words.tagged(Tag.PLACE)[at]
        joint = np.where(located, reader.spelled(first - 1), rules.conjunction)
        yield Offers.of(Pattern.RELATED, where & named, mention.row, joint, first, at, "")


def _around(words: Words, flags: Flags, word: Ints) -> Iterator[tuple[Ints, Flags]]:
    """The flagged word before each word and the two after it, and whether each is in reach."""
    places = np.append(np.flatnonzero(flags), len(words) - 1)
    after = places.searchsorted(word, "right")
    for nth in (places.searchsorted(word) - 1, after, after + 1):
        at = places[nth.clip(0, len(places) - 1)]
        near = (abs(at - word) < _NEIGHBOUR_REACH) & (words.sentence[at] == words.sentence[word])
        yield at, near & flags[at] & (at != word)


def _noun_before(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    words, chunks, link = reader.entities.words, reader.chunks, mention.before
    where = mention.whole & (link > 0) & words.among(words.rules.prepositions)[link]
    where &= chunks.noun[link - 1] & ~words.proper[link - 1]
    yield from _noun_phrases(
        Pattern.NOUN_BEFORE,
        where,
        mention.row,
        chunks.start[link - 1],
        link - 1,
        reader.spelled(link),
    )


def _owned(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    words, chunks, link = (
        reader.entities.words,
        reader.chunks,
        reader.entities.words.rules.owner_link,
    )
    start, head = chunks.phrase_from(mention.last + 2)
    plain = ~words.among(words.rules.likenesses)
    where = mention.owner & bool(link) & plain[head]
    yield from _noun_phrases(Pattern.OWNED, where, mention.row, start, head, link)
    # "His" means this person only while no other name has come between.
    pronouns = np.append(np.flatnonzero(words.among(words.rules.personal_owners)), len(words) - 1)
    rivals = np.flatnonzero(words.proper & ~words.tagged(Tag.PLACE, Tag.ADJECTIVE))
    rival = np.append(rivals, len(words))[rivals.searchsorted(mention.last, "right")]
    sex = np.array([bearer.sex for bearer in reader.entities.names.bearers] + [0, 0])
    sex = sex[reader.entities.names.bearer[mention.last]]
    for nth in range(2):
        at = pronouns[(pronouns.searchsorted(mention.last) + nth).clip(max=len(pronouns) - 1)]
        where = mention.person & (at < rival) & (at - mention.last < _PRONOUN_REACH)
        where &= (words.passage[at] == words.passage[mention.last]) & (mention.free | mention.owner)
        where &= sex * np.where(words.among(words.rules.male_pronouns)[at], 1, -1) >= 0
        start, head = chunks.phrase_from(at + 1)
        where &= plain[head]
        yield from _noun_phrases(Pattern.OWNED_BY_PRONOUN, where, mention.row, start, head, link)


def _phrase_after(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    words, link = reader.entities.words, (mention.last + 1).clip(max=len(reader.entities.words) - 1)
    start, head = reader.chunks.phrase_from(link + 1)
    where = mention.whole & words.among(words.rules.prepositions)[link] & (head >= 0)
    where &= head - start < _LONGEST_PHRASE
    yield Offers.of(Pattern.PHRASE_AFTER, where, mention.row, reader.spelled(link), start, head, "")


def _verb_after(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    words, chunks, row = reader.entities.words, reader.chunks, mention.row
    verb, passive = chunks.verb_after(mention.last)
    present, noun = reader.verb_forms(verb)
    acts = mention.whole & mention.free & (verb >= 0) & (present != "")
    following = (verb + 1).clip(max=len(words) - 1)
    linked = words.among(words.rules.prepositions)[following]
    link = np.where(linked, " " + reader.spelled(following), "")
    start, head = chunks.phrase_from(following + linked)
    complete = acts & (head >= 0) & (head - start < _LONGEST_PHRASE)
    named = mention.kind != EntityKind.CONCEPT
    yield Offers.of(Pattern.DEED, complete & ~passive & named, row, present + link, start, head, "")
    done = reader.spelled(verb) + link
    yield Offers.of(Pattern.UNDERGONE, complete & passive, row, done, start, head, "")
    placed = complete & mention.person & words.among(words.rules.place_words)[following]
    placed &= words.proper[head] & ~reader.entities.names.is_person[head]
    yield Offers.of(Pattern.PLACE_OF_DEED, placed, row, reader.spelled(following), start, head, "")
    takes_object = ~passive & ~linked & (head >= 0)
    event, of = acts & ~takes_object & (noun != ""), words.rules.owner_link
    yield Offers.of(Pattern.EVENT, event & ~passive, row, noun, -1, -1, of)
    yield Offers.of(Pattern.DONE_TO, event & passive, row, noun, -1, -1, of)


def _verb_before(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    words, verb = reader.entities.words, mention.before
    noun = reader.verb_forms(verb)[1]
    where = mention.whole & (verb >= 0) & words.tagged(Tag.VERB, Tag.GERUND)[verb] & (noun != "")
    where &= ~shifted(words.among(words.rules.negations), -1)[verb]
    yield Offers.of(Pattern.DONE_TO, where, mention.row, noun, -1, -1, words.rules.owner_link)


def _speech(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    """A speaker, and each of the first topics that the rest of the sentence names."""
    entities, words, rules = reader.entities, reader.entities.words, reader.entities.words.rules
    speaks = shifted(speech := words.among(rules.speech_verbs), 1) | shifted(speech, -1)
    speaks |= shifted(speech, 2) & shifted(words.tagged(Tag.AUXILIARY, Tag.ADVERB), 1)
    speaker = speaks & entities.names.is_person
    topic = (
        (reader.subjects >= 0)
        & ~entities.names.is_person
        & (reader.chunks.head == np.arange(len(words)))
    )
    topics, speakers = (
        np.append(np.flatnonzero(each), len(words) - 1) for each in (topic, speaker)
    )

    def near(earlier: Ints, later: Ints) -> Flags:
        close: Flags = (later > earlier) & (later - earlier < _SUBJECT_REACH)
        close &= words.sentence[earlier] == words.sentence[later]
        return close

    for nth in range(2):
        at = topics[(topics.searchsorted(mention.last) + nth).clip(max=len(topics) - 1)]
        where = speaker[mention.last] & near(mention.last, at) & topic[at]
        first = entities.first[reader.subjects[at]]
        yield Offers.of(Pattern.SPEAKS_ON, where, mention.row, rules.about, first, at, "")
    at = speakers[speakers.searchsorted(mention.last) - 1]
    where = mention.whole & ~mention.person & near(at, mention.last) & speaker[at]
    first = at - entities.names.length[at] + 1
    yield Offers.of(Pattern.SPOKEN_OF, where, mention.row, "", first, at, rules.about)
    quotes = np.append(np.flatnonzero(words.among(set('"“'))), len(words) - 1)
    following = words.passage.searchsorted(words.passage[mention.last], "right").clip(
        max=len(words) - 1
    )
    block = words.having(Role.QUOTATION)[following] & ~words.having(Role.QUOTATION)[mention.last]
    opens = quotes[quotes.searchsorted(mention.last)] - mention.last <= 5
    quoted = speaker[mention.last] & (opens | (block & (following - mention.last < _SUBJECT_REACH)))
    yield Offers.of(
        Pattern.QUOTED, quoted & bool(rules.quoted), mention.row, rules.quoted, -1, -1, ""
    )


def _defined(reader: SentenceReader, mention: Mentions) -> Iterator[Offers]:
    """Emphasis alone may be stress, so the sentence must name or explain the term too."""
    words, first = reader.entities.words, reader.entities.first[mention.row]
    naming, wording = words.among(words.rules.naming), words.rules.defined
    told = (shifted(naming, -1) | shifted(naming, -2))[first]
    told |= shifted(words.among(words.rules.copulas), 1)[mention.last]
    marked = words.having(MARKED)[first] & words.having(MARKED)[mention.last] & mention.whole
    where = marked & told & (mention.kind == EntityKind.CONCEPT)
    yield Offers.of(Pattern.DEFINED, where, mention.row, wording, -1, -1, "")


_FINDERS: tuple[Callable[[SentenceReader, Mentions], Iterator[Offers]], ...] = (
    _noun_before,
    _neighbours,
    _owned,
    _phrase_after,
    _verb_after,
    _verb_before,
    _speech,
    _defined,
)
