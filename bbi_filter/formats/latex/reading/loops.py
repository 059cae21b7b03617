"""pgffor's `\\foreach`, where it brings in files. Any other loop is taken to draw."""

import re

from bbi_filter.formats.latex.reading import includes
from bbi_filter.formats.latex.reading.cursor import COMMAND, Cursor, uncommented
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.formats.latex.reading.unknown import unknown_command

_VARIABLES = re.compile(r"\\[a-zA-Z]+(?:\s*/\s*\\[a-zA-Z]+)*")
_IN = re.compile("in")
_NUMBER = re.compile(r"-?\d{1,3}")


def _foreach(reader: Reader, cursor: Cursor, name: str) -> None:
    loop = cursor.copy()
    variables = loop.take(_VARIABLES)
    loop.optional()
    if not (variables and loop.take(_IN)):
        unknown_command(reader, cursor, name)
        return
    listed = loop.word()
    macro = reader.macros.get(listed.removeprefix("\\")) if COMMAND.fullmatch(listed) else None
    values = _values(macro.body if macro else listed)
    body = uncommented(loop.argument().tex()) if loop.peek() == "{" else ""
    if values is None or not _includes(reader, body):
        unknown_command(reader, cursor, name)
        return
    cursor.at, names = loop.at, COMMAND.findall(variables[0])
    for value in values:
        parts = _split(value, "/") if names[1:] else [value]
        text = body
        for variable, part in zip(names, parts + parts[-1:] * len(names), strict=False):
            part = part[1:-1] if part[:1] + part[-1:] == "{}" else part
            text = part.join(re.split(rf"\\{variable}(?![a-zA-Z])\s*", text))
            reader.charge(len(text))
        reader.read_inside(Cursor.over(text))


def _includes(reader: Reader, body: str) -> bool:
    """Whether it has a command for that, or a macro that has."""
    inner = (reader.macros[name].body for name in COMMAND.findall(body) if name in reader.macros)
    names = COMMAND.findall(" ".join([body, *inner]))
    return any(includes.HANDLERS.get(name) is includes.include for name in names)


def _values(listed: str) -> list[str] | None:
    """Those of `a, b` or `1, 3, ..., 9`. None for a range of anything but whole numbers."""
    values: list[str] = []
    items = iter(_split(listed, ","))
    for item in items:
        if "..." not in item:
            values += [item] * bool(item)
            continue
        ends = [*values[-2:], next(items, "")]
        if item != "..." or not values or not all(map(_NUMBER.fullmatch, ends)):
            return None
        *earlier, first, last = map(int, ends)
        step = sum(first - each for each in earlier) or (1 if first <= last else -1)
        values += map(str, range(first + step, last + (1 if step > 0 else -1), step))
    return values


def _split(text: str, separator: str) -> list[str]:
    """Outside braces."""
    parts, depth = [""], 0
    for character in text:
        depth += (character == "{") - (character == "}")
        if character == separator and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


HANDLERS: dict[str, Handler] = {"foreach": _foreach}
