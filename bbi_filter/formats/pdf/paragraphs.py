"""Lines gathered into paragraphs, by their indents, their spacing and where they stop."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bbi_filter.formats.aligning.captions import LABEL
from bbi_filter.formats.pdf.lines import Line
from bbi_filter.model.manuscript import Role

ITEM = re.compile(r"(?:[•◦▪■‣\uf0a7\uf0b7]|[–∗*-](?= )|\(?(?:\d{1,3}|[a-z])[.)](?= )) *")
STOPS = tuple('.?!:”’")]')
# These three are in ems.
_INDENT = 0.6
_LETTER = 0.6
_EXTRA_SPACE = 0.3
_LONGEST_INTERRUPTION = 3
"""In sheets."""


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    role: Role
    margin: float
    """Where the full lines in its last column end."""

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])

    @property
    def indented(self) -> bool:
        first, second = self.lines[0], self.lines[:2][-1]
        return first.left - second.left > _INDENT * first.size

    def stops_short(self, word: str = "") -> bool:
        """Whether `word` would have fitted on the last line."""
        line = self.lines[-1]
        # Within a sentence, the word may be tied to the next.
        slack = 1 if line.text.endswith(STOPS) or line.text[-1].isdigit() else 6
        return self.margin - line.right > (_LETTER * len(word) + slack) * line.size


def paragraphs(columns: Sequence[list[Line]]) -> list[Paragraph]:
    """A caption, or a table in other type, that interrupts a paragraph comes after it."""
    leading = _leading(columns)
    by_column = [list(_blocks(column, leading)) for column in columns]
    inner = [
        block.indented
        for blocks in by_column
        for above, block in pairwise(blocks)
        if block.lines[2:] and not above.role and above.lines[-1].size == block.lines[0].size
    ]
    indents = 2 * sum(inner) >= len(inner)
    found: list[Paragraph] = []
    unfinished: Paragraph | None = None
    for blocks in by_column:
        last = None
        for block in blocks:
            if unfinished and not _interrupts(unfinished.lines[-1], block):
                earlier, unfinished = unfinished, None
                if _resumes(earlier, block, indents):
                    earlier.lines += block.lines
                    earlier.margin, last = block.margin, earlier
                    continue
            found.append(block)
            last = last if block.role else block
        if not unfinished and last and not last.stops_short("word"):
            unfinished = last
    return found


def has_role(line: Line, role: Role) -> bool:
    """Whether all the words of a line are in such a font."""
    others = [span.text for span in line.spans if role not in span.role]
    return len(others) < len(line.spans) and not any(map(str.isalpha, "".join(others)))


def _leading(columns: Sequence[list[Line]]) -> dict[float, float]:
    """For each size of type, the usual distance between lines."""
    steps = Counter(
        (line.size, round(line.baseline - below.baseline))
        for column in columns
        for line, below in pairwise(column)
        if line.size == below.size and 0 < line.baseline - below.baseline < 2.5 * line.size
    )
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def _blocks(column: list[Line], leading: dict[float, float]) -> Iterator[Paragraph]:
    margins: dict[float, float] = defaultdict(float)
    for line in column:
        margins[line.size] = max(margins[line.size], line.right)
    block = None
    for line in column:
        if block and not _parts(block, line, leading):
            # A quotation has a margin of its own.
            widest = block.margin if block.lines[1:] else block.lines[0].right
            block.lines.append(line)
            block.margin = max(widest, line.right)
            continue
        if block:
            yield block
        role = Role.CAPTION if LABEL.match(line.text) else Role.PLAIN
        block = Paragraph([line], role, margins[line.size])
    if block:
        yield block


def _parts(block: Paragraph, line: Line, leading: dict[float, float]) -> bool:
    """Whether `line` starts another paragraph."""
    last, several = block.lines[-1], len(block.lines) > 1
    most = leading.get(line.size, 0) + _EXTRA_SPACE * line.size
    if not _same_type(last, line) or not 0 < last.baseline - line.baseline < most:
        return True
    if last.text[-1] == "-" or (several and last.text[-1].islower() and line.text[0].islower()):
        return False
    stopped = last.text.endswith(STOPS)
    if stopped and several and abs(line.left - last.left) > _INDENT * line.size:
        return True
    if ITEM.match(line.text) and (stopped or ITEM.match(block.lines[0].text)):
        return True
    if line.spans[0].raised and block.lines[0].spans[0].raised:  # endnotes
        return True
    return block.stops_short(line.text.partition(" ")[0])


def _same_type(line: Line, other: Line) -> bool:
    if abs(line.size - other.size) > 0.05 * line.size:
        return False
    plain = not (line.spans[0].role or other.spans[0].role)
    return plain or has_role(line, Role.CODE) == has_role(other, Role.CODE)


def _interrupts(last: Line, block: Paragraph) -> bool:
    first = block.lines[0]
    near = first.sheet <= last.sheet + _LONGEST_INTERRUPTION
    return near and (bool(block.role) or first.size < 0.95 * last.size)


def _resumes(earlier: Paragraph, block: Paragraph, indents: bool) -> bool:
    """`indents` is whether the book indents its paragraphs."""
    last, first = earlier.lines[-1], block.lines[0]
    if block.role or not _same_type(last, first):
        return False
    if first.text[0].islower() or last.text.endswith("-"):
        return True
    if block.indented or ITEM.match(first.text) or has_role(first, Role.STRONG):
        return False
    return not last.text.endswith(STOPS) or (indents and len(block.lines) > 1)
