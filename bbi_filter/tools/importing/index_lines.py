"""The lines of an index that was printed as text: its pages, titles and group letters."""

import re
from collections.abc import Sequence

from bbi_filter.rendering.words import word_table

_MOST_PAGES = 300  # so that a long line of numbers takes linear time
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxl])"
_NUMBER = rf"(?:\d+(?: ?[a-z]{{1,2}}\.?\d*)?|{_ROMAN})"
PAGE = rf"\**{_NUMBER}(?:[-–]+{_NUMBER})?\**(?![^\W_])"
"""12, 14–16, 20n, 31 ff., xii, or one of them between the asterisks that stand for bold."""


def entry_lines(lines: Sequence[str], has_locators: bool) -> list[int]:
    """The positions of the lines that are not blank, a group's letter or the title above it."""
    symbols = {row["symbols"] for row in word_table().values()}
    padded = ["", "", *map(str.rstrip, lines), ""]

    def opens_group(at: int) -> bool:
        line, following = padded[at], next(filter(None, padded[at + 1 : at + 3]), " ")
        if padded[at - 1] or following[0].isspace():
            return False
        if len(line) != 1 or not line.isalpha() or line.islower():
            return line in symbols and not following[0].isalpha()
        # Entries such as "The Hague" file under another letter than their first.
        return has_locators or following.lstrip("\"'‘“„*").upper().startswith(line)

    letters = {at for at in range(2, len(padded) - 1) if opens_group(at)}
    known = {word for row in word_table().values() for word in (row["title"], row["names"])}
    titles = {
        at - 2
        for at in letters
        if not padded[at - 3]
        and not padded[at - 2][-1:].isdigit()
        and (at == min(letters) or padded[at - 2].partition(": ")[0] in known)
    }
    captions = letters | titles
    return [at - 2 for at, line in enumerate(padded) if line and at not in captions]


def page_list(separator: str) -> re.Pattern[str]:
    """The pages after a heading, of which the first follows `separator`."""
    return re.compile(rf"(?:{separator}){PAGE}(?:[,;]\s*{PAGE}){{0,{_MOST_PAGES}}}+")
