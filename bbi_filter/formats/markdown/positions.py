"""Where a passage's words stand in its Markdown source, which pandoc does not tell.

Markup is nearly all punctuation, so the letters of a run appear in the same order among the
letters of the source. The match is a guess: the marker has pandoc confirm each place that it uses.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.formats.markdown.dialects import (
    CODE_SPAN,
    INLINE_CHUNK,
    SHORTCODE,
    index_command,
    prose_stretches,
)
from bbi_filter.formats.sources.splicing import spliced
from bbi_filter.model.manuscript import OPAQUE, Passage, Role

_OTHER_SIGN = re.compile(r"[^\x00-\x7f](?<!\w)")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_NOT_PROSE = re.compile(
    r"(?=[`<{(\[&\\]|(?m:^))(?:"  # for speed: how each of the alternatives starts
    rf"(?P<code>{CODE_SPAN})"
    r"|\A\ufeff?---[ \t\r]*\n(?s:.*?)\n(?:---|\.\.\.)"
    r"|(?s:<!--.*?(?:-->|\Z))"
    rf"|{SHORTCODE}"
    r"|(?m:^[ \t>]*:::.*|^ {0,3}\[[^\]^\n]{1,200}\]:.*)"
    r"|</?[a-zA-Z][\w-]*(?:\s+[\w:-]+(?:=(?:\"[^\"]{0,2000}\"|'[^']{0,2000}'|[^\s<>]+))?)*\s*/?>"
    r"|(?<=\])(?:\((?:[^()\n]|\([^()\n]*\)){0,2000}\)|\{(?:[.#]|\w+=)[^{}\n]{0,2000}\})"
    r"|\{[.#][a-zA-Z][^{}\n]{0,2000}\}|\[\^[^\]\s]{1,200}\]|&#?\w+;|\\@ref\([^()\n]{0,200}\)"
    r"|<\w+://[^\s<>]*>|\[(?=[^\[\]]{0,300}(?<![\w\\])@\w)[^\[\]]{0,500}\](?![(\[{])"
    r"|(?P<mark>\\index[\[{]))"
)
_ANCHOR = 24
"""A run of this many letters seldom occurs twice by chance, so it is located first."""
_OUT_OF_ORDER = 3
"""The search turn of cells and captions, which the source may hold in another order."""
_CITATION = 40
_NEAR = 3000
_MOST_FAR_SEARCHES = 2000


def _blanked(text: str) -> str:
    """The text at its own length, with spaces for most of what is surely not prose."""
    return spliced(text, ((start, end, " " * (end - start)) for start, end in _not_prose(text)))


def _not_prose(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    for first, last in prose_stretches(text):
        yield at, first
        at = first
        while found := _NOT_PROSE.search(text, at, last):
            start, at = found.span()
            if found["mark"] and (command := index_command(text, start)):
                at = min(command.end, last)
            if not found["code"] or INLINE_CHUNK.match(found[0]):
                yield start, at
        at = last


class _Piece(NamedTuple):
    """A run that has letters."""

    key: tuple[int, int]
    letters: str
    stretch: tuple[int, int]
    """The same for runs that no citation, image or the like comes between."""
    turn: int
    """The turn in which it is looked for, if its whole stretch is not found."""


def _letter_offsets(text: str) -> Ints:
    """Where each of the text's letters and digits stands."""
    characters = np.frombuffer(text.encode("utf-32-le"), "<U1")
    return np.flatnonzero(np.strings.isalnum(characters))


