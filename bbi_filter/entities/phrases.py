"""The spans that could be headings: noun phrases, names, and what markup sets apart."""

import re
from collections.abc import Iterator

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, changes, shifted
from bbi_filter.analysis.remembering import remembered
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.names import Names
from bbi_filter.entities.table import Entities
from bbi_filter.entities.works import QUOTES, in_work_title
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.model.names import PARTICLES, is_initials, is_numeral

MARKED = Role.EMPHASIS | Role.STRONG | Role.DEFINED
_LONGEST_PHRASE = 4
_LONGEST_LINKED = 6
_LONGEST_MARKED = 8
_LONGEST_WORD = 40
_LATIN = re.compile(r"[a-z]{3,}(?:a|ae|i|is|um|us|[ae]ns|oides|ale|ense)")
Spans = tuple[Ints, Ints]


def find_entities(names: Names) -> Entities:
    words = names.words
    head, inner = _heads_and_modifiers(words)
    spans = [*_noun_phrases(words, head, inner), _set_apart(words), _named(names)]
    spans.append((single := np.flatnonzero(words.tagged(*MODIFIERS, Tag.OTHER)), single))
    first, last = (np.concatenate(column) for column in zip(*spans, strict=True))
    wanted = _well_formed(names, first, last)
    return Entities.of_spans(names, first[wanted], last[wanted])


def content_words(words: Words) -> Flags:
    """Nouns and what modifies them."""
    return _heads_and_modifiers(words)[1] & ~words.tagged(Tag.POSSESSIVE, Tag.NUMBER, Tag.MATH)


@remembered  # each later stage asks again
def _heads_and_modifiers(words: Words) -> tuple[Flags, Flags]:
    """The words that can end a noun phrase, and those that can stand anywhere in one."""
    noun = words.tagged(*NOUNS)
    # The tagger errs on single uses; the rest of the book knows better.
    mostly_noun = (2 * words.tally(noun) > np.bincount(words.lower)).take(words.lower)
    doubtful = words.tagged(Tag.VERB, Tag.OTHER, Tag.ADVERB, *MODIFIERS)
    head = noun | words.tagged(Tag.CODE, Tag.GERUND) | (doubtful & (mostly_noun | words.proper))
    head |= words.where(is_numeral, shifted(words.proper, -1) & words.upper) & ~words.tagged(
        Tag.MATH
    )
    head |= shifted(words.proper, -1) & words.tagged(Tag.NUMBER) & ~words.opens_sentence
    dated = shifted(words.among(words.rules.links), -1) & shifted(words.capital, -2)
    head |= words.where(str.isdigit, dated & (words.length == 4))
    mixed = ~words.alphabetic & ~words.tagged(Tag.MATH)
    head |= words.where(lambda form: form[0].isalpha() and form[-1].isdigit(), mixed)
    head |= (latin := species(words))
    inner = head | words.tagged(*MODIFIERS, Tag.POSSESSIVE, Tag.MATH)
    inner |= shifted(latin, 1) & ~words.tagged(Tag.DETERMINER, Tag.PREPOSITION, Tag.PRONOUN)
    inner |= words.tagged(Tag.NUMBER) & words.alphabetic
    inner |= words.tagged(Tag.ADVERB) & shifted(words.tagged(Tag.ADJECTIVE), 1)
    inner |= words.among(PARTICLES) & shifted(words.proper, -1) & shifted(words.proper, 1)
    return head, inner


@remembered  # phrases, features, fragments and capitals all ask
def species(words: Words) -> Flags:
    """Words that could be the second of a Latin name such as "Viola hirta"."""
    second = shifted(words.capital, -1) & ~words.opens_passage & ~words.capital
    second &= ~words.tagged(Tag.AUXILIARY, Tag.DETERMINER, Tag.PREPOSITION, Tag.PRONOUN)
    return words.where(_LATIN.fullmatch, second)


