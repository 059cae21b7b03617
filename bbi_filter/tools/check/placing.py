"""What has no page, in a book whose pages are known."""

from collections.abc import Iterator, Set
from textwrap import shorten

from bbi_filter.config.heading_names import plain_name
from bbi_filter.model.index import Index, Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript
from bbi_filter.tools.check.finding import Fault

_QUOTED = 60
_CAUSE = "It is cut, rewritten or on an unnumbered page"


def unplaced_text(manuscript: Manuscript, covered: Set[int]) -> Iterator[Fault]:
    """One fault for each stretch. `covered` are the passages that the index is about."""
    if not (found := manuscript.pages):
        return
    ends = [*found.starts[1:], Place(len(manuscript.passages), 0)]
    for start, end, page in zip(found.starts, ends, found.pages, strict=False):
        numbers = () if page else range(start.passage, end.passage + bool(end.offset))
        texts = {
            Place(number, offset): manuscript.passages[number].text[offset:stop]
            for number in numbers
            if number in covered
            for offset in [start.offset if number == start.passage else 0]
            for stop in [end.offset if number == end.passage else None]
        }
        if any(map(str.isalpha, text := " ".join(texts.values()).replace(OPAQUE, ""))):
            quoted = shorten(text[: 2 * _QUOTED], _QUOTED, placeholder="…")
            message = f"found no page for “{quoted}” ({len(text.split())} words). {_CAUSE}."
            yield min(texts), "unplaced", quoted, message


def unplaced_locators(index: Index, manuscript: Manuscript) -> Iterator[Fault]:
    for _, levels, entry in index.walk() if manuscript.pages else ():
        for locator in entry.locators:
            for place in filter(
                manuscript.lacks_page, filter(None, (locator.place, locator.until))
            ):
                name, lost = plain_name(levels), "end of a range" if locator.until else "locator"
                message = f"one {lost} of “{name}” has no page, and is left out. Add it by hand."
                yield place, "unplaced", name, message
