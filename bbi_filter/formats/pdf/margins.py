"""What stands above and below the text of a page: its folio, running head and printer's slug."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bbi_filter.formats.pdf.lines import Line
from bbi_filter.model.pages import page_number

ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_FOLIO = re.compile(rf"(?:[A-Z]{{1,2}}[-–]|\d{{1,2}}-)?[1-9]\d{{0,3}}|{ROMAN}|{ROMAN.upper()}")
_TOTAL = re.compile(r"(?<=\d) ?(?:/|of|von) ?\d+$")
_LEGIBLE = re.compile(r"\w")
_ORNAMENTS = "[](){}|-–—·•~*. "
_ROWS = 3
"""How many rows of type, at the top and at the bottom, may lie outside the text."""
_NEARBY = 4
"""In sheets: a folio is believed if another this near is in step with it."""
_LEAST_SHARE = 0.25
_FEWEST_REPEATS = 3


class Count(NamedTuple):
    """A way of numbering sheets."""

    numbering: str
    """As `page_number` names it."""
    offset: int
    """A page's number less its sheet."""


def printed_counts(sheets: Sequence[list[Line]]) -> dict[int, Count]:
    """For each sheet that shows a folio, the count that this belongs to."""
    seen = list(map(_outer_counts, sheets))
    uses = Counter(count for counts in seen for count in counts)
    found = {}
    for sheet, counts in enumerate(seen):
        near = seen[max(sheet - _NEARBY, 0) : sheet] + seen[sheet + 1 : sheet + _NEARBY + 1]
        if in_step := counts & set().union(*near) or _lone_counts(sheets[sheet], not near):
            found[sheet] = max(in_step, key=lambda count: (uses[count], count))
    # Rows of a table may keep step by chance, in a book that shows no folios.
    if len(found) < _LEAST_SHARE * len(sheets):
        return {}
    # The numbers of notes or figures may keep step for a few pages that show no folio.
    spans: dict[Count, list[int]] = defaultdict(list)
    for sheet, count in found.items():
        spans[count].append(sheet)
    inside = {
        count
        for count, (first, *_) in spans.items()
        if any(
            other[0] < first < other[-1] and len(other) > len(spans[count])
            for other in spans.values()
        )
    }
    return {sheet: count for sheet, count in found.items() if count not in inside}


def are_spreads(sheets: Sequence[list[Line]]) -> bool:
    """Whether the folios go up by two from each sheet to the next."""
    seen = list(enumerate(map(_outer_counts, sheets)))

    def most_in_step(extra: int) -> int:
        steps = Counter((n, offset - extra * sheet) for sheet, each in seen for n, offset in each)
        return max(steps.values(), default=0)

    # A catalogue may number two items on every page.
    return most_in_step(1) > max(len(sheets) / 2, 2 * most_in_step(0))


def text_blocks(
    sheets: Sequence[list[Line]], counts: dict[int, Count], body_size: float
) -> list[list[Line]]:
    """Each sheet's lines without those in the margins."""
    outer = [line for lines in sheets for line in _outer(lines) if line.size < 1.25 * body_size]
    outer = [line for line in outer if not line.spans[0].raised]  # such as a note's "Ibid."
    repeats = Counter(map(_wording, outer))
    rows = Counter(round(line.baseline) for lines in sheets for line in lines)
    with_folio = [line for line in outer if counts.get(line.sheet) in _counts(line)]
    repeated = [line for line in outer if repeats[_wording(line)] >= _FEWEST_REPEATS]
    sure = {line: round(line.baseline) for line in (*with_folio, *repeated)}
    # A running head may change on every page, but its row is one that the text never uses.
    apart = Counter(round(line.baseline) for line in outer)
    margins = {
        row
        for row, count in Counter(sure.values()).items()
        if 3 * count >= rows[row] and 5 * apart[row] >= 4 * rows[row]
    }
    dropped = {line for line in outer if round(line.baseline) in margins}
    dropped |= {line for line in with_folio if _FOLIO.fullmatch(line.text.strip(_ORNAMENTS))}
    # A notice such as "Uncorrected proof" may be stamped across the text.
    stamps = Counter((line.baseline, line.text) for lines in sheets for line in lines)
    most = max(len(sheets) // 2, _FEWEST_REPEATS)
    return [
        [line for line in lines if line not in dropped and stamps[line.baseline, line.text] <= most]
        for lines in sheets
    ]


def _outer(lines: list[Line]) -> list[Line]:
    """The rows at the top and the bottom that stand apart from the others."""
    lines = [line for line in lines if _LEGIBLE.search(line.text)]  # crop marks are not
    rows = sorted({round(line.baseline): line.size for line in lines}.items())
    apart = set()
    for side in (rows, rows[::-1]):
        for depth, (row, size) in enumerate(side[:_ROWS], 1):
            if depth == len(side) or abs(side[depth][0] - row) > 1.45 * size:
                apart.update(side[:depth])
    outer = {row for row, _ in apart}
    return [line for line in lines if round(line.baseline) in outer]


def _outer_counts(lines: list[Line]) -> set[Count]:
    return {count for line in _outer(lines) for count in _counts(line)}


def _counts(line: Line) -> set[Count]:
    """A folio is the first or last word of its line, or any word of a short one."""
    words = [word for part in _TOTAL.sub("", line.text).split() if (word := part.strip(_ORNAMENTS))]
    ends = words if len(words) <= 4 else [words[0], words[-1]]
    folios = (page_number(word) for word in ends if _FOLIO.fullmatch(word))
    return {Count(numbering, number - line.sheet) for numbering, number in folios}


def _lone_counts(lines: list[Line], only_sheet: bool) -> set[Count]:
    """Front matter may show a single folio, and little else looks like a small roman numeral."""
    alone = [line for line in lines[:1] + lines[-1:] if _FOLIO.fullmatch(line.text)]
    return {count for line in alone if only_sheet or line.text.islower() for count in _counts(line)}


def _wording(line: Line) -> tuple[int, str]:
    return round(line.baseline), re.sub(rf"\d+|\b{ROMAN}\b", "", line.text).strip()
