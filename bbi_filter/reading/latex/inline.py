"""Commands within a paragraph: fonts, symbols, maths, code, notes, and those bbi does not know."""

import re

from bbi_filter.manuscript import OPAQUE, Role
from bbi_filter.reading.latex import vocabulary
from bbi_filter.reading.latex.cursor import BLANK_LINE, Cursor, uncommented
from bbi_filter.reading.latex.marks import collect_marks, without_marks
from bbi_filter.reading.latex.prose import Draft
from bbi_filter.reading.latex.reader import Handler, Reader
from bbi_filter.tex import ACCENTS, SYMBOLS, accented, closing_brace

_NUMBER = r"[-+]?\s*(?:\d+[.,]?\d*|[.,]\d+)\s*(?:true\s*)?(?:p[tc]|e[mx]|[cm]m|in|[bs]p|mu|fil+)?"
_QUANTITY = re.compile(
    rf"(?:\s*(?:=|@[A-Z!]*=?|(?:plus|minus|width|height|depth|to|by|at)(?![a-z]))?\s*{_NUMBER})++"
)
_KEY = re.compile(r"[=_]|\w[:/]\w|^\W*[\d.]+\s*[a-z]{0,2}\W*$|^[^ ]*\w\.\w|^[a-z]+[A-Z\d][^ ]*$")
_MATHS_TOKEN = re.compile(rf"\\\)|\\.|[${{}}]|%[^\r\n]*|{BLANK_LINE.pattern}", re.DOTALL)
_DISPLAY_END = re.compile(r"\$\$|(?P<skip>\\.|%[^\r\n]*)", re.DOTALL)
_GLOSS_LINE = re.compile(r"\\\\|" + BLANK_LINE.pattern)
_FENCED = re.compile(r"([^\s{])([^\r\n]*?)\1")
_PARENTHESES = re.compile(r"\([-+\d\s.,a-z]{1,20}\)(?=[{(\[])")


def prose_arguments(cursor: Cursor, signature: str) -> list[tuple[Cursor, bool]]:
    """Take a command's arguments. Return the prose among them, and whether it can hold a mark."""
    found = []
    for letter in signature:
        if letter == "s":
            cursor.star()
        elif letter == "o":
            cursor.optional()
        else:
            argument = cursor.argument()
            found += [(argument, letter == "p")] if letter != "m" else []
    return found


def styled(signature: str, role: Role) -> Handler:
    def handle(reader: Reader, cursor: Cursor, name: str) -> None:
        for argument, safe in prose_arguments(cursor, signature):
            reader.read_argument(argument, role, safe)
        reader.settle(cursor)

    return handle


def _switch(reader: Reader, cursor: Cursor, name: str) -> None:
    role = vocabulary.SWITCHES[name]
    reader.state = reader.state._replace(role=role and reader.state.role | role)


def _silent(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.SILENT[name])
    reader.prose.unsettle()


def _space(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.SPACES.get(name, ""))
    reader.prose.space()


