"""What the review page shows, as plain data. The page sets all of it as text, never as markup."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from bbi_filter.composing.decisions.freezing import FROZEN_KINDS
from bbi_filter.composing.topics import Topic
from bbi_filter.config.heading_names import format_name, parse_name
from bbi_filter.errors import located
from bbi_filter.model.index import Place, joined
from bbi_filter.tools.explain import Explainer
from bbi_filter.tools.explain.mentions import Verdict, excerpt
from bbi_filter.tools.review.paging import Paging
from bbi_filter.tools.review.rows import Data, Rows, readable
from bbi_filter.tools.review.session import Session

NEXT_BEST = 200
_MOST_MENTIONS = 150
_STRIP_BINS = 200


class View:
    def __init__(self, session: Session, idx: Sequence[Path] = ()) -> None:
        self.session, self._paging = session, Paging(idx, session)
        self._rows = Rows(session, self._paging)
        self._next_best: tuple[object, list[Topic]] = (None, [])

    def state(self) -> Data:
        session = self.session
        decided, draft = session.decided, session.decider.draft
        settings = decided.settings
        stale = {one.decision: one for one in decided.stale}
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
            "indexes": list(self._rows.indexes()),
            "nextBest": self._waiting(),
            "removed": [
                {"name": name, "heading": readable(joined(parse_name(name)))}
                for name in reversed(settings.decisions.remove)
            ],
            "decisions": [
                {"decision": one, "problem": stale[one].problem if one in stale else ""}
                for one in sorted(settings.decisions.all(), key=lambda one: one not in stale)
                if one.kind not in FROZEN_KINDS or one in stale
            ],
        }

    def details(self, name: str, others: int = _MOST_MENTIONS) -> Data:
        """An entry's passages: every locator, and this many of its other mentions."""
        session, levels = self.session, parse_name(name)
        explanation = Explainer(session.decider, session.decided).explain(levels)
        node, verdicts = session.decided.tree.find(levels), explanation.verdicts
        rest = [verdict for verdict in verdicts if not verdict.locator]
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
        if self._next_best[0] is not draft:
            self._next_best = draft, list(islice(draft.next_best(), 2 * NEXT_BEST))
        topics = (topic for topic in self._next_best[1] if not tree.find((topic.heading,)))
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
            "section": f"{section.number} {section.title}".strip(),
            "source": located("", passage.file, passage.line).rstrip(": "),
            "page": self._paging.label(self.session, at.place),
            "excerpt": excerpt(manuscript, verdict.place, verdict.length),
            "goesOn": "".join(excerpt(manuscript, at.place, 0)) if in_title else "",
            "why": verdict.why,
        }
