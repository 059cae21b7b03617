"""A name in its parts, and whether two forms of a name can be one person's."""

from __future__ import annotations

import functools
import re
from itertools import zip_longest
from typing import NamedTuple

from bbi_filter.analysis.languages.rules import unaccented, word_set

PARTICLES = word_set("""
    al bin da dal das de degli dei del della den der des di do dos du el ibn la le les op ten ter
    van vom von y zu zur
""")
"""The small words of a name. It files under one of them only if the book capitalises that."""
SUFFIXES = word_set("jr sr")
ATTACHED_PARTICLE = re.compile(r"(?:al|el|ar|as)-(?=[A-ZÀ-Þ])|d['’](?=[A-ZÀ-Þ])")

_NUMERAL = re.compile(r"(?=[IVX])X{0,2}(?:IX|IV|V?I{0,3})\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.-?){1,4}")
_GIVEN = re.compile(r"[^\W\d_]+(?:['’]\w+)?\.?")


def is_initials(word: str) -> bool:
    return "." in word and bool(_INITIALS.fullmatch(word))


def is_acronym(word: str) -> bool:
    capitals = 0 if word[1:].islower() else sum(map(str.isupper, word))
    return capitals >= 2 and len(word) <= min(10, 2 * capitals + 1)


def is_numeral(word: str) -> bool:
    return word.isupper() and bool(_NUMERAL.fullmatch(word))


@functools.lru_cache(maxsize=1 << 16)
def folded(word: str) -> str:
    """Without case, accents, a stop or an attached particle. Adams is no plural, so no lemma."""
    bare = word[found.end() :] if (found := ATTACHED_PARTICLE.match(word)) else word
    return unaccented(bare.casefold()).rstrip(".").replace("’", "'").replace("-", " ")


class Name(NamedTuple):
    surname: str
    """What it files under: also "Henry VIII", or "Everest" with the title "Mount"."""
    forenames: str = ""
    """With any particle that does not file, as in "Simone de"."""
    title: str = ""
    suffix: str = ""

    @classmethod
    def parse(cls, heading: str, titles: frozenset[str] = frozenset()) -> Name | None:
        """A heading that an author wrote as "Tarn, Sir John, Jr.", if it has that form."""
        surname, rest, *more = [*heading.partition(" (")[0].split(", "), ""]
        given = rest.split()
        own = [word for word in given if folded(word) not in titles]
        title = " ".join(word for word in given if word not in own)
        if not (title or rest[:1].isupper()) or surname.islower():
            return None
        suffix = next((p for p in more if folded(p) in SUFFIXES or is_numeral(p)), "")
        return cls(surname, " ".join(own), title, suffix)

    @classmethod
    def readings(cls, text: str, titles: frozenset[str]) -> list[Name]:
        """The ways to part a name that is written as "Sir John Tarn", shortest surname first."""
        words = text.split()
        cuts = range(len(words) - 1, 0, -1)
        headings = (f"{' '.join(words[at:])}, {' '.join(words[:at])}" for at in cuts)
        return [name for heading in headings if (name := cls.parse(heading, titles))]

    @property
    def inverted(self) -> str:
        return ", ".join(filter(None, [self.surname, self._before_surname, self.suffix]))

    @property
    def direct(self) -> str:
        before = self._before_surname
        name = f"{before}{' ' * (not before.endswith(('-', chr(39), '’')))}{self.surname}"
        return ", ".join(filter(None, [name.strip(), self.suffix]))

    @property
    def family(self) -> str:
        """The same for "Velde" and "Van der Velde"."""
        return _family(self.surname)

    @property
    def given(self) -> tuple[str, ...]:
        """Each forename or initial, without particles."""
        return _given(self.forenames)

    def may_be(self, other: Name) -> bool:
        """Whether nothing in the two names tells their bearers apart."""
        suffixes = {folded(self.suffix), folded(other.suffix)} - {""}
        if self.family != other.family or len(suffixes) > 1:
            return False
        short, full = sorted((self.given, other.given), key=len)
        if not short:
            return True
        # Thomas Woodrow Wilson goes by his middle name, but "P. Weir" is not John Paul Weir.
        start = 0 if same_forename(short[0], full[0]) or _is_initial(short[0]) else 1
        remaining = iter(full[start:])
        in_order = all(any(same_forename(name, x) for x in remaining) for name in short)
        return in_order and (same_forename(short[0], full[0]) or short[0] in full)

    def differs_by_initials(self, other: Name) -> bool:
        """Whether the two are one name, except that either has initials for some forenames."""
        pairs = zip_longest(self.given, other.given, fillvalue=".")
        alike = all(_is_initial(a) or _is_initial(b) or folded(a) == folded(b) for a, b in pairs)
        spelled = [sum(not _is_initial(n) for n in each.given[1:]) for each in (self, other)]
        balanced = len(self.given) == len(other.given) or not any(spelled)
        return bool(self.given and other.given) and alike and balanced and self.may_be(other)

    @property
    def _before_surname(self) -> str:
        if self.forenames and " " in self.title and self.title.split()[-1].islower():
            return f"{self.forenames}, {self.title}"
        return f"{self.title} {self.forenames}".strip()


def same_forename(one: str, other: str) -> bool:
    """ "J." may be John, "Wm." William and Bob Robert, but Henry is not Henrietta."""
    short, long = sorted((one, other), key=lambda name: len(folded(name)))
    a, b = folded(short), folded(long)
    if a == b or len(a) == 1:
        return a[0] == b[0]
    if short.endswith("."):
        letters = iter(b)
        return a[0] == b[0] and all(letter in letters for letter in a)
    return a in _nicknames().get(b, ()) or b in _nicknames().get(a, ())


def _is_initial(name: str) -> bool:
    return len(name.rstrip(".")) <= 1


@functools.lru_cache(maxsize=1 << 14)
def _family(surname: str) -> str:
    words = folded(surname).split() or [""]
    while len(words) > 1 and words[0] in PARTICLES:
        del words[0]
    return " ".join(words)


@functools.lru_cache(maxsize=1 << 14)
def _given(forenames: str) -> tuple[str, ...]:
    names = _GIVEN.findall(forenames)
    return tuple(n for n in names if n[0].isupper() and folded(n) not in PARTICLES)


@functools.cache
def _nicknames() -> dict[str, set[str]]:
    from nicknames import NickNamer

    return NickNamer().nickname_lookup
