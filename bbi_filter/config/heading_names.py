"""How `bbi.toml` spells a heading: `main > sub`, with *italics*, `code` and $maths$."""

import re
import unicodedata

from bbi_filter.config.decisions import LEVEL_SEPARATOR
from bbi_filter.model.index import Heading, Levels, Piece, Style

_STYLES = {"*": Style.ITALIC, "`": Style.CODE, "$": Style.MATH}
_FENCES = {style: fence for fence, style in _STYLES.items()}
_SPECIAL = re.compile(r"[\\*`$>]")
# Inside its fences a fence is doubled, which leaves the backslash to TeX and to code.
_TOKEN = re.compile(
    rf"\\(?P<escaped>{_SPECIAL.pattern})"
    r"|(?P<fence>[*`$])(?P<inside>(?!\s)(?:(?!(?P=fence)).|(?P=fence){2})++(?<!\s))(?P=fence)"
    rf"|(?P<separator>{LEVEL_SEPARATOR})|."
)


def parse_name(name: str) -> Levels:
    levels: list[list[Piece]] = [[]]
    for token in _TOKEN.finditer(" ".join(unicodedata.normalize("NFC", name).split())):
        pieces = levels[-1]
        if token["separator"]:
            levels.append([])
        elif fence := token["fence"]:
            pieces.append(Piece(token["inside"].replace(2 * fence, fence), _STYLES[fence]))
        else:
            before = pieces.pop().text if pieces and pieces[-1].style is Style.PLAIN else ""
            pieces.append(Piece(before + (token["escaped"] or token[0])))
    return tuple(Heading(tuple(pieces)) for pieces in levels if pieces)


def format_name(levels: Levels) -> str:
    """The inverse of `parse_name`, with backslashes only in a name that needs them."""
    bare = _spelled(levels, escaped=False)
    if not _SPECIAL.search("".join(h.text for h in levels)) or parse_name(bare) == levels:
        return bare
    return _spelled(levels, escaped=True)


def name_of(*texts: str) -> str:
    """The name of a heading whose levels are plain text."""
    return format_name(tuple(Heading.of(" ".join(text.split())) for text in texts if text.strip()))


def plain_name(levels: Levels) -> str:
    """For messages."""
    return LEVEL_SEPARATOR.join(heading.text for heading in levels)


def _spelled(levels: Levels, escaped: bool) -> str:
    def spelled(piece: Piece) -> str:
        if piece.style is Style.PLAIN:
            return _SPECIAL.sub(r"\\\g<0>", piece.text) if escaped else piece.text
        fence, core = _FENCES[piece.style], piece.text.strip()
        return piece.text.replace(core, fence + core.replace(fence, 2 * fence) + fence, bool(core))

    return LEVEL_SEPARATOR.join("".join(map(spelled, heading.pieces)) for heading in levels)
