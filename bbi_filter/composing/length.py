"""Find how many headings fill a length that is given in lines or pages."""

import logging
import textwrap
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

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
_LINES_PER_STEP = 150
_DRAFTS_KEPT = 8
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
        # A round guess outlasts most decisions, which then bring no other entry in or out.
        if (rounded := guess - guess % (self.limit // _LINES_PER_STEP + 1)) > self.fitting:
            guess = rounded
        if self.tries > _GUESSES:
            guess = (self.fitting + self.too_many) // 2
        self.size = max(min(max(guess, self.fitting + 1), self.too_many - 1), self.fitting)


class Fitter:
    """It keeps its latest drafts, since review fits the length again after every decision."""

    def __init__(self, draft_of: Callable[[dict[str, int]], Draft]) -> None:
        self._decider = lru_cache(_DRAFTS_KEPT)(lambda *sizes: Decider(draft_of(dict(sizes))))

    def fitted(self, settings: Settings) -> Decider:
        """For the draft that comes closest to each length, the author's decisions included."""
        lengths, searches = settings.lengths, {}
        if not lengths:
            return self._decider()
        for name, length in lengths.items():
            limit = _as_lines(length, settings)[0]
            searches[name] = _Search(limit, limit // _USUAL_LINES_PER_HEADING, limit + 1)
        while True:
            sizes = {name: search.size for name, search in searches.items()}
            taken = _taken(decider := self._decider(*sizes.items()), settings)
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
        return decider


def _taken(decider: Decider, settings: Settings) -> Counter[str]:
    """The lines that count against each length."""
    draft, lengths = decider.draft, settings.lengths
    # Frozen headings do not answer to the size, so the search would stray and move their locators.
    deciding = replace(settings, freeze=False)
    index = decider.decide(deciding).index if settings.overrule_draft else draft.index
    taken: Counter[str] = Counter()
    for name, lines in printed_lines(index, draft.manuscript, settings).items():
        spec = settings.index_specs.get(name)
        owner = name if spec and (spec.size or "authors" in spec.kinds) else SUBJECTS
        if owner in lengths:
            taken[owner] += lines + _as_lines(lengths[owner], settings)[1]
    return taken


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
    if 0 < len(text) <= width - len(first):  # Most lines fit, and wrapping is slow.
        return 1
    return len(textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * _TURNOVER))
