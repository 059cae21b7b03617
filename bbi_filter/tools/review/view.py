"""What the review page shows, as plain data. The page sets all of it as text, never as markup."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from bbi_filter.composing.decisions.freezing import FROZEN_KINDS
from bbi_filter.composing.decisions.nodes import Node
from bbi_filter.config.decisions import Decision
from bbi_filter.config.heading_names import format_name, parse_name, plain_name
from bbi_filter.errors import located
from bbi_filter.formats.latex.marking.placing import without_clashes
from bbi_filter.model.index import Locator, Place, joined
from bbi_filter.rendering.labels import Labels
from bbi_filter.rendering.words import words_for
from bbi_filter.tools.explain import Explainer
from bbi_filter.tools.explain.mentions import Verdict, excerpt
from bbi_filter.tools.review import text
from bbi_filter.tools.review.actions import CAST, Outcome
from bbi_filter.tools.review.differences import Difference, described
from bbi_filter.tools.review.doubts import LONG, Doubt, Doubts
from bbi_filter.tools.review.paging import Paging
from bbi_filter.tools.review.rows import Data, Rows, readable
from bbi_filter.tools.review.session import Session

NEXT_BEST = 200
_MOST_MENTIONS = 150
_STRIP_BINS = 200
_UNASSIGNED = "bbi cannot tell whom this name means"


class _Book:
    """What holds until the book is drafted again."""

    def __init__(self, session: Session) -> None:
        manuscript, words = session.manuscript, words_for(session.decider.draft.language)
        self.doubts = Doubts(session.decider)
        self.labels = Labels(manuscript, words, by_section=False)
        files = {passage.file for passage in manuscript.passages if passage.file}
        top = os.path.commonpath([Path(file).absolute().parent for file in files] or [Path()])
        self._short = {file: os.path.relpath(file, top) for file in sorted(files, key=len)[::-1]}

    def short(self, message: str) -> str:
        """Without the folders above the book, which a copy of the page must not disclose."""
        file = next((file for file in self._short if file in message), None)
        return message.replace(file, self._short[file]) if file else message


class View:
    def __init__(self, session: Session, idx: Sequence[Path] = ()) -> None:
        self.session, self._paging = session, Paging(idx, session)
        self._rows = Rows(session, self._paging)
        self._known: _Book | None = None

    @property
    def _book(self) -> "_Book":
        if not self._known or self._known.doubts.decider is not self.session.decider:
            self._known = _Book(self.session)
        return self._known

    def state(self) -> Data:
        session = self.session
        decided, draft = session.decided, session.decider.draft
        settings = decided.settings
        stale = {one.decision: one for one in decided.stale}
        cast = [Decision(CAST, name) for name in settings.cast]
        return {
            "version": session.version,
            "title": draft.manuscript.title or session.config.resolve().parent.name,
            "language": draft.language,
            "file": str(session.config),
            "size": draft.size,
            "suggestedSize": draft.ranking.size if draft.ranking else 0,
            "sizeFixed": "size" in session.book.metadata or not settings.choose,
            "frozen": settings.freeze,
            "canUndo": bool(session.done),
            "canRedo": bool(session.undone),
            "chapters": list(self._chapters()),
            "contents": list(text.contents(draft.manuscript)),
            "doubts": [_doubt(*pair, session) for pair in self._book.doubts.open(decided)],
            "doubted": len(self._book.doubts),
            "indexes": list(self._rows.indexes()),
            "nextBest": self._waiting(),
            "removed": [
                {"name": name, "heading": readable(joined(parse_name(name)))}
                for name in reversed(settings.decisions.remove)
            ],
            "decisions": [
                {
                    "decision": one,
                    "problem": self._book.short(stale[one].problem) if one in stale else "",
                }
                for one in sorted(
                    [*cast, *settings.decisions.all()], key=lambda one: one not in stale
                )
                if one.kind not in FROZEN_KINDS or one in stale
            ],
        }

    def report(self, outcome: Outcome) -> Data:
        def is_aside(difference: Difference) -> bool:
            return not any(x and f"“{format_name(x.levels)}”" in outcome.done for x in difference)

        changes = [described(x, self._label) for x in sorted(outcome.differences, key=is_aside)]
        return {"done": outcome.done, "changes": [*changes, *self._unmarked(outcome)]}

    def section(self, number: int) -> Data:
        session = self.session
        found = text.paragraphs(session.manuscript, session.decided.index, number)
        return {"reading": session.reading, "paragraphs": list(found)}

    def search(self, query: str) -> Data:
        found = list(text.hits(self.session.manuscript, self.session.decider.finder.search, query))
        return {
            "reading": self.session.reading,
            "hits": found,
            "more": len(found) == text.MOST_HITS,
        }

    def _label(self, locator: Locator) -> str:
        """As the list and the cards have it: by its pages, if those are known."""
        ends = locator.place, locator.until or locator.place
        pages = "–".join(dict.fromkeys(self._paging.label(self.session, end) for end in ends))
        return f"p. {pages}" if pages else self._book.labels.text(*ends)

    def _unmarked(self, outcome: Outcome) -> Iterator[str]:
        """Locators of the changed entries that marks for makeindex cannot hold."""
        manuscript = self.session.manuscript
        changed = {each.after.levels for each in outcome.differences if each.after}
        if changed and any(path.suffix.lower() == ".tex" for path in manuscript.files):
            marks = [m for m in self.session.decided.index.new_marks() if m.levels in changed]
            kept = set(without_clashes(manuscript, marks))
            for mark in (mark for mark in marks if mark not in kept):
                fate, rival = ("be plain", "plain") if mark.principal else ("be left out", "bold")
                where = self._book.labels.text(mark.place)
                yield (
                    f"In LaTeX, “{plain_name(mark.levels)}” at {where} will "
                    f"{fate}, since it may share a page with a {rival} locator"
                )

    def details(self, name: str, others: int = _MOST_MENTIONS) -> Data:
        """An entry's passages: every locator, and this many of its other mentions."""
        session, levels = self.session, parse_name(name)
        explanation = Explainer(session.decider, session.decided).explain(levels)
        node, verdicts = session.decided.tree.find(levels), explanation.verdicts
        rest = [verdict for verdict in verdicts if not verdict.locator]
        unassigned = self._book.doubts.unassigned(node.topics[0]) if node and node.topics else []
        taken = {verdict.place for verdict in verdicts}
        rest[:0] = [
            Verdict(m.place, m.length, _UNASSIGNED) for m in unassigned if m.place not in taken
        ]
        shown = [verdict for verdict in verdicts if verdict.locator] + rest[:others]
        bins = Counter(int(self._share(one.place) * _STRIP_BINS) for one in verdicts)
        return {
            "reading": session.reading,
            "found": format_name(node.last_heir.name) if node else name,
            "above": "".join(f"{heading.text} › " for heading in node.levels[:-1]) if node else "",
            "included": explanation.included,
            "summary": explanation.summary,
            "rank": explanation.rank,
            "reasons": explanation.reasons,
            "variants": explanation.variants[:8],
            "decisions": explanation.decisions,
            "density": [(at / _STRIP_BINS, count) for at, count in bins.items()],
            "passages": [self._passage(verdict) for verdict in shown],
            "mentions": len(rest),
        }

    def _waiting(self) -> list[Data]:
        draft, tree = self.session.decider.draft, self.session.decided.tree
        topics = (topic for topic in draft.next_best() if not tree.find((topic.heading,)))
        return [
            {
                "name": format_name((topic.heading,)),
                "heading": readable(topic.heading.pieces),
                "count": len(topic.rows),
            }
            for topic in islice(topics, NEXT_BEST)
        ]

    def _chapters(self) -> Iterator[tuple[float, str]]:
        manuscript, previous = self.session.manuscript, None
        chapters = manuscript.chapters()
        for number, passage in enumerate(manuscript.passages):
            if (chapter := chapters[passage.section]) != previous:
                yield self._share(Place(number, 0)), manuscript.sections[chapter].title
                previous = chapter

    def _share(self, place: Place) -> float:
        """How far into the book a place lies, from 0 to 1."""
        position = self.session.decider.finder.pagination.position
        end = Place(len(self.session.manuscript.passages), 1)
        return round(position(place) / position(end), 4)

    def _passage(self, verdict: Verdict) -> Data:
        manuscript, locator = self.session.manuscript, verdict.locator
        passage = manuscript.passages[verdict.place.passage]
        section = manuscript.sections[passage.section]
        at = locator or verdict
        in_title = at.place.passage != verdict.place.passage
        return {
            "place": at.place,
            "length": at.length,
            "at": self._share(at.place),
            "until": self._share(locator.until) if locator and locator.until else None,
            "locator": bool(locator),
            "bold": bool(locator and locator.principal),
            "subheading": verdict.subheading,
            "section": section.title,
            "sectionNumber": passage.section,
            "label": self._book.labels.text(at.place),
            "source": self._book.short(located("", passage.file, passage.line).rstrip(": ")),
            "page": self._paging.label(self.session, at.place),
            "excerpt": excerpt(manuscript, verdict.place, verdict.length),
            "goesOn": "".join(excerpt(manuscript, at.place, 0)) if in_title else "",
            "why": verdict.why,
        }


def _doubt(doubt: Doubt, node: Node, session: Session) -> Data:
    twin = session.decided.tree.exact((doubt.twin,)) if doubt.twin else None
    parts = [node] if doubt.kind == LONG else list(node.walk())
    unsure = [
        (x.place, x.length, plain_name(part.levels[1:]))
        for part in parts
        for x in part.locators
        if x.place in doubt.unsure
    ]
    return {
        "kind": doubt.kind,
        "name": format_name(node.name),
        "heading": readable(node.heading.pieces),
        "question": doubt.question,
        "twin": format_name(twin.last_heir.levels) if twin and not twin.last_heir.gone else "",
        "reading": session.reading,
        "unsure": unsure,
        "all": len(unsure) == sum(len(part.locators) for part in node.walk()),
    }
