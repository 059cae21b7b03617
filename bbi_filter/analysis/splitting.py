"""Cut text into words and punctuation marks."""

import re
from collections.abc import Container

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, changes, shifted
from bbi_filter.analysis.characters import Characters, shaped

_WORD = "Aa0x"
_ADDRESS = re.compile(r"://\S*[\w/]")
_LONGEST_ABBREVIATION = 8


def split(characters: Characters, abbreviations: Container[str]) -> tuple[Ints, Ints]:
    """The start and end of each word of an English or German text."""
    start, end = _runs(characters)
    first, last = _groups(_bonds(characters, start, end) | _compounds(characters, start, end))
    start, end = start[first], end[last]
    first, last = _groups(_stops(characters, start, end, abbreviations))
    return start[first], end[last]


def compounds(characters: Characters, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The first and last of the tokens that make each word, with `well`, `-`, `known` as one."""
    return _groups(_compounds(characters, start, end))


def _runs(characters: Characters) -> tuple[Ints, Ints]:
    """Runs of letters and digits, of dots and of hyphens; any other sign stands alone."""
    shapes = characters.shapes
    word, printed = shaped(shapes, _WORD), ~shaped(shapes, " ")
    goes_on = (word & shifted(word, -1)) | (shaped(shapes, ".-") & ~changes(shapes))
    return np.flatnonzero(printed & ~goes_on), np.flatnonzero(printed & ~shifted(goes_on, 1)) + 1


def _groups(bonds: Flags) -> tuple[Ints, Ints]:
    """A bond ties a token to the one before it."""
    return np.flatnonzero(~bonds), np.flatnonzero(~shifted(bonds, 1))


def _compounds(characters: Characters, start: Ints, end: Ints) -> Flags:
    """Bonds on both sides of a hyphen, and of the sign in "TCP/IP" and "Navier–Stokes"."""
    shapes = characters.shapes
    lead = shapes[start]
    capitals = shaped(shifted(lead, -1), "A") & shaped(shifted(lead, 1), "A")
    joins: Flags = (shaped(lead, "-") | (shaped(lead, "/") & capitals)) & (end - start == 1)
    joins &= shaped(shapes[start - 1], _WORD) & shaped(shapes[end], _WORD)
    return joins | shifted(joins, -1)


def _bonds(characters: Characters, start: Ints, end: Ints) -> Flags:
    """Signs that belong to a word, as in "R&D", "3.14", "O'Brien", ".NET", "C++" and "'s"."""
    shapes = characters.shapes
    before, sign, after = shapes[start - 1], shapes[start], shapes[end]
    short = end - start == 1
    follows, precedes = short & shaped(before, _WORD), short & shaped(after, _WORD)
    lone_s = short & ((characters.codes[start] | 32) == ord("s")) & shaped(sign, "Aa")
    possessive = shaped(sign, "'") & ~shaped(before, " ") & precedes & shifted(lone_s, 1)
    inner = shaped(sign, "_&@'") & ~possessive
    inner |= shaped(sign, ".") & ~(shaped(before, "ax") & shaped(after, "A"))
    inner |= (shaped(sign, ",:") & shaped(before, "0") | shaped(sign, "/")) & shaped(after, "0")
    inner &= follows & precedes
    opening = shaped(sign, ".@-\\") & shaped(before, " ") & precedes
    closing = shaped(sign, "+#-") & short & shaped(before, "Aa") & ~precedes
    closing |= shaped(sign, "+") & shifted(closing, -1) & shaped(before, "+")
    bonds: Flags = inner | closing | shifted(inner | opening | possessive, -1)
    for address in _ADDRESS.finditer(characters.text):
        first, stop = start.searchsorted(address.span())
        bonds[first:stop] = ~shaped(before[first:stop], " ")
    return bonds


def _stops(characters: Characters, start: Ints, end: Ints, abbreviations: Container[str]) -> Flags:
    """The full stops that end "J.", "U.S." and "Mr."."""
    shapes = characters.shapes
    stop: Flags = shaped(shapes[start], ".") & (end - start == 1) & shaped(shapes[start - 1], "Aa")
    at = np.flatnonzero(stop)
    opening, closing = start[at - 1], end[at]
    stop[at] = (closing - opening == 2) | shaped(shapes[closing - 3], ".")
    brief = closing - opening <= _LONGEST_ABBREVIATION
    spans = zip(opening[brief].tolist(), closing[brief].tolist(), strict=True)
    stop[at[brief]] |= np.array([characters.text[a:b] in abbreviations for a, b in spans], bool)
    return stop
