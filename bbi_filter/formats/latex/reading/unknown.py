"""Commands and environments that neither bbi nor the book defines."""

import re

from bbi_filter.formats.latex.reading import vocabulary
from bbi_filter.formats.latex.reading.citing import note_citations
from bbi_filter.formats.latex.reading.cursor import Cursor, uncommented
from bbi_filter.formats.latex.reading.literal import inline_code, show_display
from bbi_filter.formats.latex.reading.marks import collect_marks, without_marks
from bbi_filter.formats.latex.reading.reader import Reader
from bbi_filter.model.manuscript import OPAQUE, Role

_NUMBER = (
    r"[-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?: ?(?:true ?)?(?:p[tc]|e[mx]|[cm]m|in|[bs]p|mu|fil+)\b)?"
)
_KEYWORD = r"=[a-z]*+|@[A-Z!]*+=?|(?:plus|minus|width|height|depth|to|by|at|spread|scaled)(?![a-z])"
_QUANTITY = re.compile(rf"(?:[ \t]*+(?:(?:{_KEYWORD})?\s*+{_NUMBER}|(?:{_KEYWORD})\s*+(?=\\)))++")
_KEY = re.compile(r"[=_]|\w[:/]\w|^\W*[\d.]+\s*[a-z]{0,2}\W*$|^[^ ]*\w\.\w|^[a-z]+[A-Z\d][^ ]*$")
_LITERAL = re.compile("verb|code|inline|tt|url|link|path", re.IGNORECASE)
_BETWEEN_ARGUMENTS = re.compile(r"\([-+\d\s.,a-z]{1,20}\)(?=[{(\[])|=\s*(?=[{\[])")
_CITATION_NOTES = re.compile(r"(?:\([^()]{0,200}\)){1,2}")
_INPUT = re.compile(r"\\input(?![a-zA-Z@])\s*+\{?([^{}\s\\]*)\}?")
_SAMPLE = 5000
_PLACEMENT = re.compile(r"\*|\([^()]{0,40}\)|<[^<>]{0,80}>")
_STRUCTURE = re.compile(
    r"\\(chapter|(sub)*section|include|subfile|(sub)?import|item|footnote|cite[pt]?)(?![a-zA-Z])"
    r"|\\begin\{(figure|table|equation|verbatim|lstlisting|minted)\*?\}"
)
_NO_WORDS = re.compile(r"\$[^$]*\$|\\\[[^][]*\\\]|\\[a-zA-Z]++(\[[^][]*\])?(\{[^{}\s]*\})?|\\.")
_CODE_SIGNS = re.compile(r"[=_<>#]|\w\(|[)\]}];")
_RUN_OF_WORDS = re.compile(r"(?<!\S)(?:[^\W\d_][\w'’-]*+[,;:]?\s++){3}[^\W\d_]")
_SENTENCE_END = re.compile(r"[^\W\d][.?!:…]['\"”’»)}]*(\s|$)")
_ENDED_BY = {
    "csname": "\\endcsname", "ExplSyntaxOn": "\\ExplSyntaxOff", "xy": "\\endxy",
    "beginpicture": "\\endpicture", "begingl": "\\endgl", "pspicture": "\\endpspicture",
    "tikzpicture": "\\endtikzpicture", "tikz": ";",
}  # fmt: skip
"""Commands whose argument is code that stands in no braces."""


def unknown_command(reader: Reader, cursor: Cursor, name: str) -> None:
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
    if name.endswith("cites"):
        cursor.take(_CITATION_NOTES)
    arguments = _all_arguments(cursor, literal=bool(_LITERAL.search(name)))
    ending = None if name == "tikz" and arguments else _ENDED_BY.get(name)
    if ending and cursor.source and (code := cursor.delimited(ending)):
        show_display(reader, cursor, code)
        return
    note_citations(reader, name, arguments)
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


def kind_of_text(reader: Reader, tex: str) -> str:
    """`prose` if unknown TeX is plainly that, `listing` if it is code, or else `text`."""
    tex = _INPUT.sub(lambda found: _opening(reader, found[1]) or found[0], uncommented(tex))
    if _STRUCTURE.search(tex):
        return "prose"
    words = _NO_WORDS.sub("", tex)
    if len(_CODE_SIGNS.findall(words)) * 5 > len(words.split()) and not _INPUT.search(tex):
        return "listing"
    # A table's columns may be of maths or of numbers.
    plain = "\\caption{" in tex or (_RUN_OF_WORDS.search(words) and _SENTENCE_END.search(tex))
    return "prose" if plain and "&" not in words else "text"


def _opening(reader: Reader, name: str) -> str:
    """Enough of an included file to tell its kind by, and a sign that it must be read."""
    path = reader.files.find(name.strip())
    return f"\\input {uncommented(reader.files.load(path).text[:_SAMPLE])}" if path else ""


def read_parameters(reader: Reader, content: Cursor) -> None:
    """Take all that may be a parameter of an unknown environment. None of it takes a mark."""
    while True:
        for argument in _all_arguments(content, literal=False):
            if " " in argument.tex().strip() and _is_prose(argument):
                reader.read_passage(argument, Role.PLAIN)
            else:
                collect_marks(reader, argument.tex())
        if not (placement := _PLACEMENT.match(content.text, content.at, content.end)):
            return
        content.at = placement.end()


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
