"""The wordings that a mention's own sentence supports, one function for each kind."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, shifted
from bbi_filter.analysis.tags import Tag
from bbi_filter.analysis.words import Words
from bbi_filter.composing.subheadings.offers import Offers, Pattern
from bbi_filter.composing.subheadings.sentences import Mentions, SentenceReader
from bbi_filter.entities.phrases import MARKED
from bbi_filter.entities.table import EntityKind
from bbi_filter.model.manuscript import Role

_LONGEST_PHRASE = 4
_PRONOUN_REACH, _SUBJECT_REACH, _NEIGHBOUR_REACH = 45, 30, 18


def offers_at(reader: SentenceReader, rows: Ints) -> Iterator[Offers]:
    mention = reader.mentions(rows)
    for find in _FINDERS:
        yield from find(reader, mention)


def _noun_phrases(
    pattern: Pattern, where: Flags, row: Ints, start: Ints, head: Ints, after: np.ndarray | str
) -> Iterator[Offers]:
    """The whole phrase, and its noun alone."""
    where = where & (head >= 0)
    yield Offers.of(pattern, where & (head - start < _LONGEST_PHRASE), row, "", start, head, after)
    yield Offers.of(pattern, where & (head > start), row, "", head, head, after)


def compounds(reader: SentenceReader, rows: Ints) -> Iterator[Offers]:
    """What a longer term adds to the heading, before it or after it."""
    entities, chunks, mention = reader.entities, reader.chunks, reader.mentions(rows)
    row = mention.row
    first, last = entities.first[row], mention.last
    start, head = chunks.start[first], chunks.head[last]
    modified = ~mention.person & (start >= 0) & (start < first) & (head == last)
    # The Royal Navy is no kind of navy, but a name.
    words = entities.words
    named = (words.capital & words.telling_case)[last] & (mention.kind == EntityKind.CONCEPT)
    modified &= ~named | words.rules.capital_nouns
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