class Positions:
    """The passages of one file, by their numbers in the manuscript, set against its text."""

    def __init__(self, text: str, passages: Sequence[tuple[int, Passage]]) -> None:
        self.prose = _blanked(text)
        self._letters = _letters(self.prose)
        self._offsets = _letter_offsets(self.prose).astype(np.int32)
        self._passages: dict[int, Ints] = {}
        self._line_ends = [found.start() for found in re.finditer("\n", text)]
        self._far_searches = 0
        self._starts: dict[tuple[int, int], int] = {}
        """For a passage's and a run's number, the number of the run's first letter."""
        self._align([row for row in passages if Role.NOTE not in row[1].role])
        self._align_notes(passages)

    def line(self, number: int, passage: Passage) -> int:
        """The line of a passage's first letter that was found, or 0."""
        first = self._first_letter(number, passage)
        return 0 if first is None else self.line_at(self._offsets.item(first))

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def after_letter(self, number: int, passage: Passage, run: int, offset: int) -> int | None:
        """The source offset that follows a run's last letter before `offset`."""
        start = self._starts.get((number, run))
        if number not in self._passages:
            self._passages[number] = _letter_offsets(passage.text)
        first, last = self._passages[number].searchsorted((passage.runs[run].start, offset))
        count = int(last - first)
        if start is None or not count:
            return None
        return self._offsets.item(start + count - 1) + 1

    def _first_letter(self, number: int, passage: Passage) -> int | None:
        starts = (self._starts.get((number, run)) for run in range(len(passage.runs)))
        return next((start for start in starts if start is not None), None)

    def _align(self, passages: Sequence[tuple[int, Passage]], start: int = 0) -> int:
        """Find long stretches first, and then each other run between its found neighbours."""
        pieces = [piece for number, passage in passages for piece in _pieces(number, passage)]
        stretches = [list(group) for _, group in groupby(pieces, lambda piece: piece.stretch)]
        joined = (("".join(piece.letters for piece in each), each) for each in stretches)
        anchors = [
            (letters, stretch)
            for letters, stretch in joined
            if len(letters) >= _ANCHOR and stretch[0].turn < _OUT_OF_ORDER
        ]
        at = start
        for position, (letters, stretch) in enumerate(anchors):
            following = [letters for letters, _ in anchors[position + 1 : position + 3]]
            if (found := self._find(letters, at, following)) >= 0:
                at = found
                for piece in stretch:
                    self._starts[piece.key], at = at, at + len(piece.letters)
        for turn in sorted({piece.turn for piece in pieces if piece.key not in self._starts}):
            at = self._fill_in(pieces, turn, start)
        return at

    def _fill_in(self, pieces: Sequence[_Piece], turn: int, at: int) -> int:
        limits, limit = [], len(self._letters)
        for piece in reversed(pieces):
            limits.append(limit := self._starts.get(piece.key, limit))
        for piece, limit in zip(pieces, reversed(limits), strict=True):
            if piece.turn == turn and piece.key not in self._starts:
                reach = len(piece.letters) + (_NEAR if turn else 10 * _NEAR)
                if (found := self._letters.find(piece.letters, at, min(limit, at + reach))) >= 0:
                    self._starts[piece.key] = found
            if piece.key in self._starts:
                at = self._starts[piece.key] + len(piece.letters)
        return at

    def _find(self, letters: str, at: int, following: Sequence[str] = ()) -> int:
        found = self._letters.find(letters, at, at + len(letters) + _NEAR)
        if found < 0 and self._far_searches < _MOST_FAR_SEARCHES:
            self._far_searches += 1
            found = self._letters.find(letters, at)
        if found > at and any(self._letters.find(later, at, found) >= 0 for later in following):
            # Past the runs that should follow, a match is a repeat, unless they follow it too.
            end = found + len(letters) + len(following[0]) + _NEAR
            return found if self._letters.find(following[0], found, end) >= 0 else -1
        return found

    def _align_notes(self, passages: Sequence[tuple[int, Passage]]) -> None:
        """A note stands after the one before, or in or after its paragraph, or anywhere."""
        paragraph = last_note = 0
        for number, passage in passages:
            if Role.NOTE not in passage.role:
                paragraph = self._first_letter(number, passage) or paragraph
            elif passage.runs:
                longest = max(passage.runs, key=lambda run: run.end - run.start)
                letters = _letters(passage.text[longest.start : longest.end])
                before = passage.text[: longest.start]
                lead = len(_letters(before)) + _CITATION * before.count(OPAQUE)
                for at in dict.fromkeys((max(last_note, paragraph), paragraph, 0)):
                    if (found := self._find(letters, at)) >= 0:
                        last_note = self._align([(number, passage)], max(found - lead, 0))
                        break


def _pieces(number: int, passage: Passage) -> Iterator[_Piece]:
    stretch = done = 0
    for position, run in enumerate(passage.runs):
        stretch += OPAQUE in passage.text[done : run.start]
        done = run.end
        if letters := _letters(passage.text[run.start : run.end]):
            yield _Piece((number, position), letters, (number, stretch), _turn(passage, letters))


def _turn(passage: Passage, letters: str) -> int:
    if Role.TABLE in passage.role or Role.CAPTION in passage.role:
        return _OUT_OF_ORDER + (Role.CAPTION in passage.role)
    return (len(letters) < _ANCHOR) + (len(letters) < _ANCHOR // 3)


def _letters(text: str) -> str:
    # The whole book passes through here twice, and `translate` is far faster than `re`.
    rest = text.encode().translate(None, _ASCII_SIGNS).decode()
    for sign in () if rest.isascii() else set(_OTHER_SIGN.findall(rest)):
        rest = rest.replace(sign, "")
    return rest
