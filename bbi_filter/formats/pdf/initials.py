"""Drop caps. They are drawn apart from the rest of their word, and at any time."""

import re

from bbi_filter.formats.pdf.lines import Line

_INITIAL = re.compile(r"[“‘„«\"']?([^\W\d_]) ?")
_REST = re.compile(r"[^\W\d_]*")
_LARGE = 1.8
"""How many times the size of the text a drop cap is, at the least."""


def with_initials_joined(lines: list[Line]) -> list[Line]:
    """The lines of a sheet, with each drop cap at the start of its word."""
    kept = []
    for line in lines:
        if _INITIAL.fullmatch(line.text) and (first := _first_beside(line, lines)):
            line.spans[0].text = line.text
            first.spans[:0], first.left = line.spans[:1], line.left
        else:
            kept.append(line)
    for line in kept:
        initial, *others = line.spans
        dropped = initial.size > _LARGE * line.size and initial.baseline < line.baseline - 1
        if dropped and others and (found := _INITIAL.fullmatch(initial.text)):
            rest = "".join(span.text for span in others)
            initial.text = initial.text.rstrip() + " " * _is_word(found[1], rest)
            initial.role, line.text = others[0].role, initial.text + rest
    return kept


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


def _is_word(letter: str, rest: str) -> bool:
    """Whether it is “A man” or “Always”. The gap after a drop cap is the same in both."""
    word = "".join(_REST.findall(rest)[:1])
    if word[1:] and word.istitle():  # as after a chapter's numeral
        return True
    if letter not in "AIO":
        return False
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en") > zipf_frequency(letter + word, "en")
