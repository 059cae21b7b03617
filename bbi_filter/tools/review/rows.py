"""The index as the review page lists it. Only entries that a change touched are laid out again."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import Any

from bbi_filter.config.heading_names import format_name
from bbi_filter.model.index import Entry, Index, Piece, Style
from bbi_filter.rendering.locators import Locate, SectionLocators
from bbi_filter.rendering.printed import PrintedEntry, lay_out, title_of
from bbi_filter.rendering.spelling import readable_math
from bbi_filter.rendering.words import words_for
from bbi_filter.tools.review.paging import Paging
from bbi_filter.tools.review.session import Session

Data = dict[str, Any]


class Rows:
    def __init__(self, session: Session, paging: Paging) -> None:
        self._session, self._paging = session, paging
        self._laid_out: dict[Hashable, tuple[str, Data]] = {}
        """A main entry's letter group and row, by all that they depend on."""
        self._ranking: object = None

    def indexes(self) -> Iterator[Data]:
        session = self._session
        index, settings = session.decided.index, session.decided.settings
        # The book is ranked anew whenever it or a setting other than the size changes.
        same = self._ranking is session.decider.draft.ranking is not None
        known = self._laid_out if same else {}
        self._laid_out, self._ranking = {}, session.decider.draft.ranking
        for name in sorted(index.entries, key=bool):
            entries = {(name, e.letter, self._fingerprint(e)): e for e in index.entries[name]}
            new = [key for key in entries if key not in known]
            known.update(zip(new, self._lay_out(name, [entries[key] for key in new]), strict=True))
            self._laid_out |= {key: known[key] for key in entries}
            rows = groupby((known[key] for key in entries), key=lambda pair: pair[0])
            yield {
                "title": title_of(name, words_for(index.language), settings),
                "groups": [
                    {"letter": letter, "entries": [row for _, row in group]}
                    for letter, group in rows
                ],
            }

    def _fingerprint(self, entry: Entry) -> Hashable:
        decided = self._session.decided
        node = decided.nodes[entry]
        return (
            node.name[-1].pieces,
            entry.heading.pieces,
            node in decided.decided_on,
            *[(locator.place, locator.until, locator.principal) for locator in entry.locators],
            *[reference.target for reference in entry.see + entry.see_also],
            *map(self._fingerprint, entry.subentries),
        )

    def _lay_out(self, name: str, entries: list[Entry]) -> list[tuple[str, Data]]:
        session = self._session
        language, settings = session.decided.index.language, session.decided.settings
        words, run_in = words_for(language), settings.layout == "run-in"
        # With a link for each, a second locator in one section shows, as it does in HTML.
        locate: Locate = SectionLocators(session.manuscript, words, run_in, lambda _: "#")
        locate = self._paging.locate(session, locate)
        printed = [
            (group.letter, entry)
            for index in lay_out(Index({name: entries}, language), settings, locate)
            for group in index.groups
            for entry in group.entries
        ]
        pairs = zip(printed, entries, strict=True)
        return [(letter, self._row(shown, entry)) for (letter, shown), entry in pairs]

    def _row(self, printed: PrintedEntry, entry: Entry) -> Data:
        decided = self._session.decided
        node = decided.nodes[entry]
        row = {
            "name": format_name(node.name),
            "now": format_name(node.levels),
            "spelling": format_name((node.heading,)),
            "heading": readable(printed.heading),
            "own": any(locator.by_author for locator in entry.locators),
            "kept": node in decided.decided_on,
            "runIn": printed.run_in,
            "locators": [(x.before, readable(x.label), x.principal) for x in printed.locators],
            "references": [
                (reference.word, [readable(target.text) for target in reference.targets])
                for reference in printed.references
            ],
            "targets": [format_name(one.target) for one in entry.see_also if not one.by_author],
            "subentries": list(map(self._row, printed.subentries, entry.subentries)),
        }
        return {key: value for key, value in row.items() if value}


def readable(pieces: Iterable[Piece]) -> list[Piece]:
    return [Piece(readable_math(p.text), p.style) if p.style is Style.MATH else p for p in pieces]
