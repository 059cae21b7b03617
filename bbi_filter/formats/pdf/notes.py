"""Footnotes, told from the text above them by their numbers and their smaller type."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from bbi_filter.formats.pdf.lines import Line
from bbi_filter.formats.pdf.paragraphs import STOPS

SYMBOL = r"\d{1,4}|[*∗†‡§¶‖]{1,3}"
_OPENING = re.compile(rf"\[?({SYMBOL})(?:[.)\]]? +|(?<!\d)|$)")
_SMALL = 0.97
_FULL = 0.8


class Footnote(NamedTuple):
    symbol: str
    lines: list[Line]


def opening(line: Line) -> tuple[str, int]:
    """The number or symbol that a line starts with, and how many characters that takes."""
    first = line.spans[0]
    found = _OPENING.match(first.text if first.raised else line.text)
    return (found[1], found.end()) if found else ("", 0)


def calls(line: Line) -> list[str]:
    """The raised numbers and symbols with which a line refers to notes."""
    return [call for span in line.spans if span.raised for call in re.findall(SYMBOL, span.text)]


def separate(
    sheets: Sequence[list[Line]], body_size: float
) -> tuple[list[list[Line]], list[Footnote]]:
    """The columns of running text, and the footnotes."""
    text, notes = [], list[Footnote]()
    called: dict[str, int] = {}
    for sheet, lines in enumerate(sheets):
        # A note that does not fit starts on the next page.
        called = {call: at for call, at in called.items() if at + 1 >= sheet}
        for column in _columns(lines):
            first = len(column)
            for at, line in enumerate(column):
                if _opens_note(line, called, notes, body_size) and _at_foot(column, at, body_size):
                    first = at
                    break
                called |= dict.fromkeys(calls(line), sheet)
            if notes and _may_go_on(notes[-1].lines[-1], sheet):
                first = _carried_over(column, first, notes[-1].lines, body_size)
            text.append(column[:first])
            for line in column[first:]:
                if _opens_note(line, called, notes, body_size):
                    called.pop(symbol := opening(line)[0], None)
                    notes.append(Footnote(symbol, []))
                notes[-1].lines.append(line)
    return [column for column in text if column], notes


def _opens_note(line: Line, called: Container[str], notes: list[Footnote], size: float) -> bool:
    """The next number needs no call if it is raised, as the call may be on the next page."""
    if not (symbol := opening(line)[0]) or symbol in called:
        return bool(symbol)
    follows = symbol.isdecimal() and notes and notes[-1].symbol == str(int(symbol) - 1)
    return bool(follows and line.spans[0].raised and line.size < _SMALL * size)


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    start = 0
    for at in range(1, len(lines)):
        if lines[at].baseline > lines[at - 1].baseline + 3 * lines[at].size:
            yield lines[start:at]
            start = at
    if lines:
        yield lines[start:]


def _at_foot(column: list[Line], at: int, body_size: float) -> bool:
    line = column[at]
    set_off = line.spans[0].raised or line.size < _SMALL * body_size
    return set_off and all(below.size < 1.05 * line.size for below in column[at:])


def _may_go_on(last: Line, sheet: int) -> bool:
    """A note that stops within a sentence may go on after a page of figures."""
    return sheet - last.sheet <= (1 if last.text.endswith(STOPS) else 2)


def _carried_over(column: list[Line], first: int, note: list[Line], body_size: float) -> int:
    """Where the notes start, if the foot of this column holds the rest of an earlier one."""
    last, width = note[-1], max(line.right - line.left for line in column)
    small = last.size < _SMALL * body_size
    if last.right - last.left < _FULL * width or (last.text.endswith(STOPS) and not small):
        return first
    start = first
    while start and abs(column[start - 1].size - last.size) < 0.2:
        start -= 1
        apart = start and column[start - 1].baseline - column[start].baseline > 1.45 * last.size
        if apart and not small:
            break
    return start if start or (small and not last.text.endswith(STOPS)) else first
