"""The tree of sections, numbered as LaTeX numbers them."""

from string import ascii_uppercase

from bbi_filter.model.manuscript import Section

PART, CHAPTER = -1, 0
DEPTHS = {
    "part": PART, "chapter": CHAPTER, "section": 1, "subsection": 2, "subsubsection": 3,
    "paragraph": 4, "subparagraph": 5,
}  # fmt: skip
_ROMAN = (("L", 50), ("XL", 40), ("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))


class Outline:
    def __init__(self) -> None:
        self.sections = [Section("", 0)]
        self.main_matter = True
        self.numbered_depth: int | None = None
        self.counters = dict.fromkeys(DEPTHS.values(), 0)
        self._depths = [PART - 1]
        self._appendix = False
        self._has_chapters = False

    def add(self, depth: int, numbered: bool) -> int:
        """Begin a section, and return its number in `sections`."""
        parent = len(self.sections) - 1
        while self._depths[parent] >= depth:
            parent = self.sections[parent].parent or 0
        self._has_chapters |= depth == CHAPTER
        number = self._count(depth) if numbered and self.main_matter else ""
        self.sections.append(Section("", 0, parent, number=number))
        self._depths.append(depth)
        return len(self.sections) - 1

    def begin_appendix(self) -> None:
        self._appendix = True
        self.counters[self._top] = 0

    def finished(self) -> list[Section]:
        levels = sorted({depth for depth in self._depths if depth > PART})
        for section, depth in zip(self.sections, self._depths, strict=True):
            section.level = levels.index(depth) + 1 if depth > PART else 0
        return self.sections

    @property
    def _top(self) -> int:
        return CHAPTER if self._has_chapters else CHAPTER + 1

    def _count(self, depth: int) -> str:
        if depth > (self._top + 2 if self.numbered_depth is None else self.numbered_depth):
            return ""
        self.counters[depth] += 1
        if depth == PART:
            return _roman(self.counters[PART])
        self.counters.update((deeper, 0) for deeper in DEPTHS.values() if deeper > depth)
        first, *rest = (self.counters[level] for level in range(self._top, depth + 1))
        lettered = self._appendix and 0 < first <= len(ascii_uppercase)
        return ".".join(map(str, [ascii_uppercase[first - 1] if lettered else first, *rest]))


def _roman(number: int) -> str:
    numeral = ""
    for letters, value in _ROMAN:
        times, number = divmod(number, value)
        numeral += letters * min(times, 20)
    return numeral