def _break(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.end_passage()


def _new_line(reader: Reader, cursor: Cursor, name: str) -> None:
    if cursor.text.startswith(("*", "["), cursor.at):
        prose_arguments(cursor, "so")
    reader.prose.end_passage() if reader.state.block & Role.TABLE else reader.prose.space()


def _reference(reader: Reader, cursor: Cursor, name: str) -> None:
    prose_arguments(cursor, vocabulary.REFERENCES[name])
    reader.show(cursor, OPAQUE)
    reader.prose.unsettle()


def _symbol(reader: Reader, cursor: Cursor, name: str) -> None:
    if SYMBOLS[name] == " ":
        reader.prose.space()
    else:
        reader.show(cursor, SYMBOLS[name])
        reader.settle(cursor)


def _accent(reader: Reader, cursor: Cursor, name: str) -> None:
    base = cursor.word()
    reader.show(cursor, accented(name, base if re.fullmatch(r"\\[ij]|[^\\{}\s]?", base) else ""))
    if base.startswith("\\") and cursor.text[cursor.at - 1].isalpha():
        cursor.at = max(cursor.at, cursor.ahead()[1]) if cursor.source else cursor.at
    reader.settle(cursor)


def _quotation(reader: Reader, cursor: Cursor, name: str) -> None:
    ((argument, _),) = prose_arguments(cursor, "st")
    reader.show(cursor, "“")
    reader.read_argument(argument, safe=name == "enquote")
    reader.show(cursor, "”")
    reader.settle(cursor)


def _xspace(reader: Reader, cursor: Cursor, name: str) -> None:
    # It looks at the next token, which must therefore not be a mark.
    reader.prose.unsettle()
    if cursor.peek() not in ",.'/?;:!~-)}{":
        reader.prose.space()


def _passage(reader: Reader, cursor: Cursor, name: str) -> None:
    signature, role = vocabulary.PASSAGES[name]
    for argument, safe in prose_arguments(cursor, signature):
        reader.read_passage(argument, role, safe)


def _note(reader: Reader, cursor: Cursor, name: str) -> None:
    ((argument, safe),) = prose_arguments(cursor, vocabulary.NOTES[name])
    prose, state = reader.prose, reader.state
    paragraph, done = prose.draft, prose.done
    prose.draft, prose.done = Draft(), paragraph.notes
    try:
        reader.read_inside(
            argument,
            role=Role.PLAIN,
            block=Role.NOTE | state.block & ~(Role.TITLE | Role.TABLE | Role.CAPTION),
            # LaTeX drops the text of a note in a table, and a mark with it.
            safe=safe and state.safe and not state.block & Role.TABLE,
            in_argument=state.in_argument or not reader.apparatus.verbatim_notes,
        )
        prose.end_passage()
    finally:
        paragraph.marks += [(paragraph.length, mark) for _, mark in prose.draft.marks]
        prose.draft, prose.done, paragraph.solid = paragraph, done, False


def show_maths(reader: Reader, cursor: Cursor, maths: Cursor) -> None:
    tex = maths.tex()
    if "\\index" in tex:
        collect_marks(reader, tex)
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
        if content := cursor.until(_DISPLAY_END):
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
    # A macro closes it, or nothing does: the rest of the paragraph may be maths.
    reader.prose.unsettle()
    cursor.at = end
    if not cursor.source:
        reader.state = reader.state._replace(safe=False) if reader.groups else reader.state


def _ensured_maths(reader: Reader, cursor: Cursor, name: str) -> None:
    show_maths(reader, cursor, cursor.argument())


def verbatim_argument(cursor: Cursor) -> Cursor | None:
    """What stands between braces or two like characters, where `%` is no comment."""
    while cursor.outer and not cursor.text[cursor.at : cursor.end].strip():
        cursor = cursor.outer
    start = cursor.at + 1
    if (
        cursor.text.startswith("{", cursor.at)
        and 0 <= (end := closing_brace(cursor.text, start)) < cursor.end
    ):
        cursor.at = end + 1
        return cursor.part(start, end)
    if fenced := _FENCED.match(cursor.text, cursor.at, cursor.end):
        cursor.at = fenced.end()
        return cursor.part(*fenced.span(2))
    return None


def inline_code(reader: Reader, cursor: Cursor, name: str) -> None:
    if cursor.text.startswith("*", cursor.at) and name in ("verb", "Verb"):
        cursor.at += 1
    if name != "verb" and cursor.text.startswith("[", cursor.at):
        cursor.optional()
    if name in ("mintinline", "mint"):
        cursor.argument()
    code = verbatim_argument(cursor)
    if name in ("url", "nolinkurl"):
        reader.show(cursor, OPAQUE)
    elif code:
        reader.show(cursor, " ".join(code.tex().split()), Role.CODE)
    reader.settle(cursor) if code else reader.prose.unsettle()


def _gloss(reader: Reader, cursor: Cursor, name: str) -> None:
    """Each line of an interlinear gloss is cut at its spaces and aligned word by word."""
    reader.prose.end_passage()
    for _ in range(name.count("l")):
        if line := cursor.until(_GLOSS_LINE):
            collect_marks(reader, line.tex())
            reader.prose.unread(without_marks(line.tex()))


def _example(reader: Reader, cursor: Cursor, name: str) -> None:
    """gb4e's short forms, `\\ea` to `\\z`."""
    reader.prose.end_passage()
    if name.startswith("z"):
        reader.close("ea")
        return
    if name != "ex":
        reader.open("ea", cursor)
        reader.state = reader.state._replace(block=reader.state.block | Role.EXERCISE, safe=False)
    if cursor.optional() and cursor.peek() == "{":
        reader.read_argument(cursor.argument())


def unknown(reader: Reader, cursor: Cursor, name: str) -> None:
    """Take all that may be an argument. What looks like prose is read, but takes no mark."""
    prose = reader.prose
    prose.unsettle()
    if not reader.printing:
        return
    spaced = cursor.text[cursor.at - 1].isspace()
    if cursor.source and (quantity := _QUANTITY.match(cursor.text, cursor.at, cursor.end)):
        cursor.at = quantity.end()
    elif not spaced and cursor.peek() in '|!+"' and re.search("verb|code|inline|tt", name, re.I):
        inline_code(reader, cursor, name)
        return
    arguments = _all_arguments(cursor)
    texts = [] if vocabulary.KEYED.search(name) else list(filter(_is_prose, arguments))
    role = Role.DEFINED if vocabulary.DEFINING.fullmatch(name) else Role.PLAIN
    role |= Role.CODE if re.fullmatch("code|.*tt|.*inline", name) else Role.PLAIN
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


def _all_arguments(cursor: Cursor) -> list[Cursor]:
    cursor.star()
    arguments = []
    while True:
        if cursor.peek() == "{":
            arguments.append(cursor.argument())
        elif not cursor.optional() and not cursor.take(_PARENTHESES):
            return arguments


def _is_prose(argument: Cursor) -> bool:
    tex = without_marks(argument.tex())
    if tex.count(" ") > 8 and tex.count("=") * 8 < tex.count(" "):
        return True
    return bool(tex.strip()) and not _KEY.search(re.sub(r"\$[^$]*\$|\\[a-z]+\{[^}]*\}", "", tex))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(SYMBOLS, _symbol),
    **dict.fromkeys(ACCENTS, _accent),
    **{name: styled(*meaning) for name, meaning in vocabulary.INLINE.items()},
    **dict.fromkeys(vocabulary.SWITCHES, _switch),
    **dict.fromkeys(vocabulary.SILENT, _silent),
    **dict.fromkeys((*vocabulary.SPACES, "\r"), _space),
    **dict.fromkeys(vocabulary.BREAKS, _break),
    **dict.fromkeys(vocabulary.REFERENCES, _reference),
    **dict.fromkeys(vocabulary.PASSAGES, _passage),
    **dict.fromkeys(vocabulary.NOTES, _note),
    **dict.fromkeys(("verb", "Verb", "lstinline", "mintinline", "mint", "spverb"), inline_code),
    **dict.fromkeys(("url", "nolinkurl", "path"), inline_code),
    **dict.fromkeys(("gll", "glll", "gllll"), _gloss),
    **dict.fromkeys(("ea", "eal", "ex", "z", "zl"), _example),
    **dict.fromkeys(("enquote", "say"), _quotation),
    "glt": _break,
    "\\": _new_line,
    "(": _maths,
    "ensuremath": _ensured_maths,
    "xspace": _xspace,
}
