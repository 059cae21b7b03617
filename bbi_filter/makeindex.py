"""makeindex's syntax, `\\index[name]{sort@text!subheading|(textbf}`, read and written."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from bbi_filter.index import SUBJECTS, Heading, Kind, Levels, Mark, Piece, Place, Style
from bbi_filter.tex import LETTERS, closing_brace, printed, spelled

MOST_LEVELS = 3

_COMMAND = re.compile(r"\\index\s*(?:\[([^\]{}\n]*)\]\s*)?\{|\\.|%[^\n]*", re.DOTALL)
_SPECIAL = re.compile(r'\\"|"(.)|([!@|])', re.DOTALL)
_REFERENCE = re.compile(r"\\?(see|seealso|also|seeonly|alsosee)\s*\{(.*)\}", re.DOTALL | re.I)
_BOLD = re.compile(r"bf|bold|main|principal|primary|def|^bb$", re.IGNORECASE)
_LINE_BREAK = re.compile(r"(?<!\s)\s*\n\s*")
_RANGE_ENDS = {"(": Kind.OPEN, ")": Kind.CLOSE}
_ENCAPS = {Kind.POINT: "", Kind.OPEN: "(", Kind.CLOSE: ")"}
_PLAIN_LETTERS = str.maketrans({letter: name for name, letter in LETTERS.items()})


class Command(NamedTuple):
    """One `\\index[index]{entry}` in a text."""

    start: int
    end: int
    entry: str
    index: str  # type: ignore[assignment]


def find_commands(tex: str) -> Iterator[Command]:
    """The `\\index` commands in raw TeX, comments aside."""
    at = 0
    while found := _COMMAND.search(tex, at):
        at = found.end()
        if found[0].startswith("\\index"):
            if (end := closing_brace(tex, at)) < 0:
                return
            yield Command(found.start(), end + 1, tex[at:end], (found[1] or SUBJECTS).strip())
            at = end + 1


def parse_mark(entry: str, place: Place, index: str = SUBJECTS) -> Mark:
    """What the argument of `\\index` says. A mark that names nothing has no levels."""
    headings, *rest = _split(entry, "|", 1)
    levels = parse_levels(headings)
    encap = rest[0].strip() if rest else ""
    if reference := _REFERENCE.fullmatch(encap):
        kind = Kind.SEE_ALSO if "also" in reference[1].lower() else Kind.SEE
        return Mark(levels, place, kind, target=parse_levels(reference[2]), index=index)
    kind = _RANGE_ENDS.get(encap[:1], Kind.POINT)
    return Mark(levels, place, kind, bool(_BOLD.search(encap.lstrip("()"))), index=index)


def parse_levels(headings: str) -> Levels:
    """The levels of `sort@text!subheading`."""
    return tuple(level for level in map(_parse_heading, _split(headings, "!")) if level.pieces)


def _parse_heading(written: str) -> Heading:
    *keys, shown = (printed(_unquoted(part)) for part in _split(written, "@", 1))
    sort = "".join(piece.text for key in keys for piece in key)
    return Heading(shown or (keys[0] if keys else ()), sort, _LINE_BREAK.sub(" ", written))


def _split(text: str, separator: str, most: int = -1) -> list[str]:
    cuts = [found.start() for found in _SPECIAL.finditer(text) if found[2] == separator]
    cuts = cuts if most < 0 else cuts[:most]
    return [text[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def _unquoted(text: str) -> str:
    return _SPECIAL.sub(lambda found: found[1] or found[0], text)


def _quoted(tex: str) -> str:
    return re.sub(r'\\"|[!@"]', lambda found: found[0] if found[0][1:] else f'"{found[0]}', tex)


def format_mark(mark: Mark, *, in_argument: bool = False) -> str:
    """The whole `\\index{...}`.

    bbi's own spelling gives the same entry everywhere. Macros in maths or in the author's spelling
    do not: pass `in_argument` where the mark is sure to stand in another macro's argument.
    """
    levels = mark.levels
    if len(levels) > MOST_LEVELS:
        levels = (*levels[: MOST_LEVELS - 1], _joined(levels[MOST_LEVELS - 1 :]))
    entry = "!".join(_format_heading(heading, in_argument) for heading in levels)
    if mark.kind in _ENCAPS:
        encap = _ENCAPS[mark.kind] + "textbf" * mark.principal
    else:
        target = ", ".join(_shown(heading, in_argument) for heading in mark.target)
        encap = f"{mark.kind.replace('-', '')}{{{target}}}"
    name = f"[{mark.index}]" if mark.index else ""
    return f"\\index{name}{{{entry}{'|' * bool(encap)}{encap}}}"


def _joined(levels: Levels) -> Heading:
    pieces = [piece for level in levels for piece in (Piece(", "), *level.pieces)]
    return Heading(tuple(pieces[1:]))


def _format_heading(heading: Heading, in_argument: bool) -> str:
    if heading.written:
        return _unexpanded(heading.written) if in_argument else heading.written
    shown, key = _shown(heading, in_argument), _quoted(_sort_key(heading))
    return shown if key.lower() == shown.lower() else f"{key}@{shown}"


def _shown(heading: Heading, in_argument: bool) -> str:
    if heading.written:
        shown = _split(heading.written, "@", 1)[-1].strip()
        return _unexpanded(shown) if in_argument else shown
    texts = (
        _unexpanded(spelled([piece]))
        if in_argument and piece.style is Style.MATH
        else spelled([piece])
        for piece in heading.pieces
    )
    return _quoted("".join(texts))


def _unexpanded(tex: str) -> str:
    """TeX that, inside an argument, reaches the .idx file as `tex` does from running text."""

    def protect(found: re.Match[str]) -> str:
        spaces = found[2] or ""
        return f"\\string{found[1] or found[0]}" + "\\space " * len(spaces)

    return re.sub(r"(\\[a-zA-Z]+)( *)|\\.|~", protect, tex)


def _sort_key(heading: Heading) -> str:
    """The filing text in characters that makeindex orders well and TeX passes on unchanged."""
    text = heading.sort or re.sub(r"^[\"'‘“„«(\[]+(?=\w)", "", heading.text)
    if not heading.sort and any(piece.style is Style.MATH for piece in heading.pieces):
        text = re.sub(r"\\(math[a-z]+|operatorname|text[a-z]*)(?![a-zA-Z])|[\\{}]", "", text)
    text = unicodedata.normalize("NFKD", text)
    text = re.sub(r"(?<=[a-zA-Z])[\u0300-\u036f]+", "", text).translate(_PLAIN_LETTERS)
    text = re.sub(r"[–—]", "-", re.sub(r'["“”„«»‘]', "", text)).replace("’", "'")
    words = re.sub(r"[\\{}%#~^_&$|]", " ", unicodedata.normalize("NFC", text)).split()
    return " ".join(words) or "*"
