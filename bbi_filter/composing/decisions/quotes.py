"""Name a spot in the book by the words round it, and find it again after the book has changed."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from bbi_filter.config.section_names import nearest_place
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript

IDEOGRAPHS = "\u3040-\u9fff"
_WORD = re.compile(rf"[{IDEOGRAPHS}]|[^\W_{IDEOGRAPHS}]+")
# An initial or an abbreviation such as "Dr." ends no sentence.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.!?。][\"'”’)\ufffc]* +(?=[^a-z])")
_REACH = 220
_CONTEXTS = (4, 8, 16)
_MOST_MATCHES = 50
# A reworded quotation is still known by this share of its words, if it is not too short.
_SURVIVING = 0.75
_SHORTEST_REWORDED = 6


class Stretch(NamedTuple):
    passage: int
    start: int
    end: int
    moved: Place | None = None
    """Where a mark for it stands, which for a caption or a title is in another passage."""


class Quotes:
    """Case, punctuation and spacing do not count, so proofreading rarely breaks a quotation."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript, self._passages = manuscript, manuscript.passages
        self._found: dict[str, list[Stretch]] = {}
        self._spans: dict[int, list[tuple[int, int]]] = {}

    def quote(self, place: Place, length: int) -> str:
        """The term that ends at `place`, with enough words round it to occur once."""
        text, spans = self._passages[place.passage].text, self._word_spans(place.passage)
        if not spans:
            return text
        last = max(bisect_left(spans, (place.offset, 0)) - 1, 0)
        first = min(bisect_left(spans, (place.offset - length, 0)), last)
        opening, closing = sentence(text, spans[first][0], spans[last][1])
        own = bisect_left(spans, (opening, 0)), bisect_left(spans, (closing, 0)) - 1
        # Sentences get moved about, so a quotation stays within its own if it can.
        for context, (low, high) in [*((n, own) for n in _CONTEXTS), (64, (0, len(spans) - 1))]:
            start = max(min(first - context, high - 2 * context), low)
            end = min(max(last + context, start + 2 * context), high)
            quote = text[spans[start][0] : spans[end][1]].replace(OPAQUE, "…")
            if len(self.find(quote)) == 1:
                break
        return quote

    def quote_up_to(self, place: Place, length: int) -> str:
        """One that ends at `place` if it can, since the mark goes at a quotation's end."""
        text, spans = self._passages[place.passage].text, self._word_spans(place.passage)
        first = bisect_left(spans, (place.offset - length, 0))
        for context in _CONTEXTS if spans else ():
            quote = text[spans[max(first - context, 0)][0] : place.offset].replace(OPAQUE, "…")
            if [found.passage for found in self.find(quote)] == [place.passage]:
                return quote
        return self.quote(place, length)

    def find(self, quote: str) -> list[Stretch]:
        if quote not in self._found:
            self._found[quote] = list(islice(self._matches(_words(quote)), _MOST_MATCHES))
        return self._found[quote]

    def find_in(self, passage: int, quote: str) -> Stretch | None:
        """Its first occurrence in one passage."""
        text, spans, wanted = self._passages[passage].text, self._word_spans(passage), _words(quote)
        line = f" {' '.join(text[start:end] for start, end in spans).casefold()} "
        if not wanted or (at := line.find(f" {' '.join(wanted)} ")) < 0:
            return None
        first = line.count(" ", 0, at)
        return Stretch(passage, spans[first][0], spans[first + len(wanted) - 1][1])

    def find_reworded(self, quote: str, near: Iterable[Place]) -> list[Stretch]:
        """The one stretch round these places that keeps most of the quotation's words in order."""
        wanted = _words(quote)
        if len(wanted) < _SHORTEST_REWORDED:
            return []
        kept: dict[int, tuple[int, Stretch]] = {}
        for passage, offset in near:
            text, spans = self._passages[passage].text, self._word_spans(passage)
            middle = bisect_left(spans, (offset, 0))
            window = spans[max(middle - len(wanted), 0) : middle + len(wanted)]
            words = [text[start:end].casefold() for start, end in window]
            if sum(word in words for word in wanted) < _SURVIVING * len(wanted):
                continue
            *blocks, _ = SequenceMatcher(None, wanted, words, autojunk=False).get_matching_blocks()
            start, end = window[blocks[0].b][0], window[blocks[-1].b + blocks[-1].size - 1][1]
            match = sum(block.size for block in blocks), self._stretch(passage, start, end)
            if match[0] >= _SURVIVING * len(wanted):
                kept[passage] = max(match, kept.get(passage, match), key=lambda one: one[0])
        return [stretch for _, stretch in kept.values()] if len(kept) == 1 else []

    def _matches(self, words: list[str]) -> Iterator[Stretch]:
        (book, starts), needle, at = self._book, f" {' '.join(words)} ", -1
        while words and (at := book.find(needle, at + 1)) >= 0:
            passage = bisect_right(starts, at) - 1
            first, spans = book.count(" ", starts[passage], at), self._word_spans(passage)
            yield self._stretch(passage, spans[first][0], spans[first + len(words) - 1][1])

    def _stretch(self, passage: int, start: int, end: int) -> Stretch:
        return Stretch(passage, start, end, nearest_place(self._manuscript, Place(passage, end)))

    def _word_spans(self, passage: int) -> list[tuple[int, int]]:
        if passage not in self._spans:
            self._spans[passage] = [w.span() for w in _WORD.finditer(self._passages[passage].text)]
        return self._spans[passage]

    @cached_property
    def _book(self) -> tuple[str, list[int]]:
        """Every passage's words on a line, and where each line starts."""
        lines = [f" {' '.join(_WORD.findall(p.text)).casefold()} \n" for p in self._passages]
        return "".join(lines), [0, *accumulate(map(len, lines))]


def sentence(text: str, start: int, end: int) -> tuple[int, int]:
    """Where the sentence round these characters starts and ends. A long one is cut at a space."""
    low, high = max(start - _REACH, 0), min(end + _REACH, len(text))
    if stops := list(_SENTENCE_END.finditer(text, low, start + 1)):
        low = stops[-1].end()
    elif low:
        low = max(text.find(" ", low, start) + 1, low)
    if stop := _SENTENCE_END.search(text, end, high):
        high = stop.end()
    elif high < len(text) and " " in text[end:high]:
        high = text.rfind(" ", end, high)
    return low, high


def _words(quote: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(unicodedata.normalize("NFC", quote))]
