"""A paragraph's lines as one text, with its hyphenation undone and its fonts as roles."""

import re
from collections import Counter
from collections.abc import Iterable

from bbi_filter.formats.pdf.lines import Line
from bbi_filter.formats.pdf.notes import SYMBOL
from bbi_filter.model.manuscript import OPAQUE, Role, Run

_CALL = re.compile(rf"(?:(?:{SYMBOL}),?)+")
_LAST_WORD = re.compile(r"(\w+)-$")
_FIRST_WORD = re.compile(r"\w+")
_JOINING = ("-", "—", "–", "/")


class Hyphens:
    """Whether a hyphen at a line's end belongs to the word, as the book spells it elsewhere."""

    def __init__(self, lines: Iterable[Line]) -> None:
        text = "\n".join([line.text for line in lines]).lower()
        self._words = Counter(word.strip('.,;:?!()“”‘’"') for word in text.split())

    def breaks_word(self, before: str, after: str) -> bool:
        start, end = _LAST_WORD.search(before[-40:]), _FIRST_WORD.match(after)
        if not start or not end or start[1][-1].isdigit() or end[0][0].isdigit():
            return False
        first, second = start[1].lower(), end[0].lower()
        closed, hyphenated = self._words[first + second], self._words[f"{first}-{second}"]
        if closed or hyphenated:
            return closed >= hyphenated
        # A fragment occurs once without its hyphen: here, at the start of the line.
        two_words = (
            len(first) > 3 and self._words[first] and self._words[second] > 1 and len(second) > 3
        )
        return not (two_words or (end[0].istitle() and not start[1].isupper()))


class Prose:
    def __init__(self, lines: list[Line], hyphens: Hyphens, skip: int = 0) -> None:
        """`skip` characters at the start are a bullet or a note's number."""
        self.text = ""
        self.runs: list[Run] = []
        self.sheets: list[tuple[int, int]] = []
        """The offset at which the text on each sheet starts."""
        for line, below in zip(lines, [*lines[1:], None], strict=True):
            if not self.sheets or self.sheets[-1][1] != line.sheet:
                self.sheets.append((len(self.text), line.sheet))
            for span in line.spans:
                text, skip = span.text[skip:], max(skip - len(span.text), 0)
                space = " " * text.endswith(" ")
                if span.raised and _CALL.fullmatch(text.strip()):
                    text = space
                elif Role.MATH in span.role:
                    text = OPAQUE * (not self.text.rstrip().endswith(OPAQUE)) + space
                elif below and span is line.spans[-1] and text.endswith("-"):
                    text = text[: len(text) - hyphens.breaks_word(line.text, below.text)]
                self._add(text, span.role & ~Role.MATH if span.role else span.role)
            if below and not line.text.endswith(_JOINING):
                self._add(" ", self.runs[-1].role if self.runs else Role.PLAIN)
        self.text = self.text.rstrip()
        self.runs = [*_tight(self.runs, self.text)]

    def _add(self, text: str, role: Role) -> None:
        text = text.lstrip(" ") if self.text[-1:] in " " else text
        if text:
            start = (
                self.runs.pop().start
                if self.runs and self.runs[-1].role == role
                else len(self.text)
            )
            self.text += text
            self.runs.append(Run(start, len(self.text), role, True))


def _tight(runs: list[Run], text: str) -> Iterable[Run]:
    """A space after italics or code is not part of them."""
    for run in runs:
        words = text[run.start : run.end]
        if end := len(words.rstrip(" ") if run.role else words):
            yield Run(run.start, run.start + end, run.role, True)
