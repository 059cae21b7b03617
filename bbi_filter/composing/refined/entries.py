"""One main heading's lines as an entry that keeps to the settings and passes the linter."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from bbi_filter.composing.draft import Draft
from bbi_filter.composing.locators import MOST_UNDIVIDED
from bbi_filter.composing.refined.lines import Posting, Spellings
from bbi_filter.model.index import Entry, Heading, Locator
from bbi_filter.model.pagination import PAGE, Pagination

_FEWEST_DIVIDED = 2
_FEWEST_WITH_BOLD = 3


def locators_of(entry: Entry) -> list[Locator]:
    return [locator for _, part in entry.walk() for locator in part.locators]


class EntryMaker:
    def __init__(self, draft: Draft, pagination: Pagination) -> None:
        self._settings, self._rules, self._pagination = draft.settings, draft.rules, pagination
        # Lines hold plain text, and the draft knows which of it is code or maths.
        self._drafted = {entry.heading.text: entry.heading for *_, entry in draft.index.walk()}

    def entry(self, heading: Heading, lines: list[Posting]) -> Entry:
        divided = self._settings.subheadings and len(lines) >= _FEWEST_DIVIDED
        spelled = Spellings(self._rules)
        main = spelled(heading.text)
        groups: dict[str, list[Posting]] = defaultdict(list)
        for line in self._emboldened(lines):
            subheading = self._without_article(line.subheading) if divided else ""
            groups[spelled(subheading or main)].append(line)
        own = self._apart(groups.pop(main, []))
        below = [
            Entry(self._drafted.get(text) or Heading.of(text), self._apart(group))
            for text, group in groups.items()
        ]
        return Entry(heading, own, below)

    def extend(self, entry: Entry, lines: list[Posting]) -> None:
        """An entry of the author's gets the discussions that it lacks, up to a short list."""
        own = locators_of(entry)
        new = (line for line in lines if not self._near(line.locator, own))
        entry.locators += self._apart(new, max(MOST_UNDIVIDED - len(entry.locators), 0))

    def _without_article(self, text: str) -> str:
        first, _, rest = text.partition(" ")
        return rest if first in self._rules.articles - self._rules.links else text

    def _emboldened(self, lines: list[Posting]) -> list[Posting]:
        """A bold locator says something only if it is the one main discussion among several."""
        weightiest = [line for line in lines if line.weight > 2]
        bold = self._settings.bold and len(lines) >= _FEWEST_WITH_BOLD and len(weightiest) == 1
        return [
            line._replace(locator=replace(line.locator, principal=bold and line.weight > 2))
            for line in lines
        ]

    def _apart(self, lines: Iterable[Posting], most: int = MOST_UNDIVIDED) -> list[Locator]:
        """The weightiest locators, of which no two overlap or are likely to share a page."""
        kept: list[Locator] = []
        for _, locator, _ in sorted(lines, key=lambda line: (-line.weight, line.locator)):
            start, end = self._pagination.extent(locator)
            if end - start <= PAGE or not self._settings.ranges:
                locator = replace(locator, until=None)
            if len(kept) < most and not self._near(locator, kept):
                kept.append(locator)
        return sorted(kept)

    def _near(self, locator: Locator, others: list[Locator]) -> bool:
        return any(self._pagination.gap(locator, other) <= PAGE // 2 for other in others)
