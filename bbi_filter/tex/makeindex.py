"""makeindex's syntax, `\\index[name]{sort@text!subheading|(textbf}`, read and written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bbi_filter.model.index import SUBJECTS, Heading, Kind, Levels, Mark, Place, Style, at_most
from bbi_filter.tex.text import LETTERS, closing_brace, printed, spelled

MOST_LEVELS = 3
BOLD, NOTE = "textbf", "default"
"""Page formats. xindy drops a page in a format that its style lacks, so a note takes xindy's name
for a plain page. makeindex makes a macro of that name, which `bbi mark` defines."""
SPARE = "textit"
"""The one other format that xindy knows. In a book with no use for it, it is a note under xindy,
which prints its own plain pages without a macro, and a bold note under makeindex."""

_COMMAND = re.compile(r"\\index\s*(?:\[([^\]{}\n]*)\]\s*)?\{|\\.|%[^\n]*", re.DOTALL)
_SPECIAL = re.compile(r'\\["\\]|"(.)|([!@|])', re.DOTALL)
_REFERENCE = re.compile(r"\\?(see|seealso|also|seeonly|alsosee)\s*\{(.*)\}", re.DOTALL | re.I)
_BOLD = re.compile(r"bf|bold|main|principal|primary|def(?!ault)|^bb$", re.IGNORECASE)
_PAGES = re.compile(r"(?:\w[-.]|[\divxlc., -])+")
_NO_FORMAT = {"", "hyperpage", BOLD, NOTE}
_SHORTHAND = re.compile(r'(?<!\\)"([aouAOUs])')
_LINE_BREAK = re.compile(r"(?<!\s)\s*\n\s*")
_PLAIN_WORDS = re.compile(r"[a-zA-Z,.-]+(?: [a-zA-Z,.-]+)*")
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
        target = parse_levels(reference[2])
        return Mark(levels, place, kind, target=target, index=index, written=entry)
    kind, macro = _RANGE_ENDS.get(encap[:1], Kind.POINT), encap.lstrip("()")
    bold, own = bool(_BOLD.search(macro)), "" if macro in _NO_FORMAT else _unquoted(macro)
    return Mark(levels, place, kind, bold, index=index, page_format=own, written=entry)


def encap_of(entry: str) -> str:
    """What follows the bar, less the sign of a range."""
    return "".join(_split(entry, "|", 1)[1:]).strip().lstrip("()")


def can_spare(marks: Iterable[Mark]) -> bool:
    """Whether these marks print nothing in italics that is a page, or looks like one."""
    return not any(
        SPARE in mark.page_format
        or any(
            piece.style is Style.ITALIC and _PAGES.fullmatch(piece.text)
            for level in (*mark.levels, *mark.target)
            for piece in level.pieces
        )
        for mark in marks
    )


def fields_of(heading: str) -> tuple[str, ...]:
    """The key and text of one level, by which makeindex tells entries apart."""
    return tuple(filter(None, map(_unquoted, _split(heading, "@", 1))))


def rejection(entry: str) -> str:
    """Why makeindex would reject an entry; empty if it takes it."""
    headings, *rest = _split(entry, "|", 1)
    levels = [_split(level, "@") for level in _split(headings, "!")]
    unhidden = re.sub(r'["\\].', "", entry, flags=re.DOTALL)
    if unhidden.endswith('"') or closing_brace(f"{unhidden}}}", 0) != len(unhidden):
        return 'has a " that hides a brace. Write "" for a quotation mark.'
    if len(levels) > MOST_LEVELS:
        return f'has more than {MOST_LEVELS} levels. Join two, or write "! for an exclamation mark.'
    if any(level[2:] for level in levels):
        return 'has two @ in one level. Write "@ for the sign itself.'
    for sign in "!@|" if rest else "":
        if _split(rest[0], sign)[1:]:
            mend = "Part a target's levels with a comma, or write" if sign == "!" else "Write"
            return f'has {sign} after the bar. {mend} "{sign} for the sign itself.'
    for depth, (key, *shown) in enumerate(levels):
        if not key and (not depth or any(shown) or any(map(any, levels[depth + 1 :]))):
            return 'has an empty level or sort key. Write "! and "@ for the signs themselves.'
    return ""


def parse_levels(headings: str) -> Levels:
    """The levels of `sort@text!subheading`."""
    return tuple(level for level in map(_parse_heading, _split(headings, "!")) if level.pieces)


@lru_cache(maxsize=2**14)  # A book repeats its headings, and the filter reads each mark twice.
def _parse_heading(written: str) -> Heading:
    *keys, shown = (printed(_umlauts(_unquoted(part))) for part in _split(written, "@", 1))
    sort = "".join(piece.text for key in keys for piece in key)
    return Heading(shown or (keys[0] if keys else ()), sort, _LINE_BREAK.sub(" ", written))


def _umlauts(tex: str) -> str:
    """babel's `"a` and `"s`, unless another quotation mark shows that they are none."""
    text = _SHORTHAND.sub(lambda found: "ß" if found[1] == "s" else f'\\"{found[1]}', tex)
    return tex if re.search(r'(?<!\\)"', text) else text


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
    levels = at_most(MOST_LEVELS, mark.levels)
    entry = "!".join(_format_heading(heading, in_argument) for heading in levels)
    if mark.kind in _ENCAPS:
        encap = _ENCAPS[mark.kind] + (_quoted(mark.page_format) or BOLD * mark.principal)
    else:
        target = ", ".join(_shown(heading, in_argument) for heading in mark.target)
        encap = f"{mark.kind.replace('-', '')}{{{target}}}"
    name = f"[{mark.index}]" if mark.index else ""
    return f"\\index{name}{{{entry}{'|' * bool(encap)}{encap}}}"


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
    if _PLAIN_WORDS.fullmatch(text := heading.sort or heading.text):
        return text
    text = heading.sort or re.sub(r"^[\"'‘“„«(\[]+(?=\w)", "", heading.text)
    if not heading.sort and any(piece.style is Style.MATH for piece in heading.pieces):
        text = re.sub(r"\\(math[a-z]+|operatorname|text[a-z]*)(?![a-zA-Z])|[\\{}]", "", text)
    text = unicodedata.normalize("NFKD", text)
    text = re.sub(r"(?<=[a-zA-Z])[\u0300-\u036f]+", "", text).translate(_PLAIN_LETTERS)
    text = re.sub(r"[–—]", "-", re.sub(r'["“”„«»‘]', "", text)).replace("’", "'")
    words = re.sub(r"[\\{}%#~^_&$|]", " ", unicodedata.normalize("NFC", text)).split()
    key = " ".join(words)
    # makeindex files a bare number apart, and one that has only lost its sign is none.
    return key + " 0" * (key.isdecimal() and key != text) or "*"
