"""What TeX does not read as prose: maths, code and addresses."""

import re

from bbi_filter.formats.latex.reading.cursor import BLANK_LINE, Cursor, uncommented
from bbi_filter.formats.latex.reading.marks import collect_marks, without_marks
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.tex.text import closing_brace

_MATHS_TOKEN = re.compile(rf"\\\)|\\.|[${{}}]|%[^\r\n]*|{BLANK_LINE.pattern}", re.DOTALL)
_LONGEST_CODE = 5000
_LINE = re.compile(r"[^\r\n]+")
_FENCED = re.compile(r"([^\s{])([^\r\n]*?)\1")


def show_maths(reader: Reader, cursor: Cursor, maths: Cursor) -> None:
    tex = maths.tex()
    if "\\index" in tex:
        collect_marks(reader, tex, reader.state.in_argument)
        tex = without_marks(tex)
    reader.show(cursor, " ".join(uncommented(tex).split()), Role.MATH)
    reader.settle(cursor)


def show_display(reader: Reader, cursor: Cursor, content: Cursor) -> None:
    """Display maths and pictures interrupt a paragraph without ending it."""
    tex = content.tex()
    collect_marks(reader, tex)
    reader.prose.space()
    reader.show(cursor, OPAQUE)
    reader.prose.unread(without_marks(tex))
    reader.prose.space()


def _maths(reader: Reader, cursor: Cursor, name: str) -> None:
    if not reader.printing:
        return
    if name == "$" and cursor.text.startswith("$", cursor.at, cursor.end):
        cursor.at += 1
        if content := reader.until_end(cursor, "$$"):
            show_display(reader, cursor, content)
        return
    depth, start, end = 0, cursor.at, cursor.end
    for token in _MATHS_TOKEN.finditer(cursor.text, start, end):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth and token[0] in ("$", "\\)"):
            cursor.at = token.end()
            show_maths(reader, cursor, cursor.part(start, token.start()))
            return
        if depth < 0 or token[0].isspace():
            end = token.start()
            break
    # Macros open or close it, or nothing does: the rest of the paragraph may be maths.
    reader.prose.unsettle()
    cursor.at = end
    if not cursor.source and cursor.outer and (content := reader.until_end(cursor.outer, "(")):
        show_maths(reader, cursor, content)


def _ensured_maths(reader: Reader, cursor: Cursor, name: str) -> None:
    show_maths(reader, cursor, cursor.argument())


def verbatim_argument(cursor: Cursor) -> Cursor | None:
    """What stands between braces or two like characters, where `%` is no comment."""
    while cursor.outer and not cursor.text[cursor.at : cursor.end].strip():
        cursor = cursor.outer
    start = cursor.at + 1
    if (
        cursor.text.startswith("{", cursor.at)
        and (end := closing_brace(cursor.text, start, min(cursor.end, start + _LONGEST_CODE))) >= 0
    ):
        cursor.at = end + 1
        return cursor.part(start, end)
    if fenced := _FENCED.match(cursor.text, cursor.at, cursor.end):
        cursor.at = fenced.end()
        return cursor.part(*fenced.span(2))
    return None


def macro_arguments(cursor: Cursor, signature: tuple[str, ...]) -> list[Cursor | None]:
    arguments: list[Cursor | None] = []
    for specifier in signature:
        letter, rest = specifier[0], specifier[1:]
        if letter == "s":
            arguments.append(Cursor.over("\\BooleanTrue" if cursor.star() else "\\BooleanFalse"))
        elif letter == "o":
            arguments.append(cursor.optional() or (Cursor.over(rest) if rest else None))
        elif letter == "v":
            arguments.append(verbatim_argument(cursor))
        elif letter == "u":
            arguments.append(cursor.delimited(rest))
        else:
            arguments.append(cursor.argument())
    return arguments


def inline_code(reader: Reader, cursor: Cursor, name: str) -> None:
    if cursor.text.startswith("*", cursor.at) and name in ("verb", "Verb"):
        cursor.at += 1
    if name != "verb" and cursor.text.startswith("[", cursor.at):
        cursor.optional()
    if name in ("mintinline", "mint"):
        cursor.argument()
    code = verbatim_argument(cursor)
    if not code and (rest := _LINE.match(cursor.text, cursor.at, cursor.end)):
        cursor.at = rest.end()  # Code that is never closed ends with its line.
    if name in ("url", "nolinkurl"):
        reader.show(cursor, OPAQUE)
    elif code:
        reader.show(cursor, " ".join(code.tex().split()), Role.CODE)
    reader.settle(cursor) if code else reader.prose.unsettle()


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("verb", "Verb", "lstinline", "mintinline", "mint", "spverb"), inline_code),
    **dict.fromkeys(("url", "nolinkurl", "path"), inline_code),
    "(": _maths,
    "ensuremath": _ensured_maths,
}
