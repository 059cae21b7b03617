"""Text that keeps its fonts between private characters, so that patterns can still read it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bbi_filter.config.heading_names import format_name
from bbi_filter.model.index import Heading, Piece, Style, by_style
from bbi_filter.rendering.words import reference_word, word_table
from bbi_filter.tex.text import merged

_OPENING = {Style.ITALIC: "\ue000", Style.CODE: "\ue001", Style.MATH: "\ue002"}
_STYLES = {sign: style for style, sign in _OPENING.items()}
_CLOSING = "\ue003"
_COLON = "\ue004"
"""In a title or in code, where it starts no subheading."""
_RUN = re.compile(f"([{''.join(_STYLES)}])([^{_CLOSING}]*){_CLOSING}?")
# An index also sets "see" and the pages of pictures in italics. They belong to no heading.
_SEE = reference_word().replace("?P<also>", "?:")
_PAGES = r"(?:[\s,;.–-]*+(?:\d++(?:[a-z]{1,2}\d*)?|[ivxl]++|passim)\b)++"
_APPARATUS = re.compile(
    rf"((?:^|[.,(])[\s.,;:(]*{_SEE}(?:\s+|$)|; |(?:^|,){_PAGES}[\s,;.]*$|^[\s.,;:]+|[\s,;:]+$)"
)


@dataclass(frozen=True, eq=False)
class Row:
    """An entry as it is printed, on one line."""

    indent: float
    text: str
    is_title: bool = False


def styled(pieces: Iterable[Piece]) -> str:
    parts: list[str] = []
    for text, style in by_style(pieces):
        # A title such as "1984" is no page number at the start of an entry.
        whole = style is not Style.ITALIC or (not parts and text.strip().isdecimal())
        for at, part in enumerate([text] if whole else _APPARATUS.split(text)):
            plain = at % 2 or style is Style.PLAIN or not part
            parts.append(part if plain else _OPENING[style] + part.replace(":", _COLON) + _CLOSING)
    return "".join(parts)


def heading_of(text: str) -> Heading:
    first, *rest = _RUN.split(text.replace(_COLON, ":"))
    pieces = [Piece(first)]
    for sign, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [Piece(inside, _STYLES[sign]), Piece(after)]
    # A line's end may have parted a run.
    for at in range(2, len(pieces) - 1, 2):
        if not pieces[at].text.strip() and pieces[at - 1].style is pieces[at + 1].style:
            pieces[at] = pieces[at]._replace(style=pieces[at - 1].style)
    return Heading(merged([Piece(x.text.replace(_CLOSING, ""), x.style) for x in pieces if x.text]))


def styled_name(*texts: str) -> str:
    """How `bbi.toml` spells the heading that has these levels."""
    return format_name(tuple(heading_of(text) for text in texts if text.strip()))


def as_outline(rows: Iterable[Row]) -> str:
    """The indexes among these rows as indented text, without their titles and letters."""
    rows = indexes_among([row for row in rows if row.text.strip()])
    depths = {indent: depth for depth, indent in enumerate(sorted({row.indent for row in rows}))}
    symbols = {words["symbols"] for words in word_table().values()}
    lines = []
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        text = row.text.strip(" ")
        letter = text in symbols or (len(text) == 1 and text.isupper())
        # "C" is an entry if it has subheadings.
        if not (letter and following and depths[following.indent] <= depths[row.indent]):
            lines.append("  " * depths[row.indent] + text)
    return "\n".join(lines)


def indexes_among(rows: list[Row]) -> list[Row]:
    """A whole book's rows come down to its indexes. An index by itself needs no title."""
    known = (words[key] for words in word_table().values() for key in ("title", "names"))
    word = "|".join(map(re.escape, known))
    title = re.compile(rf"(\w+ )?({word})(( of|:) .*)?|\w*register", re.IGNORECASE)
    opening = [row.is_title and bool(title.fullmatch(row.text.strip())) for row in rows]
    rows = rows[opening.index(True) :] if any(opening) else rows
    sections: list[list[Row]] = [[]]
    for row in rows:
        if not row.is_title:
            sections[-1].append(row)
        elif len(row.text.strip()) > 1:
            sections.append([])
    # What follows an index is another index, whatever its title, if its lines end in pages.
    paged = [
        section
        for section in sections
        if 4 * sum(bool(re.search(r"¶\d|\d\W?$", row.text)) for row in section) > len(section)
    ]
    return [row for section in (paged if any(opening) and paged else sections) for row in section]
