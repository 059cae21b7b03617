"""Acronyms and glossary terms, which the text names by key."""

import re

from bbi_filter.formats.latex.reading.cursor import Cursor
from bbi_filter.formats.latex.reading.reader import Handler, Reader
from bbi_filter.model.manuscript import OPAQUE
from bbi_filter.tex.text import printed_text

_VALUE = re.compile(r"\b(name|short|long)\s*=\s*(\{(?:[^{}]|\{[^{}]*\})*\}|[^,]*)")
_ACRONYM_PACKAGE = ("acro", "acrodef", "newacro")
_BY_KEYS = ("newglossaryentry", "longnewglossaryentry", "provideglossaryentry", "DeclareAcronym")


def _declare(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.optional()
    key = cursor.word()
    if command in _BY_KEYS:
        values = dict(_VALUE.findall(cursor.word()))
        short = values.get("name") or values.get("short", key)
        long = values.get("long", short)
    else:
        short = (cursor.options() or key) if command in _ACRONYM_PACKAGE else cursor.word()
        long = cursor.word()
    reader.glossary[key] = printed_text(short), printed_text(long)


def _use(reader: Reader, cursor: Cursor, command: str) -> None:
    cursor.star(), cursor.optional()
    key = cursor.word()
    short, long = reader.glossary.get(key, (key, key) if key.isupper() else (OPAQUE, OPAQUE))
    name = command.lower()
    plural = "s" if name.endswith(("p", "pl", "plural")) and short != OPAQUE else ""
    # A package spells an acronym out where it is first used.
    first = name in ("ac", "acp", "gls", "glspl") and key not in reader.spelled_out
    reader.spelled_out.add(key)
    if long != short and (first or re.search("^acf|full|first", name)):
        text = f"{long}{plural} ({short}{plural})"
    else:
        text = (long if re.search("^acl|long", name) else short) + plural
    reader.show(cursor, text[:1].upper() + text[1:] if command[0].isupper() else text)
    reader.prose.unsettle()


_USES = """ac acp acs acsp acl aclp acf acfp gls glspl glstext glsplural glsfirst acrshort acrlong
    acrfull acrshortpl acrlongpl acrfullpl glsxtrshort glsxtrlong glsxtrfull glsentryshort
    glsentrylong glsentrytext"""
HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*_ACRONYM_PACKAGE, *_BY_KEYS, "newacronym", "newabbreviation"), _declare),
    **dict.fromkeys(f"{_USES} {_USES.title()}".split(), _use),
}
