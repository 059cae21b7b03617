"""A LaTeX book once read: its manuscript, and the way back from a place to the source."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bbi_filter.errors import InputError
from bbi_filter.formats.citations import Bibliography
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.latex.reading.apparatus import Apparatus
from bbi_filter.formats.latex.reading.citing import CITED
from bbi_filter.formats.latex.reading.cursor import UNCLOSED
from bbi_filter.formats.latex.reading.prose import GAP, PassageDraft, Prose, Stretch
from bbi_filter.formats.latex.reading.reader import Reader
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import SUBJECTS, Mark, Place
from bbi_filter.model.manuscript import Citation, Manuscript, Passage, Role, Run

UNNAMED = "general"
"""What bbi calls a book's unnamed index where the subjects are in a named one."""

_REACH = 120
"""How many characters after a word that can take no mark its mark may stand."""
_MOST_PASSED = 100


class Slot(NamedTuple):
    """A spot in a source file that can take a mark."""

    source: Source
    at: int
    in_argument: bool
    passage: int
    after_display: bool = False
    moving: bool = False


@dataclass
class LatexManuscript(Manuscript):
    galleys: list[int] = field(default_factory=list)
    """For each passage."""

    def markable_place(self, place: Place) -> Place | None:
        """A mark for a word must stay on that word's page; one for a passage's start may move."""
        found = self.next_markable(place)
        if not place.offset:
            return found
        # A float may print on another page, so a mark for the text skips it.
        last = min(place.passage + _MOST_PASSED, len(self.passages) - 1)
        while found and found.passage < last and not self._one_galley(place, found):
            found = self.next_markable(Place(found.passage + 1, 0))
        return found if found and self.together(place, found) else None

    def _one_galley(self, one: Place, other: Place) -> bool:
        return self.galleys[one.passage] == self.galleys[other.passage]


@dataclass
class LatexBook(Reading):
    manuscript: LatexManuscript
    paths: Sequence[Path]
    apparatus: Apparatus
    subject_index: str
    """The book's own name for the index that bbi fills."""
    stretches: list[list[Stretch]]
    """For each passage."""
    closings: dict[int, tuple[Source, int]]
    """By passage, the start of the line after the listing, table or figure that follows it."""
    fault: InputError | None
    """Unbalanced braces that TeX can get past, and that bbi has read past."""

    def slot(self, place: Place) -> Slot | None:
        """The first spot from `place` on in its passage that can take a mark, or else the last."""
        stretches = self.stretches[place.passage]
        if not stretches:
            return None
        number = bisect_left(stretches, place.offset, key=lambda stretch: stretch.until)
        stretch = stretches[min(number, len(stretches) - 1)]
        at = stretch.start
        if stretch.end > stretch.start:
            text = self.manuscript.passages[place.passage].text
            passed = text.count(" ", stretch.offset, min(place.offset, stretch.until))
            gaps = GAP.finditer(stretch.source.text, stretch.start, stretch.end)
            at = next(islice(gaps, passed, None)).start()
        host = place.passage - stretch.back
        return Slot(stretch.source, at, stretch.in_argument, host, moving=stretch.moving)


def assemble(reader: Reader, paths: Sequence[Path], subject_index: str) -> LatexBook:
    apparatus, files, drafts = reader.apparatus, reader.files, reader.prose.done
    _mark_floats_at_their_top(reader.prose)
    closed = {s for s in files.seen if not s.writable or s.path.resolve() in files.frozen}
    for draft in drafts if closed else ():
        draft.stretches = [stretch for stretch in draft.stretches if stretch.source not in closed]
        draft.closing = None if draft.closing and draft.closing[0] in closed else draft.closing
    if drafts:
        drafts[-1].marks += [(drafts[-1].length, mark) for _, mark in reader.prose.draft.marks]
    passages = list(map(_passage, drafts))
    names = {subject_index: SUBJECTS}
    if subject_index and subject_index in apparatus.marked:
        names[""] = UNNAMED
    marks = [
        _placed(mark, Place(number, offset), passages[number].text, names)
        for number, draft in enumerate(drafts)
        for offset, mark in draft.marks
    ]
    language = apparatus.language or apparatus.class_language
    sections = reader.outline.finished()
    about = apparatus.title, apparatus.authors, language
    manuscript = LatexManuscript(
        sections,
        passages,
        [mark for mark in marks if mark.levels and mark.index != CITED],
        *about,
        [draft.galley for draft in drafts],
        citations=[Citation(x.levels[0].text, x.place) for x in marks if x.index == CITED],
        bibliography=Bibliography(apparatus.bibliographies),
        blank_marks=[mark for mark in marks if not mark.levels],
        syntaxes={name: apparatus.processor(name).syntax for name in ("", *apparatus.index_names)},
        xindy_indexes=frozenset(
            name for name in ("", *apparatus.index_names) if apparatus.processor(name).is_xindy
        ),
    )
    stretches = [draft.stretches for draft in drafts]
    closings = {number: draft.closing for number, draft in enumerate(drafts) if draft.closing}
    braces = (group for group in reader.groups if group.name == "{" and group.cursor.source)
    fault = reader.fault or next((g.cursor.unbalanced(UNCLOSED, g.at) for g in braces), None)
    return LatexBook(
        manuscript, {}, files.sources, paths, apparatus, subject_index, stretches, closings, fault
    )


def _mark_floats_at_their_top(prose: Prose) -> None:
    """For the text of a float that has no spot of its own. The text outside is on another page."""
    first: dict[int, int] = {}
    for number, draft in enumerate(prose.done):
        back = number - first.setdefault(draft.galley, number)
        if draft.galley in prose.openings and not draft.stretches and Role.NOTE not in draft.role:
            draft.mark_at(*prose.openings[draft.galley], back)


def _passage(draft: PassageDraft) -> Passage:
    file, line = draft.spot
    text, runs = "".join(draft.parts), list(_runs(draft))
    about = str(file), line, draft.unread_words, bool(draft.closing)
    return Passage(text, runs, draft.section, draft.role, *about)


def _runs(draft: PassageDraft) -> Iterator[Run]:
    """A run that can hold no mark is markable all the same if one can stand soon after it."""
    stretches, number = draft.stretches, 0
    for run in draft.runs:
        while number < len(stretches) and stretches[number].until < run.end:
            number += 1
        near = number < len(stretches) and stretches[number].offset - run.start < _REACH
        markable = near or (run.markable and bool(stretches))
        yield run if markable == run.markable else Run(run.start, run.end, run.role, markable)


def _placed(mark: Mark, place: Place, text: str, names: dict[str, str]) -> Mark:
    term = mark.levels[-1].text if mark.levels else ""
    spelled = text[max(0, place.offset - len(term)) : place.offset].lower() == term.lower()
    index = names.get(mark.index, mark.index)
    return replace(mark, place=place, index=index, length=len(term) * spelled)
