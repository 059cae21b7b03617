"""Find the personal names in a book."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from bbi_filter.arrays import Flags, Ints, changes, shifted
from bbi_filter.manuscript import Role
from bbi_filter.terms.name_parts import (
    PARTICLES,
    Evidence,
    is_given,
    is_initials,
    is_numeral,
    parse_name,
)
from bbi_filter.terms.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.terms.words import Words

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
    names = Names(
        np.zeros(count, np.int64), np.zeros(count, np.int64), *np.zeros((2, count), dtype=bool)
    )
    named = words.proper & words.tagged(*NOUNS, *MODIFIERS, Tag.OTHER, Tag.VERB)
    evidence = _evidence(words, named)
    surnames = set()
    for first, last in _name_runs(words, named):
        run = [words.forms[form] for form in words.form[first : last + 1].tolist()]
        if parts := parse_name(run, evidence.part(first, last + 1), words.rules):
            start, surname, end = (first + part for part in parts)
            names.surname_length[end] = end - surname + 1
            names.forename_length[end] = surname - start
            names.introduced[end] = surname > first
            names.prefix[first:surname] = True
            surnames.add((int(words.lower[end]), end - surname + 1))
    _add_bare_surnames(words, names, named & ~evidence.place, surnames)
    return names


def _evidence(words: Words, named: Flags) -> Evidence:
    uses = np.maximum(words.count_by_word(named), 1)
    person = named & words.tagged(Tag.PERSON)
    given = words.capital & words.where(is_given)
    opens = named & shifted(named, 1) & ~shifted(named, -1) & ~words.where(is_initials)
    forenames = opens & person & shifted(person, 1)
    known, total = (len(np.unique(words.lower[some])) for some in (forenames & given, forenames))
    strange = np.flatnonzero(opens & ~given & ~words.among(words.rules.honorifics))
    pairs = np.unique(words.lower[strange] * len(words.lowers) + words.lower[strange + 1])
    return Evidence(
        uses,
        person=words.count_by_word(person) / uses,
        common=words.count_by_word(~words.capital) > uses,
        alone=words.count_by_word(named & ~shifted(named, 1) & ~shifted(named, -1)),
        place=_places(words, named),
        thing=_things(words, named),
        shared=np.bincount(pairs % len(words.lowers), minlength=len(words.lowers))[words.lower] > 2,
        adjective=2 * words.count_by_word(named & words.tagged(Tag.ADJECTIVE)) > uses + 1,
        italic=words.having(Role.EMPHASIS),
        familiar=np.full(len(words), known + 2 >= _FAMILIAR * (total + 2)),
    )


def _places(words: Words, named: Flags) -> Flags:
    """Ghent stays a town, though the book has a Justus van Ghent."""
    located = named & shifted(words.among(words.rules.place_words), -1) & ~shifted(named, 1)
    as_place, as_person = (
        words.count_by_word(named & words.tagged(tag)) for tag in (Tag.PLACE, Tag.PERSON)
    )
    often = 10 * words.count_by_word(located) > words.count_by_word(named)
    origin = words.count_by_word(named & shifted(words.among(PARTICLES), -1)) > 0
    return (often & ((as_place > as_person) | origin)) | (as_place > 2 + 8 * as_person)


def _things(words: Words, named: Flags) -> Flags:
    """Names that take an article or modify nouns, as in "the Hansa" and "Git commands"."""
    bare = named & ~shifted(named, 1) & ~shifted(named, -1)
    uses = shifted(words.among(words.rules.articles), -1) | shifted(words.tagged(*NOUNS), 1)
    return 3 * words.count_by_word(bare & uses) > words.count_by_word(bare) + 2


def _name_runs(words: Words, named: Flags) -> list[tuple[int, int]]:
    """Runs of two or more capitalised words, with the particles between them."""
    titled = words.capital & words.among(words.rules.honorifics | words.rules.regal)
    part = named | titled | words.where(is_initials) | (words.where(is_numeral) & words.capital)
    particle = words.among(PARTICLES) & ~part
    ahead = shifted(part, 1) | (shifted(particle, 1) & shifted(part, 2))
    behind = shifted(part, -1) | (shifted(particle, -1) & shifted(part, -2))
    part |= particle & ahead & behind
    continues = part & shifted(part, -1) & ~changes(words.passage, words.having(Role.EMPHASIS))
    firsts = np.flatnonzero(part & ~continues)
    lasts = np.flatnonzero(part & ~shifted(continues, 1))
    wanted = (lasts > firsts) & (lasts - firsts < _LONGEST_NAME)
    return list(zip(firsts[wanted].tolist(), lasts[wanted].tolist(), strict=True))


def _add_bare_surnames(
    words: Words, names: Names, named: Flags, surnames: set[tuple[int, int]]
) -> None:
    """ "Darwin" alone is the person whom the book elsewhere calls "Charles Darwin"."""
    length = np.zeros(len(words.lowers), np.int64)
    for word, size in sorted(surnames):
        length[word] = size
    free = named & (names.surname_length == 0) & ~names.prefix & ~shifted(named, 1)
    after_particle = shifted(words.among(PARTICLES), -1)
    follows_name = shifted(named, -1) & ~after_particle
    bare = free & ~follows_name & (length[words.lower] > 0)
    names.surname_length[bare] = np.minimum(length[words.lower], 1 + after_particle)[bare]
