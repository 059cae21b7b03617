"""Tell whether a run of capitalised words is a person's name, and which part is the surname."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from bbi_filter.analysis.languages.rules import Rules, unaccented, word_set
from bbi_filter.models import MODELS

PARTICLES = word_set("da de del della den der des di du la le ten ter van von zu")
SUFFIXES = word_set("jr sr")
# "Leonardo da Vinci" says where a person came from, and files under the forename.
_OF_A_PLACE = word_set("da di del della")
_NUMERAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})\.?")
# Botanists once wrote "R. Falconeri" with a capital.
_EPITHET = re.compile(r"(?:i|ae|ana|um|ensis)$")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.-?){1,4}")


@functools.cache
def known_forenames() -> frozenset[str]:
    return word_set((MODELS / "forenames.txt").read_text("utf-8"))


def is_initials(word: str) -> bool:
    return "." in word and bool(_INITIALS.fullmatch(word))


def is_numeral(word: str) -> bool:
    return word.isupper() and bool(_NUMERAL.fullmatch(word))


class Evidence(NamedTuple):
    """What the whole book says of each word."""

    uses: list[int]
    person: list[float]
    """The share of its uses as a name that the tagger took for a person's."""
    common: list[bool]
    alone: list[int]
    place: list[bool]
    thing: list[bool]
    shared: list[bool]
    """Whether it ends several names with no known forename, as "La" ends those of passes."""
    adjective: list[bool]
    italic: list[bool]
    familiar: list[bool]
    """Whether bbi knows most of the book's forenames, so that a strange one is likely Western."""

    def part(self, start: int, end: int) -> Evidence:
        return Evidence._make([column[start:end] for column in self])


def parse_name(
    run: list[str], evidence: Evidence, offset: int, rules: Rules
) -> tuple[int, int, int] | None:
    """Where in the run the forenames start, and where the surname starts and ends.

    The evidence on the run's words starts at `offset`.
    """
    lower = [word.lower().rstrip(".") for word in run]
    end = len(run) - 1 - (lower[-1] in SUFFIXES)
    if is_initials(run[end]) or is_numeral(run[end]) or run[end].islower():
        return None
    start = max((at + 1 for at in range(end) if lower[at] in rules.honorifics), default=0)
    title = lower[start - 1] if start else ""
    given = [at for at in range(start, end) if is_given(run[at])]
    if given and all(evidence.common[offset + start : offset + given[0]]):
        start = given[0]
    own = evidence.part(offset + start, offset + end + 1)
    name = _Name(run[start : end + 1], title, own, rules)
    if name.is_something_else() or name.goes_by_forename() or not name.is_likely():
        return None
    particles = (at for at in range(start, end) if lower[at] in PARTICLES and run[at][0].isupper())
    return start, next(particles, end), end


class _Name:
    """Capitalised words that may be forenames and a surname."""

    def __init__(self, words: list[str], title: str, evidence: Evidence, rules: Rules) -> None:
        self._words, self._title, self._evidence, self._rules = words, title, evidence, rules
        self._lower = [word.lower().rstrip(".") for word in words]
        self._given = [word for word in words[:-1] if is_given(word)]
        self._starts_given = len(words) > 1 and is_given(words[0])

    def is_something_else(self) -> bool:
        words, lower, evidence, rules = self._words, self._lower, self._evidence, self._rules
        if len(words) > 5 or len(words[-1]) < 2 or any(map(str.isdigit, "".join(words))):
            return True
        if len(words) == 1:
            return False
        if evidence.adjective[0]:  # "Roman Catholics"
            return True
        # In "Chapter V. Baldwin" and "John I. Antwerp", a sentence ends with the numeral.
        if lower[0] in rules.filler or (is_numeral(words[-2]) and evidence.place[-1]):
            return True
        if lower[0] in rules.place_initials or (
            lower[0] in rules.generic_names and not self._starts_given
        ):
            return True
        if lower[-1] in rules.generic_names and not is_initials(words[-2]):
            return True
        if self._title or not all(map(is_initials, self._given)):
            return False
        if evidence.thing[-1] or (evidence.italic[-1] and _EPITHET.search(words[-1])):
            return True
        odd = evidence.thing[0], evidence.place[0], evidence.place[-1], evidence.shared[-1]
        return not self._given and (any(odd) or all(evidence.italic))

    def goes_by_forename(self) -> bool:
        """Sir Hugh, King John, Leonardo da Vinci, Maria Theresa and Kublai Khan do."""
        words, alone = self._words, self._evidence.alone
        if len(words) == 1:
            return self._title in self._rules.forename_titles and is_given(words[0])
        if any(word in self._rules.regal and len(word) > 1 for word in self._lower[:-1]):
            return True
        if _OF_A_PLACE.intersection(words):
            return alone[0] >= alone[-1]
        if self._title or alone[-1]:
            return False
        return (not self._given and alone[0] > 0) or (
            is_given(words[-1]) and self._evidence.uses[-1] > 2 and not any(map(is_initials, words))
        )

    def is_likely(self) -> bool:
        """The less the words themselves show, the surer the tagger must be."""
        words, evidence = self._words, self._evidence
        sure = (self._title and not evidence.common[-1]) or any(map(is_initials, self._given))
        common = any(
            is_common and word not in PARTICLES
            for is_common, word in zip(evidence.common, self._lower, strict=True)
        )
        if self._starts_given and (sure or not (common or any(evidence.place))):
            return True
        known_by_surname = evidence.alone[-1] >= max(2, 2 * evidence.alone[0])
        hinted = self._starts_given or self._title
        if not (sure or hinted or known_by_surname or evidence.familiar[0]):
            return False
        needed = 0.0 if sure else 0.25 if hinted else 0.4 if known_by_surname else 0.7
        return sum(evidence.person) / len(words) >= needed + 0.3 * common


@functools.lru_cache(maxsize=1 << 14)
def is_given(word: str) -> bool:
    return is_initials(word) or unaccented(word.lower()).partition("-")[0] in known_forenames()
