"""A manuscript's pages, found by matching its words with those of the printed book."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from bbi_filter.formats.aligning.captions import LABEL, Captions
from bbi_filter.formats.aligning.matching import UNMATCHED, Ints, Matcher
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import Manuscript, Passage, Role
from bbi_filter.model.pages import Page, PageMap

# Single letters and short numbers are mostly maths, note numbers and references.
_WORD = re.compile(r"[^\W\d_]{2,}(?:[-‐'’][^\W\d_]+)*|\d{3,}")
_BROKEN = re.compile(r"[^\W\d_]{2}[-‐]")
_NOTE_OPENING = 3
"""How many of a note's first words may share a line with its number."""
_LABEL_WORDS = 2
"""Such as "Chapter Three", which only the printed book has before a title."""
_TEXT, _NOTES, _FLOATING_TABLES, _CAPTIONS = range(4)


class Printed(NamedTuple):
    """A line of the printed book."""

    text: str
    page: Page | None
    number: str = ""
    """The number that it starts with, which may be a note's."""


def align(manuscript: Manuscript, lines: Sequence[Printed]) -> tuple[PageMap, float]:
    """Each place's page, and the share of the manuscript's words that was found."""
    passages = manuscript.passages
    # Notes and captions keep their own order in print, but not their places in the text.
    order = sorted(range(len(passages)), key=lambda number: _stream(passages[number]))
    written = [_WORD.findall(_prose(passages[number])) for number in order]
    printed = _printed_words(lines)
    text, proofs = _numbered([*chain(*written)], [*chain(*printed)])
    line_of, passage_of = _owners(printed), _owners(written)
    pages = [None, *dict.fromkeys(line.page for line in lines if line.page)]
    position = {page: at for at, page in enumerate(pages)}
    page_of = np.array([position[line.page] for line in lines], int)[line_of]
    bounds = dict(zip(order, pairwise(np.cumsum([0, *map(len, written)]).tolist()), strict=True))
    streams = np.array([_stream(passages[number]) for number in order], int)[passage_of]
    flow = streams != _CAPTIONS
    matcher, where = Matcher(text[flow], passage_of[flow], proofs), np.full(len(text), UNMATCHED)
    where[flow] = matcher.placed(page_of)
    captions, near = Captions(proofs, matcher.unanchored), 0
    for start, end in (bounds[n] for n in range(len(passages)) if bounds[n][0] < bounds[n][1]):
        if streams[start] == _CAPTIONS:
            where[start:end] = captions.place(text[start:end].tolist(), near)
        elif streams[start] == _TEXT and where[end - 1] != UNMATCHED:
            near = int(where[end - 1])
    on_page = np.append(page_of, 0)[where]

    found, last, note = PageMap(), dict[int, Page | None](), ""
    for number, passage in enumerate(passages):
        (start, end), stream = bounds[number], _stream(passage)
        if start == end:
            found.turn(Place(number, 0), last.get(stream) or last.get(_TEXT))
            continue
        if Role.NOTE in passage.role:
            opening = [at for at in where[start:end][:_NOTE_OPENING] if at != UNMATCHED]
            numbers = [lines[line_of[at]].number for at in opening]
            goes_on = start and 0 <= where[start] - where[start - 1] <= _NOTE_OPENING
            note = next(filter(None, numbers), note if goes_on else "")
        else:
            note = ""
        for offset, at in _turns(passage, on_page[start:end]):
            last[stream] = page = pages[at]
            found.turn(Place(number, offset), page and page._replace(note=note))
        # A range may end after a listing, whose words are printed before the next passage.
        if passage.before_display and [*streams[end - 1 : end + 1]] == [_TEXT, _TEXT]:
            before = where[end] - 1 - _LABEL_WORDS
            if UNMATCHED < where[end - 1] < before and (page := pages[page_of[before]]):
                found.turn(Place(number, len(passage.text) + 1), page)
    return found, float((where != UNMATCHED).mean()) if len(where) else 1


def _stream(passage: Passage) -> int:
    if Role.NOTE in passage.role:
        return _NOTES
    if Role.CAPTION in passage.role:
        return _FLOATING_TABLES if Role.TABLE in passage.role else _CAPTIONS
    return _CAPTIONS if not passage.role and LABEL.match(passage.text) else _TEXT


def _prose(passage: Passage) -> str:
    """With maths blanked out, since its TeX is not what prints."""
    pieces, done = [], 0
    for run in passage.runs:
        if Role.MATH in run.role:
            pieces += [passage.text[done : run.start], " " * (run.end - run.start)]
            done = run.end
    return "".join([*pieces, passage.text[done:]])


def _turns(passage: Passage, pages: Ints) -> list[tuple[int, int]]:
    """The offsets at which the page of a passage's words changes, each with the new page."""
    turns = [(0, int(pages[0]))]
    if changes := (pages[1:] != pages[:-1]).nonzero()[0].tolist():
        words = list(_WORD.finditer(_prose(passage)))
        turns += [(words[at + 1].start(), int(pages[at + 1])) for at in changes]
    return turns


def _printed_words(lines: Sequence[Printed]) -> list[list[str]]:
    """Each line's words. A hyphenated word counts on the line where it ends, as a mark would."""
    words = [_WORD.findall(line.text) for line in lines]
    for (line, below), (these, following) in zip(pairwise(lines), pairwise(words), strict=True):
        if these and following and not below.number and _BROKEN.fullmatch(line.text[-3:]):
            following[0] = these.pop() + following[0]
    return words


def _owners(groups: list[list[str]]) -> Ints:
    return np.repeat(np.arange(len(groups)), [len(group) for group in groups])


def _numbered(*texts: list[str]) -> list[Ints]:
    """Words that differ only in case, accents, ligatures or hyphens get one number."""
    numbers: dict[str, int] = {}
    known = {
        word: numbers.setdefault(_folded(word), len(numbers))
        for word in dict.fromkeys(chain(*texts))
    }
    return [np.fromiter(map(known.__getitem__, text), np.int64, len(text)) for text in texts]


def _folded(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))
