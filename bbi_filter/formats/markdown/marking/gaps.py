"""The points in a Markdown source where a mark looks safe. `proof.py` then checks each."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from math import inf
from typing import NamedTuple

from bbi_filter.formats.markdown.chapters import MarkdownBook
from bbi_filter.formats.markdown.dialects import CODE_SPAN
from bbi_filter.formats.pandoc.inlines import AstRun
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import VERBATIM, Passage, Role, Run
from bbi_filter.model.pagination import Pagination

_WORD = re.compile(r"[^\W_]+(?:['’./@:&_-][^\W_]+)*[+#]*")
_END_OF = {
    Role.CODE: re.compile(r"(?:[^\w`]|_){0,200}`+(?:\{[^{}\n]*\})?"),
    Role.MATH: re.compile(r"(?:[^\w$]|_){0,200}?(?:\$|\\\))"),
}
_SIGNS = re.compile(r"(?:\\?[+#])*")
_CLOSERS = re.compile(
    r"(?:[*_\"'”’]+(?![^\W_])|\]\((?:[^()\n]|\([^()\n]*\))*\)(?:\{[^{}\n]*\})?|\]\{[^{}\n]*\})*"
)
_MAY_FOLLOW = re.compile(
    r"\s|\Z|[,;?!)\]—–…，。、；：]|[.:](?![\w/])|--|\[\^|\^\[|\\index|\[\]\{|<[a/]"
)
_MATH = r"\$\$[^$]{1,2000}\$\$|\$(?!\s)[^$\n]{1,300}(?<!\s)\$"
_BRACKET = re.compile(
    r"(?![\w ])"  # for speed: no alternative starts with a letter or a space
    rf"(?:{CODE_SPAN}|{_MATH}|(?P<sign>\^?\[|[]{{}}]|\\[][()])|\\.|(?P<gap>\n[ \t\r>]*\n|\Z))"
)
# With an extension of pandoc's, or with MathJax, `\(` and `\[` start maths.
_CLOSING = {"[": "]", "^[": "]", "{": "}", "\\(": "\\)", "\\[": "\\]"}
_BLOCK_END = re.compile(r"\n[ \t\r>]*\n")
_WIDE_ROW = 80
"""pandoc sets a pipe table's column widths once a row is over 72 characters long."""
_ROOM_PER_CELL = 4
"""In words: a table takes more of a page than its text would."""


class Gap(NamedTuple):
    file: str
    offset: int
    place: Place
    run: AstRun


class Gaps:
    """Finds each place's nearest gap, and learns from those that turn out unsafe."""

    def __init__(self, book: MarkdownBook, writable: Collection[str]) -> None:
        self._book = book
        self._passages, self._pagination = book.manuscript.passages, Pagination(book.manuscript)
        # In a file that is printed twice, a mark would be printed twice.
        self._sources = {
            name: _Source(book, name) for name in writable if book.files[name].uses == 1
        }
        self._failed: set[tuple[str, int]] = set()
        self._doubted: set[int] = set()
        self._closed: set[int] = set()
        self._neighbours: dict[tuple[int, int], Gap | None] = {}
        self._latest: tuple[Place, Gap | None] | None = None

    def near(self, place: Place, reach: float = inf) -> Gap | None:
        """The first gap from `place` on in its section, or else the last one before it.

        One in another passage is at most `reach` words away.
        """
        if self._book.manuscript.after_display(place):
            place = self._book.manuscript.last_word(place.passage) or place
        number = place.passage
        if gap := self._next(place) or self._last(number):
            return gap
        gaps = filter(None, (self._beside(number, step) for step in (1, -1)))
        return next((gap for gap in gaps if self._distance(place, gap.place) <= reach), None)

    def _distance(self, one: Place, other: Place) -> int:
        words = self._pagination.position(one) - self._pagination.position(other)
        return abs(words + _ROOM_PER_CELL * (one.passage - other.passage))

    def _next(self, place: Place) -> Gap | None:
        """Places come in order, so a long stretch without a gap is searched only once."""
        if self._latest:
            start, gap = self._latest
            if start <= place < (gap.place if gap else (start.passage + 1, 0)):
                return gap
        self._latest = place, next(self._within(*place), None)
        return self._latest[1]

    def reject(self, gaps: Collection[Gap]) -> None:
        """Try the next word once, and then give the passage up; a table is given up at once."""
        self._neighbours.clear()
        self._latest = None
        self._failed |= {gap[:2] for gap in gaps}
        numbers = {gap.place.passage for gap in gaps}
        self._closed |= numbers & self._doubted
        self._doubted |= numbers
        for number in numbers:
            for cells in (range(number, len(self._passages)), range(number - 1, -1, -1)):
                for cell in cells:
                    if cell in self._closed or not self._passages[cell].role & Role.TABLE:
                        break
                    self._closed.add(cell)

    def _last(self, number: int) -> Gap | None:
        if (number, 0) not in self._neighbours:
            gaps = self._within(number, max(len(self._passages[number].text) - 1000, 0))
            self._neighbours[number, 0] = max(gaps, key=lambda gap: gap.place, default=None)
        return self._neighbours[number, 0]

    def _beside(self, start: int, step: int) -> Gap | None:
        """The nearest gap in the text after or before a passage. Notes print elsewhere."""
        section, passed, gap = self._passages[start].section, [start], None
        for number in range(start + step, len(self._passages) if step > 0 else -1, step):
            if (passed[-1], step) in self._neighbours:
                gap = self._neighbours[passed[-1], step]
                break
            passage = self._passages[number]
            if passage.section != section:
                if section not in self._book.manuscript.ancestry(passage.section):
                    break
            else:
                passed.append(number)
            if not passage.role & Role.NOTE and (
                gap := next(self._within(number, 0), None) if step > 0 else self._last(number)
            ):
                passed = [each for each in passed if each != number]
                break
        self._neighbours |= {(number, step): gap for number in passed}
        return gap

    def _within(self, number: int, offset: int) -> Iterator[Gap]:
        passage = self._passages[number]
        source = self._sources.get(passage.file)
        if source is None or number in self._closed:
            return
        first = passage.run_at(offset)
        for position in range(first, len(passage.runs)):
            run = passage.runs[position]
            for end in _ends(passage.text, run, offset):
                at = source.after(number, passage, position, end)
                if at is not None and (passage.file, at) not in self._failed:
                    yield Gap(passage.file, at, Place(number, end), run)


