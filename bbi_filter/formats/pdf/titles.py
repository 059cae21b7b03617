"""Which paragraphs are titles: those that the outline names, and those in large or bold type."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bbi_filter.formats.pdf.document import Bookmark
from bbi_filter.formats.pdf.paragraphs import Paragraph, has_role
from bbi_filter.model.manuscript import Role

_NUMBER = re.compile(
    r"(?i:chapter|part|appendix|kapitel|teil|anhang) +(\d+|[A-Z]+)\b[.:]? *"
    r"|((?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.?(?: +|$)"
)
_PART = re.compile(r"(?i:part|teil) +(\d+|[IVX]+)\b")
_LARGE = 1.12
_LONGEST = 200
_MOST_PIECES = 3
"""A title may be set as several paragraphs, such as `Chapter 3` and the words below."""
_DEEPEST = 4


class Title(NamedTuple):
    pieces: Sequence[Paragraph]
    level: int
    number: str = ""
    skip: int = 0
    """How many characters at the start spell the number."""


def find_titles(
    paragraphs: Sequence[Paragraph], outline: Sequence[Bookmark], body_size: float
) -> dict[Paragraph, Title]:
    """By the paragraph with which each section starts."""
    on_sheet = defaultdict(list)
    for paragraph in paragraphs:
        on_sheet[paragraph.lines[0].sheet].append(paragraph)
    titles: dict[Paragraph, Title] = {}
    taken: set[Paragraph] = set()
    for bookmark in outline:
        free = [each for each in on_sheet[bookmark.sheet] if each not in taken]
        if pieces := _printed(bookmark.title, free):
            titles[pieces[0]] = _title(pieces, bookmark.level)
            taken.update(pieces)
    # An outline may leave out the lower levels, or be no more than a list of pages.
    levels = {_style(title.pieces[-1]): title.level for title in reversed(titles.values())}
    rest = [each for each in paragraphs if each not in taken and _stands_out(each, body_size)]
    groups: list[list[Paragraph]] = []
    for paragraph in rest:
        before = groups[-1][-1] if groups else None
        if (
            before
            and _NUMBER.fullmatch(before.text)
            and before.lines[0].sheet == paragraph.lines[0].sheet
        ):
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    styles = [_style(group[-1]) for group in groups]
    level = 0
    for style in sorted({*styles, *levels}, reverse=True):
        # The largest styles, if used once, are the title page's and make no level of their own.
        level = levels.get(style) or min(level + (level > 0 or styles.count(style) > 1), _DEEPEST)
        levels[style] = max(level, 1)
    for group, style in zip(groups, styles, strict=True):
        titles[group[0]] = _title(group, levels[style])
    return titles


def _printed(title: str, paragraphs: Sequence[Paragraph]) -> Sequence[Paragraph]:
    """The paragraphs that spell a bookmark's title, the largest if several do."""
    wanted = _letters(title)
    short = [each.text if len(each.lines) < 6 else "" for each in paragraphs]
    found = [
        paragraphs[start:end]
        for start in range(len(short))
        for end in range(start + 1, min(start + _MOST_PIECES, len(short)) + 1)
        if all(short[start:end]) and _letters(" ".join(short[start:end])) == wanted
    ]
    return max(found, key=lambda pieces: (_style(pieces[-1]), len(pieces)), default=())


def _letters(title: str) -> str:
    while (number := _NUMBER.match(title)) and title[number.end() :]:
        title = title[number.end() :]
    return "".join(filter(str.isalnum, title.casefold()))


def _style(paragraph: Paragraph) -> tuple[float, bool]:
    line = paragraph.lines[0]
    return line.size, has_role(line, Role.STRONG)


def _stands_out(paragraph: Paragraph, body_size: float) -> bool:
    if paragraph.role or len(paragraph.lines) > 4 or len(text := paragraph.text) > _LONGEST:
        return False
    size, bold = _style(paragraph)
    if size >= _LARGE * body_size:
        return bool(re.search(r"\w{2}|^\d$", text))
    wordy = re.search(r"[^\W\d]{3}", text) and text[-1] not in ".,:;" and not text[-1].isdigit()
    return bool(
        bold and wordy and size >= 0.98 * body_size and has_role(paragraph.lines[-1], Role.STRONG)
    )


def _title(pieces: Sequence[Paragraph], level: int) -> Title:
    text = " ".join(piece.text for piece in pieces)
    level = 0 if _PART.match(text) else level
    if (found := _NUMBER.match(text)) and text[found.end() :]:
        skip = min(found.end(), len(pieces[0].lines[0].text))
        return Title(pieces, level, found[1] or found[2], skip)
    return Title(pieces, level)
