"""A language model's claims, found again in the book and gathered under their headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bbi_filter.analysis.keys import heading_key, told_apart
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.composing.decisions.quotes import Quotes, Stretch
from bbi_filter.config.refined import Claim, ClaimKind, Move, Refined, Row, See, passage_keys
from bbi_filter.config.section_names import nearest_place
from bbi_filter.model.index import Heading, Locator, Place, Style
from bbi_filter.model.manuscript import Manuscript, Role

_REST_OF_WORD = re.compile(r"(?:['’-]\w+)*")


class Posting(NamedTuple):
    subheading: str
    locator: Locator
    weight: int


@dataclass
class Subject:
    """All that is said under one main heading."""

    kind: ClaimKind = "subject"
    lines: list[Posting] = field(default_factory=list)
    rating: int = 1
    """The best that any part gave it."""
    dropped: bool = False
    former: set[str] = field(default_factory=set)
    """The headings that were merged into it, and its own before any renaming."""


def unglossed(heading: str) -> str:
    """Without forenames, an inverted part or a gloss."""
    return re.split(r", | \(", heading)[0]


class Spellings:
    """The first spelling that it meets stands for all that are the same heading."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known: dict[str, list[str]] = defaultdict(list)

    def __call__(self, text: str) -> str:
        known = self._known[heading_key(text, self._rules)]
        for other in known:
            if not told_apart(Heading.of(text), Heading.of(other)):
                return other
        known.append(text)
        return text


class Findings:
    """What the stored answers say of the book as it is now."""

    def __init__(self, refined: Refined, manuscript: Manuscript, rules: Rules) -> None:
        self._manuscript, self._rules, self._quotes = manuscript, rules, Quotes(manuscript)
        keys = passage_keys(passage.text for passage in manuscript.passages)
        self._numbers = {key: number for number, key in enumerate(keys)}
        parts = refined.trusted("passages")
        latest = {key: part for part in parts for key in part.keys.split() if key in self._numbers}
        self.covered = {self._numbers[key] for key in latest}
        self._claims = [
            row
            for part in parts
            for row in part.rows
            if isinstance(row, Claim) and latest.get(row.passage) is part
        ]
        self._claims.sort(key=lambda claim: self._numbers[claim.passage])
        self._edits: list[Row] = [row for one in refined.trusted("headings") for row in one.rows]
        rows = (*self._edits, *(row for part in parts for row in part.rows))
        self.references = [row for row in rows if isinstance(row, See)]

    def subjects(self) -> dict[str, Subject]:
        """As the parts gave them, by their headings."""
        found: dict[str, Subject] = {}
        spelled, below = Spellings(self._rules), Spellings(self._rules)
        for claim in self._claims:
            for locator in self._locators(claim):
                subject = found.setdefault(spelled(claim.heading), Subject(claim.kind))
                subheading = claim.subheading and below(claim.subheading)
                subject.lines.append(Posting(subheading, locator, claim.weight))
                subject.rating = max(subject.rating, claim.rating)
        return found

    @cached_property
    def edited(self) -> dict[str, Subject]:
        """The subjects after the passes over the whole index."""
        subjects = self.subjects()
        same, spelled = Spellings(self._rules), Spellings(self._rules)
        edits = (row for row in self._edits if isinstance(row, Move))
        moves = {tuple(map(same, move.line)): move.to for move in edits}

        def moved(line: tuple[str, ...]) -> tuple[str, ...]:
            """A heading may be merged into one that is itself renamed."""
            seen = set()
            while (name := same(line[0])) not in seen and (to := moves.get((name,))):
                seen.add(name)
                line = (to[0], *(to[1:] or line[1:]))
            return line

        found: dict[str, Subject] = {}
        for heading, subject in subjects.items():
            dropped = moves.get((same(heading),)) == ()
            for line in subject.lines:
                name = tuple(filter(None, (heading, line.subheading)))
                if line.subheading and not (name := moves.get(tuple(map(same, name)), name)):
                    continue
                main, *below = moved(name)
                heir = found.setdefault(spelled(main), Subject(subject.kind, dropped=True))
                heir.dropped &= dropped
                heir.rating = max(heir.rating, subject.rating)
                heir.former.update([heading] * (moved((heading,)) == (main,)))
                heir.lines.append(line._replace(subheading=below[0] if below else ""))
        return found

    def as_in_book(self, text: str, subject: Subject) -> Heading:
        """A heading is code where the book sets just these characters as code."""
        for line in subject.lines:
            passage = self._manuscript.passages[line.locator.place.passage]
            code = (passage.text[r.start : r.end] for r in passage.runs if r.role & Role.CODE)
            if text in code:
                return Heading.of(text, Style.CODE)
        return Heading.of(text)

    def _locators(self, claim: Claim) -> Iterator[Locator]:
        if not (quoted := self._quotes.find_in(self._numbers[claim.passage], claim.quote)):
            return
        spot, length = self._term(claim.heading, quoted)
        if place := nearest_place(self._manuscript, spot):
            last = self._numbers.get(claim.until)
            until = self._manuscript.last_word(last) if last else None
            yield Locator(
                place, length * (place == spot), until if until and until > place else None
            )

    def _term(self, heading: str, quoted: Stretch) -> tuple[Place, int]:
        """The end and the length of the heading's words in a quotation, or else its end."""
        passage, start, end, _ = quoted
        text = self._manuscript.passages[passage].text
        words = re.escape(unglossed(heading))
        term = re.compile(rf"\b{words}\b", re.IGNORECASE).search(text, start, end)
        rest = _REST_OF_WORD.match(text, term.end() if term else end)
        assert rest
        return Place(passage, rest.end()), rest.end() - term.start() if term else 0
