"""Follow the branch that TeX would take where that is plain to see, and both where it is not."""

import re

from bbi_filter.formats.latex.reading.cursor import Cursor
from bbi_filter.formats.latex.reading.reader import Handler, Reader

_PRIMITIVES = """if ifx ifnum ifdim ifodd ifcase ifcat ifdefined ifcsname ifvmode ifhmode ifmmode
    ifinner ifvoid ifeof iftrue iffalse ifpdf ifxetex ifluatex ifPDFTeX ifXeTeX ifLuaTeX ifpdftex
    iftutex""".split()  # noqa: SIM905
_BRANCHING = re.compile(r"\\(if[a-zA-Z@]*|else|fi)(?![a-zA-Z@])(\s*\{)?|\\.|%[^\r\n]*", re.DOTALL)
_OPERAND = r"(?:\\[a-zA-Z@]+(?:\{[^{}]*\})?|#\d|-?[\d.]+[a-z]{0,2})"
_COMPARISON = re.compile(rf"({_OPERAND}+)\s*([<=>])\s*({_OPERAND}+)")
_TWO_TOKENS = re.compile(r"(\\[a-zA-Z@]+|#\d|[^{}\s])\s*(\\[a-zA-Z@]+|#\d|[^{}\s])?")
_EQUAL = re.compile(r"\\equal\s*\{([^\\{}]*)\}\s*\{([^\\{}]*)\}")
_FLAG = re.compile(r"\\boolean\s*\{([^}]*)\}")
_TWO_WAY = (
    "ifthenelse iftoggle ifbool ifblank ifstrempty ifdef ifundef ifcsdef @ifundefined IfFileExists"
    " IfBooleanTF IfValueTF IfNoValueTF IfBooleanT IfValueT IfNoValueT IfBooleanF IfValueF"
    " IfNoValueF @ifpackageloaded ifglsentryexists ifglsused"
)


def _test(reader: Reader, cursor: Cursor, name: str) -> bool | None:
    if name == "ifmmode":
        return False
    if name in ("ifnum", "ifdim") and (found := cursor.take(_COMPARISON)):
        left, sign, right = found.groups()
        if re.fullmatch(r"\d{1,9} \d{1,9}", f"{left} {right}"):
            return sign == "<=>"[(int(left) >= int(right)) + (int(left) > int(right))]
    elif name in ("if", "ifx") and cursor.peek() == "0":
        return False
    elif name in ("if", "ifx", "ifcat"):
        cursor.take(_TWO_TOKENS)
    elif name == "ifdefined":
        return cursor.word()[1:] in reader.handlers or None
    return reader.flags.get(name[2:])


def _skip_branch(reader: Reader, cursor: Cursor, stop_at_else: bool) -> str:
    depth = 0
    for found in _BRANCHING.finditer(cursor.text, cursor.at, cursor.end):
        name = found[1] or ""
        if not depth and (name == "fi" or (name == "else" and stop_at_else)):
            cursor.at = found.end(1)
            return name
        known = reader.handlers.get(name)
        opens = known is _if or (
            not known and not found[2] and name.startswith("if") and name != "iff"
        )
        depth += opens - (name == "fi")
    if cursor.source and reader.printing:
        fault = cursor.unbalanced("this conditional has no \\fi; add it")
        if reader.fault:
            raise reader.fault
        reader.doubt(fault)
    elif not cursor.source:
        cursor.at = cursor.end
    return "fi"


def _if(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.unsettle()
    outcome = _test(reader, cursor, name)
    if outcome is not False or _skip_branch(reader, cursor, stop_at_else=True) == "else":
        reader.conditions.append(outcome)


def _else(reader: Reader, cursor: Cursor, name: str) -> None:
    reader.prose.unsettle()
    if reader.conditions and (name == "fi" or reader.conditions[-1]):
        reader.conditions.pop()
        if name == "else":
            _skip_branch(reader, cursor, stop_at_else=False)


def undeclared_if(reader: Reader, cursor: Cursor, name: str) -> bool:
    """Follow a flag that a class or package declares, so that its `\\else` is not misread."""
    if is_flag := name.startswith("if") and name != "iff" and cursor.peek() != "{":
        _if(reader, cursor, name)
    return is_flag


def _new_flag(reader: Reader, cursor: Cursor, command: str) -> None:
    flag = cursor.word().removeprefix("\\if")

    def setter(value: bool) -> Handler:
        return lambda reader, *_: _set(reader, flag, value)

    reader.flags.setdefault(flag, False)
    reader.handlers |= {
        f"if{flag}": _if,
        f"{flag}true": setter(True),
        f"{flag}false": setter(False),
    }


def _set(reader: Reader, flag: str, value: bool) -> None:
    # Set under a condition that bbi could not decide, it may be either.
    if None in reader.conditions:
        reader.flags.pop(flag, None)
    else:
        reader.flags[flag] = value


def _set_flag(reader: Reader, cursor: Cursor, command: str) -> None:
    flag = cursor.word()
    _set(
        reader,
        flag,
        (cursor.word() if command.startswith("set") else command).lower().endswith("true"),
    )


def _decide(reader: Reader, name: str, test: Cursor) -> bool | None:
    tex = test.tex().strip()
    if name in ("iftoggle", "ifbool"):
        return reader.flags.get(tex)
    if name in ("ifblank", "ifstrempty") or name.startswith("IfNoValue"):
        return not tex
    if name.startswith(("IfValue", "IfBoolean")):
        return tex not in ("", "\\BooleanFalse")
    if name.startswith("ifgls"):
        return tex in (reader.spelled_out if name == "ifglsused" else reader.glossary)
    if name == "IfFileExists":
        return True if reader.files.find(tex) else None
    if equal := _EQUAL.fullmatch(tex):
        return equal[1] == equal[2]
    return reader.flags.get(flag[1]) if (flag := _FLAG.fullmatch(tex)) else None


def _two_way(reader: Reader, cursor: Cursor, name: str) -> None:
    outcome = _decide(reader, name, cursor.argument())
    letters = re.search(r"(?<=[a-z])[TF]$", name)
    branches = [(letter == "T", cursor.argument()) for letter in (letters[0] if letters else "TF")]
    reader.prose.unsettle()
    for when, branch in branches:
        if outcome in (when, None):
            reader.conditions.append(None if outcome is None else False)
            reader.read_argument(branch, safe=outcome is not None)
            reader.conditions.pop() if reader.conditions else None
            reader.prose.unsettle()


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_PRIMITIVES, _if),
    **dict.fromkeys(("else", "fi"), _else),
    **dict.fromkeys(("newif", "newboolean", "provideboolean", "newbool", "newtoggle"), _new_flag),
    **dict.fromkeys(("setboolean", "setbool", "settoggle"), _set_flag),
    **dict.fromkeys(("toggletrue", "togglefalse", "booltrue", "boolfalse"), _set_flag),
    **dict.fromkeys(_TWO_WAY.split(), _two_way),
}
