"""Find the personal names in a book."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Ints, changes, distinct, shifted, spread
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.name_parts import (
    PARTICLES,
    Evidence,
    is_given,
    is_initials,
    is_numeral,
    parse_name,
)
from bbi_filter.model.manuscript import Role

_LONGEST_NAME = 7
_FAMILIAR = 0.48


@dataclass
class Names:
    """Columns beside `Words`. Each name is a span of words that ends with its surname."""

    surname_length: Ints
    """At a surname's last word, how many words it has; elsewhere 0."""
    forename_length: Ints
    """At a surname's last word, how many forenames, initials and particles precede it."""
    introduced: Flags
    """At a surname's last word, whether a forename or a title stands before it."""
    prefix: Flags
    """Whether the word is a title, forename or initial before a surname."""


def find_names(words: Words) -> Names:
    count = len(words)
    names = Names(*np.zeros((2, count), np.int8), *np.zeros((2, count), bool))
    named = words.proper & words.tagged(*NOUNS, *MODIFIERS, Tag.OTHER, Tag.VERB)
    place = _places(words, named)
    first, length = _name_runs(words, named)
    parts = _parsed(words, first, length, _evidence(words, named, place))
    first, (start, surname, end) = first[parts[0] >= 0], (first + parts)[:, parts[0] >= 0]
    names.surname_length[end] = end - surname + 1
    names.forename_length[end] = surname - start
    names.introduced[end] = surname > first
    names.prefix[spread(first, surname - first)] = True
    _add_bare_surnames(words, names, named & ~place.take(words.lower))
    return names


def _parsed(words: Words, first: Ints, length: Ints, columns: Columns) -> Ints:
    """For each run, a column of what `parse_name` finds, or of -1. Equal runs are parsed once."""
    at = spread(first, length)
    forms = [words.forms[form] for form in words.form[at].tolist()]
    lower, italic = words.lower[at], words.having(Role.EMPHASIS)[at].tolist()
    evidence = Evidence(italic=italic, **{name: c[lower].tolist() for name, c in columns.items()})
    parsed: dict[tuple[object, ...], tuple[int, int, int]] = {}
    parts = []
    for start, end in pairwise([0, *length.cumsum().tolist()]):
        run = forms[start:end]
        if (key := (*run, evidence.italic[start])) not in parsed:
            parsed[key] = parse_name(run, evidence, start, words.rules) or (-1, -1, -1)
        parts.append(parsed[key])
    return np.array(parts, np.int64).reshape(-1, 3).T


def _evidence(words: Words, named: Flags, place: Flags) -> Columns:
    """Columns with a row for each of `words.lowers`, as `place` is."""
    uses = np.maximum(words.tally(named), 1)
    person = named & words.tagged(Tag.PERSON)
    opens = named & shifted(named, 1) & ~shifted(named, -1)
    opens &= ~words.where(is_initials, opens)
    given = words.where(is_given, opens)
    forenames = opens & person & shifted(person, 1)
    known, total = (len(set(words.lower[some].tolist())) for some in (forenames & given, forenames))
    strange = np.flatnonzero(opens & ~given & ~words.among(words.rules.honorifics))
    pairs = distinct(words.lower[strange] * len(words.lowers) + words.lower[strange + 1])[0]
    shared = np.bincount(pairs % len(words.lowers), minlength=len(words.lowers)) > 2
    return {
        "uses": uses,
        "person": words.tally(person) / uses,
        "common": words.tally(~words.capital) > uses,
        "alone": words.tally(named & ~shifted(named, 1) & ~shifted(named, -1)),
        "place": place,
        "thing": _things(words, named),
        "shared": shared,
        "adjective": 2 * words.tally(named & words.tagged(Tag.ADJECTIVE)) > uses + 1,
        "familiar": np.full(len(uses), known + 2 >= _FAMILIAR * (total + 2)),
    }


def _places(words: Words, named: Flags) -> Flags:
    """Ghent stays a town, though the book has a Justus van Ghent."""
    located = named & shifted(words.among(words.rules.place_words), -1) & ~shifted(named, 1)
    as_place, as_person = (
        words.tally(named & words.tagged(tag)) for tag in (Tag.PLACE, Tag.PERSON)
    )
    often = 10 * words.tally(located) > words.tally(named)
    origin = words.tally(named & shifted(words.among(PARTICLES), -1)) > 0
    return (often & ((as_place > as_person) | origin)) | (as_place > 2 + 8 * as_person)


def _things(words: Words, named: Flags) -> Flags:
    """Names that take an article or modify nouns, as in "the Hansa" and "Git commands"."""
    bare = named & ~shifted(named, 1) & ~shifted(named, -1)
    uses = shifted(words.among(words.rules.articles), -1) | shifted(words.tagged(*NOUNS), 1)
    return 3 * words.tally(bare & uses) > words.tally(bare) + 2


def _name_runs(words: Words, named: Flags) -> tuple[Ints, Ints]:
    """The first word and the length of each run of capitalised words and their particles."""
    titled = words.capital & words.among(words.rules.honorifics | words.rules.regal)
    part = named | titled | words.where(is_initials, ~words.alphabetic)
    part |= words.where(is_numeral, words.capital & words.upper)
    particle = words.among(PARTICLES) & ~part
    ahead = shifted(part, 1) | (shifted(particle, 1) & shifted(part, 2))
    behind = shifted(part, -1) | (shifted(particle, -1) & shifted(part, -2))
    part |= particle & ahead & behind
    continues = part & shifted(part, -1) & ~changes(words.passage, words.having(Role.EMPHASIS))
    firsts = np.flatnonzero(part & ~continues)
    lasts = np.flatnonzero(part & ~shifted(continues, 1))
    hints = titled | words.where(is_given, part & shifted(continues, 1))
    hints |= (words.tally(named & words.tagged(Tag.PERSON)) > 0).take(words.lower)
    # A run in which nothing suggests a person is not worth parsing.
    wanted = np.logical_or.reduceat(hints & part, firsts)
    wanted &= (lasts > firsts) & (lasts - firsts < _LONGEST_NAME)
    return firsts[wanted], (lasts - firsts + 1)[wanted]


def _add_bare_surnames(words: Words, names: Names, named: Flags) -> None:
    """ "Darwin" alone is the person whom the book elsewhere calls "Charles Darwin"."""
    length = np.zeros(len(words.lowers), np.int64)
    ends = np.flatnonzero(names.surname_length)
    np.maximum.at(length, words.lower[ends], names.surname_length[ends])
    free = named & (names.surname_length == 0) & ~names.prefix & ~shifted(named, 1)
    after_particle = shifted(words.among(PARTICLES), -1)
    follows_name = shifted(named, -1) & ~after_particle
    bare = np.flatnonzero(free & ~follows_name)
    names.surname_length[bare] = np.minimum(length[words.lower[bare]], 1 + after_particle[bare])
