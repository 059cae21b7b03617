"""Spell a mark as this book needs it, so that makeindex files it with the author's own."""

from dataclasses import replace

from bbi_filter.index import SUBJECTS, Mark
from bbi_filter.makeindex import format_mark
from bbi_filter.reading.latex.book import LatexBook, Slot
from bbi_filter.tex import with_macros


class Speller:
    def __init__(self, book: LatexBook) -> None:
        self._book = book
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
        # An entry that the author's macros or notes write has its own macros expanded.
        expanded = any(apparatus.only_expanded.get(level.written) for level in mark.levels)
        text = format_mark(replace(mark, index=name), in_argument=slot.in_argument and not expanded)
        if "multind" in apparatus.packages:
            text = text.replace(f"[{name}]", f"{{{name}}}", 1)
        elif "splitidx" in apparatus.packages and name:
            text = text.replace("\\index", "\\sindex", 1)
        if expanded and not slot.in_argument:
            text = f"\\unexpanded{{{text}}}"
        authors = "".join(level.written for level in mark.levels)
        text = with_macros(text, {c for c in text if c in self._typed or c in authors})
        return text if text.isascii() or self._can_hold(slot, text) else None

    def _can_hold(self, slot: Slot, text: str) -> bool:
        source = slot.source
        if self._eight_bit and source.data.isascii():
            return False
        return text.encode(source.encoding, "replace").decode(source.encoding) == text
