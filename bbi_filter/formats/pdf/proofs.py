"""A PDF as pages of a book: their numbers, their running text and their footnotes."""

from dataclasses import dataclass
from pathlib import Path

from bbi_filter.errors import InputError
from bbi_filter.formats.aligning import Printed
from bbi_filter.formats.pdf.document import Document, read_document
from bbi_filter.formats.pdf.initials import with_initials_joined
from bbi_filter.formats.pdf.margins import are_spreads, printed_counts, text_blocks
from bbi_filter.formats.pdf.notes import Footnote, opening, separate
from bbi_filter.formats.pdf.numbering import page_labels
from bbi_filter.formats.pdf.paragraphs import Paragraph, paragraphs
from bbi_filter.model.pages import Page, in_series


@dataclass
class Proofs:
    document: Document
    pages: list[Page | None]
    """By sheet."""
    paragraphs: list[Paragraph]
    """The whole book's, in reading order, without running heads, folios and footnotes."""
    footnotes: list[Footnote]

    def printed(self) -> list[Printed]:
        lines = [line for paragraph in self.paragraphs for line in paragraph.lines]
        lines += [line for note in self.footnotes for line in note.lines]
        openings = ((line, *opening(line)) for line in lines)
        return [
            Printed(line.text[length:], self.pages[line.sheet], symbol)
            if symbol.isdecimal() and line.spans[0].raised
            else Printed(line.text, self.pages[line.sheet], symbol * symbol.isdecimal())
            for line, symbol, length in openings
        ]


def read_proofs(path: Path, page_numbers: str = "") -> Proofs:
    """`page_numbers` is the setting of that name."""
    document = read_document(path)
    if are_spreads(document.sheets):
        advice = "ask for single pages, or part them with `mutool poster -x 2`"
        raise InputError(f"has two of the book's pages on each sheet; {advice}", path)
    counts = printed_counts(document.sheets)
    pages = list(in_series(page_labels(document, counts, page_numbers)))
    blocks = text_blocks(document.sheets, counts, document.body_size)
    blocks = with_initials_joined(blocks)
    columns, footnotes = separate(blocks, document.body_size)
    return Proofs(document, pages, paragraphs(columns), footnotes)
