"""Find personal names, and tell each one's forenames from its surname."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

import numpy as np

from bbi_filter.arrays import Flags, Ints, shifted
from bbi_filter.terms.languages.rules import Rules, unaccented, word_set
from bbi_filter.terms.tagging import MODELS
from bbi_filter.terms.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.terms.words import Words

PARTICLES = word_set("da de del della den der des di du la le ten ter van von zu")
SUFFIXES = word_set("jr sr")
# "Leonardo da Vinci" says where a person came from, and files under the forename.
_OF_A_PLACE = word_set("da di del della")
_NUMERAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.-?){1,4}")
_LONGEST_NAME = 7


@dataclass
class Names:
    """Columns beside `Words`. Each name is a span of words that ends with its surname."""

    surname_length: Ints
    """At a surname's last word, how many words it has; elsewhere 0."""
    forename_length: Ints
    """At a surname's last word, how many forenames, initials and particles precede it."""
    introduced: Flags
    """At a surname's last word, whether a forename or a title stands before it."""
    doubtful: Flags
    """At a surname's last word, whether the name may as well file whole, like "Kublai Khan"."""
    prefix: Flags
    """Whether the word is a title, forename or initial before a surname."""


@functools.cache
def known_forenames() -> frozenset[str]:
    return word_set((MODELS / "forenames.txt").read_text("utf-8"))


def is_initials(word: str) -> bool:
    return bool(_INITIALS.fullmatch(word))


def is_numeral(word: str) -> bool:
    return bool(_NUMERAL.fullmatch(word))


def find_names(words: Words) -> Names:
    count = len(words)
    names = Names(
        np.zeros(count, np.int64), np.zeros(count, np.int64), *np.zeros((3, count), dtype=bool)
    )
    named = words.proper & words.tagged(*NOUNS, *MODIFIERS, Tag.OTHER, Tag.VERB)
    uses = np.maximum(words.count_by_word(named), 1)
    person = words.count_by_word(named & words.tagged(Tag.PERSON)) / uses
    common = words.count_by_word(~words.capital) > uses
    alone = words.count_by_word(named & ~shifted(named, 1) & ~shifted(named, -1))
    place = _places(words, named)
    surnames = set()
    for first, last in _name_runs(words, named):
        run = [words.forms[form] for form in words.form[first : last + 1].tolist()]
        evidence = _Evidence(
            *(column[first : last + 1].tolist() for column in (person, common, alone, place))
        )
        if parts := _parse(run, evidence, words.rules):
            start, surname, end = (first + part for part in parts)
            names.surname_length[end] = end - surname + 1
            names.forename_length[end] = surname - start
            names.introduced[end] = surname > first
            double_forename = _is_given(run[-1]) and not alone[end]
            names.doubtful[end] = start == first and (double_forename or not _is_given(run[0]))
            names.prefix[first:surname] = True
            surnames.add((int(words.lower[end]), end - surname + 1))
    _add_bare_surnames(words, names, named & ~place, surnames)
    return names


def _places(words: Words, named: Flags) -> Flags:
    """Ghent stays a town, though the book has a Justus van Ghent."""
    located = named & shifted(words.among(words.rules.place_words), -1) & ~shifted(named, 1)
    as_place, as_person = (
        words.count_by_word(named & words.tagged(tag)) for tag in (Tag.PLACE, Tag.PERSON)
    )
    often = 10 * words.count_by_word(located) > words.count_by_word(named)
    return (often & (as_place > as_person)) | (as_place > 2 + 8 * as_person)


def _name_runs(words: Words, named: Flags) -> list[tuple[int, int]]:
    """Runs of two or more capitalised words, with the particles between them."""
    titled = words.capital & words.among(words.rules.honorifics | words.rules.regal)
    part = named | titled | words.where(is_initials) | (words.where(is_numeral) & words.capital)
    particle = words.among(PARTICLES) & ~part
    ahead = shifted(part, 1) | (shifted(particle, 1) & shifted(part, 2))
    behind = shifted(part, -1) | (shifted(particle, -1) & shifted(part, -2))
    part |= particle & ahead & behind
    continues = part & shifted(part, -1) & ~words.opens_passage
    firsts = np.flatnonzero(part & ~continues)
    lasts = np.flatnonzero(part & ~shifted(continues, 1))
    wanted = (lasts > firsts) & (lasts - firsts < _LONGEST_NAME)
    return list(zip(firsts[wanted].tolist(), lasts[wanted].tolist(), strict=True))


@dataclass
class _Evidence:
    """What the whole book says of each word of a run."""

    person: list[float]
    common: list[bool]
    alone: list[int]
    place: list[bool]


def _parse(run: list[str], evidence: _Evidence, rules: Rules) -> tuple[int, int, int] | None:
    """Where in the run the forenames start, and where the surname starts and ends."""
    lower = [word.lower().rstrip(".") for word in run]
    end = len(run) - 1 - (lower[-1] in SUFFIXES)
    if is_initials(run[end]) or is_numeral(run[end]) or run[end].islower():
        return None
    titles = [at for at in range(end) if lower[at] in rules.honorifics]
    start = titles[-1] + 1 if titles else 0
    given = [at for at in range(start, end) if _is_given(run[at])]
    if given and all(evidence.common[start : given[0]]):
        start = given[0]
    # In "John I. Antwerp" and "Chapter V. Baldwin", a sentence ends with the numeral.
    if lower[start] in rules.filler or (is_numeral(run[end - 1]) and evidence.place[end]):
        return None
    if any(word in rules.regal and len(word) > 1 for word in lower[start:end]):
        return None
    particles = [at for at in range(start, end) if lower[at] in PARTICLES]
    surname = next((at for at in particles if run[at][0].isupper()), end)
    by_forename = evidence.alone[start] >= evidence.alone[end]
    if by_forename and any(run[at] in _OF_A_PLACE for at in particles):
        return None
    if not _is_person(run[start : end + 1], lower[start : end + 1], bool(titles), rules):
        return None
    sure = (bool(titles) and not evidence.common[end]) or any(map(is_initials, run[start:end]))
    tagged = sum(evidence.person[start : end + 1]) / (end + 1 - start)
    needed = 0.0 if sure else 0.25 if start in given or titles else 0.7
    needed += 0.3 * any(evidence.common[at] for at in range(start, end + 1) if at not in particles)
    return (start, surname, end) if tagged >= needed or (sure and start in given) else None


def _is_given(word: str) -> bool:
    return is_initials(word) or unaccented(word.lower()).partition("-")[0] in known_forenames()


def _is_person(name: list[str], lower: list[str], titled: bool, rules: Rules) -> bool:
    if lower[0] in rules.generic_names and len(name) > 1 and not _is_given(name[0]):
        return False
    vouched = (titled and len(name) == 1) or (len(name) > 1 and is_initials(name[-2]))
    if lower[-1] in rules.generic_names and not vouched:
        return False
    return len(name) <= 5 and len(name[-1]) > 1 and not any(map(str.isdigit, "".join(name)))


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
