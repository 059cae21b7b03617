"""Commands that neither bbi nor the book defines."""

import re

from bbi_filter.manuscript import OPAQUE, Role
from bbi_filter.reading.latex import vocabulary
from bbi_filter.reading.latex.cursor import Cursor
from bbi_filter.reading.latex.literal import inline_code, show_display
from bbi_filter.reading.latex.marks import collect_marks, without_marks
from bbi_filter.reading.latex.reader import Reader

_NUMBER = (
    r"[-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?: ?(?:true ?)?(?:p[tc]|e[mx]|[cm]m|in|[bs]p|mu|fil+)\b)?"
)
_KEYWORD = r"=[a-z]*+|@[A-Z!]*+=?|(?:plus|minus|width|height|depth|to|by|at|spread|scaled)(?![a-z])"
_QUANTITY = re.compile(rf"(?:[ \t]*+(?:(?:{_KEYWORD})?\s*+{_NUMBER}|(?:{_KEYWORD})\s*+(?=\\)))++")
_KEY = re.compile(r"[=_]|\w[:/]\w|^\W*[\d.]+\s*[a-z]{0,2}\W*$|^[^ ]*\w\.\w|^[a-z]+[A-Z\d][^ ]*$")
_LITERAL = re.compile("verb|code|inline|tt|url|link|path", re.IGNORECASE)
_BETWEEN_ARGUMENTS = re.compile(r"\([-+\d\s.,a-z]{1,20}\)(?=[{(\[])|=\s*(?=[{\[])")
_ENDED_BY = {
    "csname": "\\endcsname", "ExplSyntaxOn": "\\ExplSyntaxOff", "xy": "\\endxy",
    "beginpicture": "\\endpicture", "begingl": "\\endgl", "pspicture": "\\endpspicture",
    "tikzpicture": "\\endtikzpicture", "tikz": ";",
}  # fmt: skip
"""Commands whose argument is code that stands in no braces."""


def unknown(reader: Reader, cursor: Cursor, name: str) -> None:
    """Take all that may be an argument. What looks like prose is read, but takes no mark."""
    prose = reader.prose
    prose.unsettle()
    prose.withdraw_spot()
    if not reader.printing:
        return
    spaced = cursor.text[cursor.at - 1].isspace()
    if cursor.source and (quantity := _QUANTITY.match(cursor.text, cursor.at, cursor.end)):
        cursor.at = quantity.end()
    elif not spaced and cursor.peek() in '|!+"' and _LITERAL.search(name):
        inline_code(reader, cursor, name)
        return
    arguments = _all_arguments(cursor, literal=bool(_LITERAL.search(name)))
    ending = None if name == "tikz" and arguments else _ENDED_BY.get(name)
    if ending and cursor.source and (code := cursor.delimited(ending)):
        show_display(reader, cursor, code)
        return
    texts = [] if vocabulary.KEYED.search(name) else list(filter(_is_prose, arguments))
    role = Role.DEFINED if vocabulary.DEFINING.fullmatch(name) else Role.PLAIN
    if len(arguments) == 1 and re.fullmatch("code|.*tt|.*inline", name):
        reader.show(
            cursor, " ".join(re.sub(r"\\(?=\W|_)", "", arguments[0].tex()).split()), Role.CODE
        )
        prose.unsettle()
        return
    for argument in arguments:
        if not any(argument is text for text in texts):
            collect_marks(reader, argument.tex())
            continue
        if argument is not texts[0]:
            prose.space()
        reader.read_argument(argument, role)
        prose.unsettle()
    if not texts and cursor.source:
        reader.show(cursor, OPAQUE)
        prose.unsettle()
        if spaced and not arguments:
            prose.space()


def _all_arguments(cursor: Cursor, literal: bool) -> list[Cursor]:
    cursor.star()
    arguments = []
    while True:
        if cursor.peek() == "{":
            arguments.append(cursor.argument(literal))
        elif not cursor.optional() and not cursor.take(_BETWEEN_ARGUMENTS):
            return arguments


def _is_prose(argument: Cursor) -> bool:
    tex = without_marks(argument.tex())
    if tex.count(" ") > 8 and tex.count("=") * 8 < tex.count(" "):
        return True
    return bool(tex.strip()) and not _KEY.search(re.sub(r"\$[^$]*\$|\\[a-z]+\{[^}]*\}", "", tex))