def _noun_phrases(words: Words, head: Flags, inner: Flags) -> Iterator[Spans]:
    """Every stretch of nouns and modifiers that ends in a noun, with at most one link."""
    rules = words.rules
    between_names = shifted(words.proper, -1) & shifted(words.proper, 1)
    link = words.among(rules.links) | (words.among({rules.conjunction, "&", "for"}) & between_names)
    link &= shifted(head, -1)
    article = words.among(rules.articles) & shifted(link | words.proper, -1)
    article &= shifted(link, -1) | shifted(words.proper, 1)
    first = last = np.flatnonzero(inner & ~words.tagged(Tag.POSSESSIVE))
    links = np.zeros(len(first), np.int64)
    continues = shifted((inner | link | article) & ~words.opens_passage, 1)
    next_links = shifted(link, 1)
    for length in range(1, _LONGEST_LINKED + 1):
        whole = head[last] & ((links > 0) | (length <= _LONGEST_PHRASE) | words.proper[first])
        yield first.compress(whole), last.compress(whole)
        links = links + next_links[last]
        going = np.flatnonzero(continues[last] & (links <= 1))
        first, last, links = first[going], last[going] + 1, links[going]


def _set_apart(words: Words) -> Spans:
    """Whole stretches of emphasis, and whatever stands between quotation marks."""
    marked = np.where(words.having(MARKED), words.role & int(MARKED), 0)
    first = np.flatnonzero(changes(marked, words.passage))
    last = np.append(first[1:], len(words))[: len(first)] - 1
    first, last = first[marked[first] > 0], last[marked[first] > 0]
    quotes = np.flatnonzero(words.among(QUOTES))
    opens = shifted(words.start, 1)[quotes[:-1]] == words.end[quotes[:-1]]
    first, last = np.append(first, quotes[:-1][opens] + 1), np.append(last, quotes[1:][opens] - 1)
    last = last - ~words.is_word[last]
    first = first + (words.among(words.rules.articles) & ~words.capital)[first]
    marks = np.cumsum(~words.is_word)
    short = (first <= last) & (last - first < _LONGEST_MARKED)
    first, last = first[short], last[short]
    content = words.tagged(*NOUNS, *MODIFIERS, Tag.CODE, Tag.VERB, Tag.OTHER) | words.proper
    clean = (marks[last] == marks[first]) & words.is_word[first] & content[last]
    clean &= words.passage[first] == words.passage[last]
    return first[clean], last[clean]


def _named(names: Names) -> Spans:
    last = np.flatnonzero(names.length)
    return last - names.length[last] + 1, last


def _whole_names(names: Names, first: Ints, last: Ints) -> Flags:
    """York is not meant in "New York", but the Civil War is in "American Civil War"."""
    words = names.words
    opens = ~names.continues | shifted(names.prefix, -1)
    ends = ~shifted(names.continues, 1) | (names.length > 0)
    whole: Flags = opens[first] & ends[last] & ~names.prefix[first] & ~names.prefix[last]
    tail = np.flatnonzero(~opens[first] & (names.length[last] > 0) & (first < last))
    tail = tail[~names.is_person[last[tail]] & words.proper[first[tail]]]
    whole[tail] = np.isin(words.keys(first[tail], last[tail]), names.keys)
    return whole


def _well_formed(names: Names, first: Ints, last: Ints) -> Flags:
    """Drop what no index would print, and any span that cuts a name."""
    words, rules = names.words, names.words.rules
    unprintable = np.cumsum(~printable(words))
    wanted: Flags = unprintable[last] == shifted(unprintable, -1)[first]
    wanted &= ~(words.among(rules.vague) & ~words.proper)[first]
    wanted &= _whole_names(names, first, last) | _is_title(words, first, last)
    wanted &= ~(words.among(PARTICLES) & ~words.capital)[first] | (first == last)
    lettered = words.where(_is_lettered, ~words.alphabetic) | words.alphabetic
    lettered &= (words.length > 1) & ~words.tagged(Tag.MATH)
    filler = words.among(rules.titles | rules.dates) & words.capital
    filler |= words.among(rules.filler) | words.where(is_numeral, words.upper)
    alone = (lettered & (~filler | names.is_person)) | words.tagged(Tag.CODE)
    labelled = words.among(rules.filler)[first] & ~lettered[last]
    return wanted & np.where(first == last, alone[first], ~labelled)


def printable(words: Words) -> Flags:
    opaque = words.where(lambda form: OPAQUE in form, ~words.alphabetic)
    return (words.length <= _LONGEST_WORD) & ~opaque


def _is_lettered(form: str) -> bool:
    return any(map(str.isalpha, form)) and not is_initials(form)


def _is_title(words: Words, first: Ints, last: Ints) -> Flags:
    work = in_work_title(words) & words.is_word
    return work[first] & work[last] & ~shifted(work, -1)[first] & ~shifted(work, 1)[last]
