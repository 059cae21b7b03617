"""Drop caps. They are drawn apart from the rest of their word, and at any time."""

import re
from collections import Counter

from bbi_filter.formats.pdf.lines import Line

_INITIAL = re.compile(r"[“‘„«\"']?([^\W\d_]) ?")
_REST = re.compile(r"[^\W\d_]*")
_WORD = re.compile(r"[^\W\d_]+")
_AFTER_LETTER = re.compile(r"(?<!\S)([AIOaio]) ([^\W\d_]+)")
_COMMON = 3.3
"""The Zipf frequency from which a word is no mere slip, as “aman” and “iam” are."""
_LARGE = 1.8
"""How many times the size of the text a drop cap is, at the least."""


def with_initials_joined(sheets: list[list[Line]]) -> list[list[Line]]:
    """The lines of each sheet, with each drop cap at the start of its word."""
    sheets = list(map(_with_initials_moved, sheets))
    lines = [line for sheet in sheets for line in sheet]
    if openings := {line: letter for line in lines if (letter := _dropped_letter(line))}:
        usage = _Usage("\n".join(line.text for line in lines if line not in openings))
        for line, letter in openings.items():
            initial, *others = line.spans
            rest = "".join(span.text for span in others)
            initial.text = initial.text.rstrip() + " " * usage.is_word(letter, rest)
            initial.role, line.text = others[0].role, initial.text + rest
    return sheets


def _with_initials_moved(lines: list[Line]) -> list[Line]:
    """A drop cap that is a line of its own goes to the line that it opens."""
    kept = []
    for line in lines:
        if _INITIAL.fullmatch(line.text) and (first := _first_beside(line, lines)):
            line.spans[0].text = line.text
            first.spans[:0], first.left = line.spans[:1], line.left
        else:
            kept.append(line)
    return kept


def _dropped_letter(line: Line) -> str:
    initial = line.spans[0]
    dropped = initial.size > _LARGE * line.size and initial.baseline < line.baseline - 1
    found = _INITIAL.fullmatch(initial.text) if dropped and line.spans[1:] else None
    return found[1] if found else ""


def _first_beside(initial: Line, lines: list[Line]) -> Line | None:
    """The top one of the lines that make room for it."""
    beside = [
        line
        for line in lines
        if initial.size > _LARGE * line.size
        and 0 < line.left - initial.left < 1.3 * initial.size
        and -line.size / 2 < line.baseline - initial.baseline < 0.75 * initial.size
    ]
    return max(beside, key=lambda line: line.baseline) if beside[1:] else None


class _Usage:
    """How the rest of the book spells its words, whatever its language."""

    def __init__(self, text: str) -> None:
        pairs = _AFTER_LETTER.findall(text)
        self._words = Counter(_WORD.findall(text.lower()))
        self._pairs = Counter((letter.lower(), word) for letter, word in pairs if word.islower())
        self._letters = {letter for letter, _ in self._pairs}

    def is_word(self, letter: str, rest: str) -> bool:
        """Whether it is “A man” or “Always”. The gap after a drop cap is the same in both."""
        word = "".join(_REST.findall(rest)[:1])
        if word[1:] and word.istitle():  # as after a chapter's numeral
            return True
        if letter not in "AIO" or not word:
            return False
        letter, word = letter.lower(), word.lower()
        if joined := self._words[letter + word]:
            return self._pairs[letter, word] > joined
        if letter in self._letters and word[1:] and self._words[word]:
            return True
        from wordfreq import zipf_frequency

        # The book is silent, so only what is no common word is parted.
        whole = max(zipf_frequency(letter + word, code) for code in ("en", "de"))
        return whole < _COMMON < zipf_frequency(word, "en") or (
            not whole and letter in self._letters and zipf_frequency(word, "en") > 0
        )
