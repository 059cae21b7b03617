"""The rows of an index in a PDF, where indents alone show levels and turned lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from bbi_filter.formats.pdf.document import read_document
from bbi_filter.formats.pdf.lines import Line
from bbi_filter.formats.pdf.margins import printed_counts, text_blocks
from bbi_filter.model.index import Piece
from bbi_filter.tools.importing.documents import style_of
from bbi_filter.tools.importing.old_index import unturned
from bbi_filter.tools.importing.styled_text import Row, indexes_among, styled

_TITLE_SIZE = 1.15
_SAME_INDENT = 2.5
"""In points. A protruding letter or a quotation mark moves a line by less."""
_NARROWEST = 12
"""A column, in ems."""
_GAP_AFTER_FONT = re.compile(r" (?=[,;])")
"""pdfium takes an italic correction for a space."""
_CONTINUED = re.compile(r"\((?:cont(?:inued|['’]?d)?|Forts\w*)\.?\)\W*$", re.IGNORECASE)


def pdf_rows(path: Path) -> list[Row]:
    document = read_document(path)
    sheets = text_blocks(document.sheets, printed_counts(document.sheets), document.body_size)
    lines: dict[Row, tuple[Line, tuple[int, int]]] = {}
    rows = []
    for sheet in sheets:
        for line, column in _in_columns(sheet, document.body_size):
            pieces = (Piece(span.text, style_of(span.role)) for span in line.spans)
            text = _GAP_AFTER_FONT.sub("", styled(pieces))
            rows.append(Row(line.left, text, line.size > _TITLE_SIZE * document.body_size))
            lines[rows[-1]] = line, (line.sheet % 2, column)
    rows = [row for row in indexes_among(rows) if not _CONTINUED.search(lines[row][0].text)]
    # A column may hold only subheadings, so its margin is that of its like on other pages.
    margins: dict[tuple[int, int], float] = defaultdict(lambda: float("inf"))
    for row in rows:
        like = lines[row][1]
        margins[like] = min(margins[like], row.indent)
    indents = [row.indent - margins[lines[row][1]] for row in rows]
    steps, step = {}, 0.0
    for indent in sorted(indents):
        steps[indent] = step = step if indent - step < _SAME_INDENT else indent
    typeset = [lines[row][0] for row in rows]
    ends = [x + line.right - line.left for x, line in zip(indents, typeset, strict=True)]
    # The longest line shows the column's width, unless all are short.
    width = max([*ends, _NARROWEST * document.body_size])
    pushed = [
        end + _first_word(line) > width for end, line in zip([0, *ends], typeset, strict=False)
    ]
    return unturned([Row(steps[x], row.text) for x, row in zip(indents, rows, strict=True)], pushed)


def _first_word(line: Line) -> float:
    """About how wide it is, with a space and a little to spare."""
    return (line.right - line.left) * (len(line.text.partition(" ")[0]) + 3) / len(line.text)


def _in_columns(lines: list[Line], body_size: float) -> Iterator[tuple[Line, int]]:
    """A column starts where the type goes back up the page, and a title starts the count anew."""
    column, baseline = 0, float("inf")
    for line in lines:
        column += line.baseline > baseline + line.size / 2
        if line.size > _TITLE_SIZE * body_size and len(line.text.strip()) > 1:
            column = 0
        baseline = line.baseline
        yield line, column
