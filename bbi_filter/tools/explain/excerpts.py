"""The sentence round a place in the book."""

from typing import NamedTuple

from bbi_filter.composing.decisions.quotes import sentence
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript


class Excerpt(NamedTuple):
    before: str
    term: str
    after: str


def excerpt(manuscript: Manuscript, place: Place, length: int) -> Excerpt:
    text = manuscript.passages[place.passage].text
    start, end = max(place.offset - length, 0), place.offset
    low, high = sentence(text, start, end)
    before = "…" * (low > 0 and text[low - 2].isalnum()) + text[low:start]
    after = text[end:high].rstrip() + "…" * (text[high : high + 1] == " ")
    return Excerpt(*(part.replace(OPAQUE, "[…]") for part in (before, text[start:end], after)))