def _ends(text: str, run: Run, offset: int) -> Iterator[int]:
    """The ends of a run's words, from the one that reaches `offset` on."""
    if run.markable and run.role & VERBATIM:
        yield run.end
    elif run.markable:
        for word in _WORD.finditer(text, max(run.start, offset - 50), run.end):
            # pandoc ties an abbreviation to the next word, and a mark would hide it.
            if word.end() >= offset - 1 and not text.startswith(".\xa0", word.end()):
                yield word.end()


class _Source:
    def __init__(self, book: MarkdownBook, name: str) -> None:
        self._text = book.files[name].text
        self._positions = book.positions[name]
        self._has_widths = not book.project.flavour.is_commonmark
        self._bracket_edges = _bracket_edges(self._positions.prose)
        self._block_starts = [0, *(found.end() for found in _BLOCK_END.finditer(self._text))]
        self._loose_tables: dict[int, bool] = {}

    def after(self, number: int, passage: Passage, position: int, end: int) -> int | None:
        """The offset after a word and after the markup that closes with it, if it looks safe."""
        run = passage.runs[position]
        at = self._positions.after_letter(number, passage, position, end)
        if at is None or not (
            rest := _END_OF.get(run.role & VERBATIM, _SIGNS).match(self._text, at)
        ):
            return None
        closers = _CLOSERS.match(self._text, rest.end())
        at = closers.end() if closers else rest.end()
        # Brackets may be a link's key in another file; braces, a template's code.
        bracketed = bisect_right(self._bracket_edges, at) % 2
        follows = _MAY_FOLLOW.match(self._text, at) or self._text[at] == "|"
        if bracketed or not follows:
            return None
        return at if not passage.role & Role.TABLE or self._in_loose_table(at) else None

    def _in_loose_table(self, at: int) -> bool:
        """Whether a row may grow: the columns are not aligned, and their widths will not change."""
        block = bisect_right(self._block_starts, at)
        if block not in self._loose_tables:
            start, end = [*self._block_starts[block - 1 : block + 1], len(self._text)][:2]
            rows = [row.strip("> \t\r") for row in self._text[start:end].split("\n")]
            piped = not any(row.startswith(("+-", "+=")) for row in rows)
            piped &= any("|" in row and "-" in row and not row.strip("|:-+ ") for row in rows)
            wide = any("|" in row and len(row) > _WIDE_ROW for row in rows)
            self._loose_tables[block] = piped and (wide or not self._has_widths)
        return self._loose_tables[block]


def _bracket_edges(prose: str) -> list[int]:
    """The first offset inside each outermost pair of brackets or braces, and the first after."""
    pairs: list[tuple[int, int]] = []

    def enclose(start: int, end: int) -> None:
        while pairs and pairs[-1][1] > start:
            start = min(start, pairs.pop()[0])
        pairs.append((start, end))

    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    for found in _BRACKET.finditer(prose):
        sign = found["sign"]
        if found["gap"] is not None:
            # After a bracket that never closes, versions of pandoc pair a span's differently.
            if opened["]"]:
                enclose(opened["]"][0].end(), found.start() + 1)
            opened.clear()
        elif sign in _CLOSING:
            opened[_CLOSING[sign]].append(found)
        elif sign and opened[sign] and (opening := opened[sign].pop())[0] != "^[":
            enclose(opening.end(), found.end())
    return [edge for pair in pairs for edge in pair]
