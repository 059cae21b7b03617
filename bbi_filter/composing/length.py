"""Find how many headings fill a length that is given in lines or pages."""

import logging
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import Draft
from bbi_filter.config.indexes import LENGTH
from bbi_filter.config.settings import Settings
from bbi_filter.model.index import SUBJECTS, Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.model.pages import Page, PageMap
from bbi_filter.model.pagination import PAGE, Pagination
from bbi_filter.rendering.pages import Pages
from bbi_filter.rendering.printed import PrintedLine, printed_indexes
from bbi_filter.rendering.spelling import as_text

log = logging.getLogger(__name__)

_CLOSE_ENOUGH = 0.985
_USUAL_LINES_PER_HEADING = 2
_GUESSES = 5
"""After so many guesses by proportion the search halves its range, which is sure to end."""
# In characters, as LaTeX's classes indent an index.
_INDENTS, _TURNOVER = (0, 4, 6), 8
_LINES_PER_LETTER = 2
_TITLE_SHARE = 0.3
"""Of an index's first page."""


@dataclass
class _Search:
    """For the most headings that take no more than `limit` lines."""

    limit: int
    size: int
    too_many: int
    fitting: int = 0
    tries: int = 0

    def learn(self, lines: int) -> None:
        """`lines` are what `size` took. It stays as it is once the search has ended."""
        self.tries += 1
        if lines > self.limit:
            self.too_many, self.fitting = self.size, max(min(self.fitting, self.size - 1), 0)
        elif lines >= _CLOSE_ENOUGH * self.limit:
            return
        else:
            self.fitting = self.size
        guess = self.size * self.limit // max(lines, 1)
        if self.tries > _GUESSES:
            guess = (self.fitting + self.too_many) // 2
        self.size = max(min(max(guess, self.fitting + 1), self.too_many - 1), self.fitting)


def fitted(draft_of: Callable[[dict[str, int]], Draft], settings: Settings) -> Draft:
    """The draft that comes closest to each index's length, the author's decisions included."""
    lengths, searches = settings.lengths, {}
    for name, length in lengths.items():
        limit = _as_lines(length, settings)[0]
        searches[name] = _Search(limit, limit // _USUAL_LINES_PER_HEADING, limit + 1)
    # Frozen headings do not answer to the size, so the search would stray and move their locators.
    deciding = replace(settings, freeze=False)
    while True:
        sizes = {name: search.size for name, search in searches.items()}
        draft = draft_of(sizes)
        index = Decider(draft).decide(deciding).index if settings.overrule_draft else draft.index
        taken: Counter[str] = Counter()
        for name, lines in printed_lines(index, draft.manuscript, settings).items():
            spec = settings.index_specs.get(name)
            owner = name if spec and (spec.size or "authors" in spec.kinds) else SUBJECTS
            if owner in lengths:
                taken[owner] += lines + _as_lines(lengths[owner], settings)[1]
        for name, search in searches.items():
            search.learn(taken[name])
        if all(search.size == sizes[name] for name, search in searches.items()):
            break
    for name, search in searches.items():
        if (over := taken[name] - search.limit) > 0:
            log.warning(
                "bbi: your own marks and decisions take %d lines more than the size of %s. "
                "Take some out, or raise the size.",
                over,
                lengths[name],
            )
    return draft


def printed_lines(index: Index, manuscript: Manuscript, settings: Settings) -> dict[str, int]:
    """How many lines of a column each index takes, with its letters and the space above them."""
    pages = Pages(manuscript.pages or _estimated_pages(index, manuscript))
    return {
        printed.name: sum(
            _LINES_PER_LETTER + sum(_height(line, settings.line_length) for line in group.lines)
            for group in printed.groups
        )
        for printed in printed_indexes(index, manuscript, settings, pages=pages)
    }


def _as_lines(length: str, settings: Settings) -> tuple[int, int]:
    """The lines that a length allows, and how many of them each title takes."""
    found = LENGTH.fullmatch(length)
    assert found
    if found[2].lower() == "line":
        return int(found[1]), 0
    return int(found[1]) * settings.page_lines, round(_TITLE_SHARE * settings.page_lines)


def _estimated_pages(index: Index, manuscript: Manuscript) -> PageMap:
    position, pages = Pagination(manuscript).position, PageMap()
    ends = ((x.place, x.until or x.place) for _, _, entry in index.walk() for x in entry.locators)
    for place in sorted({place for pair in ends for place in pair}):
        pages.turn(place, Page(str(position(place) // PAGE + 1)))
    return pages


def _height(line: PrintedLine, width: int) -> int:
    text = "".join(
        as_text(part.text) + "".join(each.before + as_text(each.label) for each in part.locators)
        for part in line.parts
    )
    first = " " * _INDENTS[min(line.depth, len(_INDENTS) - 1)]
    return len(textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * _TURNOVER))
