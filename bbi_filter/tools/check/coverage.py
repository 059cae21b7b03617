"""Where the locators fall: too many under one heading, too few in a chapter, or in apparatus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bbi_filter.composing.locators import MOST_UNDIVIDED
from bbi_filter.config.heading_names import plain_name
from bbi_filter.model.index import Index, Locator, Place
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.model.pagination import PAGE, Pagination
from bbi_filter.tools.check.finding import Fault

_SHORTEST_CHAPTER = 4 * PAGE
# A chapter is thin with under this share of the locators that its length would earn.
_THIN = 0.1
_FEWEST_EXPECTED = 20
_ASIDE = re.compile(
    r"(?i)^(?:appendix|preface|foreword|introduction|conclusion|anhang|vorwort|einleitung)\b"
    r"|\b(?:references|bibliography|questions|exercises)\b"
)


def coverage_faults(
    index: Index, manuscript: Manuscript, covered: set[int], citing: str | None
) -> Iterator[Fault]:
    pagination = Pagination(manuscript)
    for shelf, levels, entry in index.walk():
        name, count = plain_name(levels), _printed_count(entry.locators, pagination)
        # An index of cited authors lists every citation, and has no subheadings.
        if count > MOST_UNDIVIDED and shelf != citing:
            message = f"“{name}” has {count} undivided locators. Add subheadings, or drop some."
            yield entry.locators[0].place, "long-list", name, message
        for locator in entry.locators:
            if not locator.by_author and locator.place.passage not in covered:
                message = f"“{name}” points into front or back matter. Drop that locator."
                yield locator.place, "apparatus", name, message
    locators = [locator for _, _, entry in index.walk() for locator in entry.locators]
    yield from _chapter_faults(locators, manuscript, covered)


def _printed_count(locators: Sequence[Locator], pagination: Pagination) -> int:
    """An author's two marks on one page, or a mark inside a range, print as one locator."""
    if pages := {pagination.page_of(locator.place) for locator in locators} - {None}:
        return len(pages)
    count, page_end = 0, -1
    for locator in sorted(locators):
        start, end = pagination.extent(locator)
        count += start > page_end or not locator.by_author
        page_end = max(page_end, end + PAGE)
    return count


def _chapter_faults(
    locators: Sequence[Locator], manuscript: Manuscript, covered: set[int]
) -> Iterator[Fault]:
    chapters = manuscript.chapters()
    chapter_of = [chapters[passage.section] for passage in manuscript.passages]
    length: Counter[int] = Counter()
    opening: dict[int, int] = {}
    for number in sorted(covered):
        opening.setdefault(chapter_of[number], number)
        if not manuscript.passages[number].role & Role.EXERCISE:
            length[chapter_of[number]] += manuscript.passages[number].text.count(" ") + 1
    count = Counter(chapter_of[locator.place.passage] for locator in locators)
    numbered = any(manuscript.sections[chapter].number.isdigit() for chapter in length)
    density = len(locators) / max(length.total(), 1)
    for chapter, size in length.items():
        section, place = manuscript.sections[chapter], Place(opening[chapter], 0)
        # Among numbered chapters, one with a letter or no number is an appendix or the like.
        aside = (numbered and not section.number.isdigit()) or _ASIDE.search(section.title)
        if not section.level or aside or size < _SHORTEST_CHAPTER:
            continue
        title, expected = section.title, round(size * density)
        if not count[chapter]:
            message = f"no entry points into “{title}”. Index it, or list it under leave-out."
            yield place, "empty-chapter", title, message
        elif expected >= _FEWEST_EXPECTED and count[chapter] < _THIN * expected:
            message = (
                f"“{title}” has {count[chapter]} of the {expected} locators due "
                "at the book's rate. Index it as deeply as the rest."
            )
            yield place, "thin-chapter", title, message
