"""Spell a mark as this book needs it, so that makeindex files it with the author's own."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bbi_filter.formats.latex.marking.set_up import SIGNATURE
from bbi_filter.formats.latex.reading.book import LatexBook, Slot
from bbi_filter.model.index import SUBJECTS, Kind, Levels, Mark, Place
from bbi_filter.model.manuscript import Role
from bbi_filter.model.pagination import FULLEST_PAGE, Pagination
from bbi_filter.model.syntax import USUAL
from bbi_filter.tex.makeindex import BOLD, NOTE, SPARE, can_spare, format_mark
from bbi_filter.tex.text import with_macros


class MarkFormatter:
    def __init__(self, book: LatexBook, marks: Sequence[Mark]) -> None:
        self._book = book
        self._noted = _lone_notes(book, marks)
        self._spare = can_spare([*book.manuscript.marks, *marks])
        declared = book.apparatus.input_encoding
        self._eight_bit = bool(declared) and not declared.startswith("utf8")
        # A letter that the author never types may be one that the engine cannot read.
        texts = (source.text for source in book.sources.loaded.values())
        self._typed = set() if self._eight_bit else set().union(*texts)

    def index_name(self, mark: Mark) -> str:
        """The book's own name for the mark's index."""
        if mark.index == SUBJECTS:
            return self._book.subject_index
        own = self._book.apparatus.names_index() if mark.index == "names" else None
        return mark.index if own is None else own

    def spell(self, mark: Mark, slot: Slot) -> str | None:
        """None if the book has no way to hold this mark."""
        apparatus, name = self._book.apparatus, self.index_name(mark)
        if mark.target and not apparatus.has_cross_references(mark.kind):
            return None
        # LaTeX keeps only a plain mark out of the list of figures.
        if slot.moving and name:
            return None
        # An entry that the author's macros or notes write has its own macros expanded.
        expanded = any(apparatus.only_expanded.get(level.written) for level in mark.levels)
        own = replace(mark, index=name, page_format=self.page_format(mark, slot))
        text = format_mark(own, in_argument=slot.in_argument and not expanded)
        authors = "".join(level.written for level in mark.levels)
        text = with_macros(text, {c for c in text if c in self._typed or c in authors})
        command, brace, entry = text[:-1].partition("{")
        text = f"{command}{brace}{USUAL.respelled(entry, apparatus.processor(name).syntax)}}}"
        if "multind" in apparatus.packages:
            text = text.replace(f"[{name}]", f"{{{name}}}", 1)
        elif "splitidx" in apparatus.packages and name:
            text = text.replace("\\index", "\\sindex", 1)
        if expanded and not slot.in_argument:
            text = f"\\unexpanded{{{text}}}"
        if slot.after_display:
            text = f"\\bbiunskip{text}\\bbireskip{SIGNATURE}{slot.source.newline}"
        return text if text.isascii() or self._can_hold(slot, text) else None

    def page_format(self, mark: Mark, slot: Slot) -> str:
        """The format of the page, if the preamble can take the lines that serve it."""
        apparatus = self._book.apparatus
        if mark.target or not apparatus.takes_lines():
            return ""
        in_note = Role.NOTE in self._book.manuscript.passages[slot.passage].role
        lone = in_note and (mark.index, mark.levels, mark.place) in self._noted
        is_xindy = apparatus.processor(self.index_name(mark)).is_xindy
        # There is one spare format. xindy needs it for a plain note, as it prints NOTE with no n.
        # makeindex has NOTE for that, so there it serves a bold note.
        needs_spare = not mark.principal if is_xindy else mark.principal
        if lone and self._spare and needs_spare:
            return SPARE
        return BOLD if mark.principal else NOTE * (lone and not is_xindy)

    def _can_hold(self, slot: Slot, text: str) -> bool:
        source = slot.source
        if self._eight_bit and source.data.isascii():
            return False
        return text.encode(source.encoding, "replace").decode(source.encoding) == text


def _lone_notes(book: LatexBook, marks: Iterable[Mark]) -> set[tuple[str, Levels, Place]]:
    """New marks in notes, less those whose page makeindex may print for the text as well."""
    manuscript, position = book.manuscript, Pagination(book.manuscript).position
    notes: list[Mark] = []
    others: dict[tuple[str, Levels], list[tuple[int, Kind]]] = defaultdict(list)
    for mark in (*manuscript.marks, *marks):
        in_note = Role.NOTE in manuscript.passages[mark.place.passage].role
        if in_note and mark.kind is Kind.POINT and not mark.written:
            notes.append(mark)
        elif not mark.target:
            insort(others[mark.index, mark.levels], (position(mark.place), mark.kind))

    def is_lone(mark: Mark) -> bool:
        rivals, at = others[mark.index, mark.levels], position(mark.place)
        number = bisect_left(rivals, (at - FULLEST_PAGE,))
        near = number < len(rivals) and rivals[number][0] <= at + FULLEST_PAGE
        return not near and not (number and rivals[number - 1][1] is Kind.OPEN)

    return {(mark.index, mark.levels, mark.place) for mark in notes if is_lone(mark)}
