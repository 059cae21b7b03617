"""The book's own text for the review page: its sections, a search, and what is indexed where."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from bbi_filter.composing.decisions.searching import Search
from bbi_filter.config.heading_names import plain_name
from bbi_filter.model.index import Index, Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript, Role
from bbi_filter.tools.explain.mentions import excerpt
from bbi_filter.tools.review.rows import Data

MOST_HITS = 300


def contents(manuscript: Manuscript) -> Iterator[Data]:
    """The sections that have text of their own."""
    for number in dict.fromkeys(passage.section for passage in manuscript.passages):
        title = manuscript.sections[number].title or manuscript.title or "…"
        yield {"section": number, "title": title, "depth": len(manuscript.ancestry(number)[1:])}


def hits(manuscript: Manuscript, search: Search, query: str) -> Iterator[Data]:
    for passage, start, end, _ in islice(search.find(query), MOST_HITS):
        number = manuscript.passages[passage].section
        yield {
            "section": number,
            "title": manuscript.sections[number].title,
            "place": (passage, end),
            "length": end - start,
            "excerpt": excerpt(manuscript, Place(passage, end), end - start),
        }


def paragraphs(manuscript: Manuscript, index: Index, section: int) -> Iterator[Data]:
    """The page counts characters to name a selection, so the text keeps its length."""
    headings = defaultdict(list)
    for _, levels, entry in index.walk():
        for locator in entry.locators:
            headings[locator.place.passage].append(plain_name(levels))
    for number, passage in enumerate(manuscript.passages):
        if passage.section == section:
            yield {
                "number": number,
                "text": passage.text.replace(OPAQUE, "…"),
                "isTitle": Role.TITLE in passage.role,
                "headings": headings[number],
            }
