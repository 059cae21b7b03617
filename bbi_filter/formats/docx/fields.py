"""Word's `XE` and `INDEX` fields: how bbi spells them, and what those of others mean."""

import re
import string
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bbi_filter.model.index import (
    SUBJECTS,
    Heading,
    Kind,
    Mark,
    Piece,
    Place,
    Style,
    by_style,
    joined,
    levels_of,
)
from bbi_filter.rendering.spelling import as_text, as_word_runs
from bbi_filter.rendering.words import reference_word, words_for

_INDEXES = {"": SUBJECTS, "i": SUBJECTS, "n": "names"}
_LEVEL = re.compile(r"(?:\\.|[^:])+")
# LibreOffice saves quotation marks in an argument without their backslashes.
_ARGUMENT = r'(?:["“](?P<quoted>(?:\\.|.)*?)(?:["”](?=\s*(?:\\|$))|$)|(?P<bare>[^\s\\]+))'
_START = re.compile(rf"\s*(?P<name>\w*)\s*{_ARGUMENT}?", re.DOTALL)
_SWITCH = re.compile(rf"\\(?P<name>\S)\s*{_ARGUMENT}?", re.DOTALL)


class Instruction(NamedTuple):
    name: str
    """In capitals."""
    argument: str
    switches: Mapping[str, str]
    """By letter. Arguments keep their backslashes."""


def parse_instruction(text: str) -> Instruction:
    start = _START.match(text)
    assert start
    switches = {
        found["name"].lower(): found["quoted"] or found["bare"] or ""
        for found in _SWITCH.finditer(text, start.end())
    }
    # The argument may also follow the switches, of which these two take none of their own.
    argument = start["quoted"] or start["bare"] or switches.get("b") or switches.get("i") or ""
    return Instruction(start["name"].upper(), argument, switches)


def index_name(switches: Mapping[str, str]) -> str:
    """The index to which a field belongs."""
    entry_type = switches.get("f", "").lower()
    return _INDEXES.get(entry_type, entry_type)


def entry_marks(entry: str, switches: Mapping[str, str], place: Place) -> list[Mark]:
    """An `XE` field, its range aside. Colons part the levels, and a semicolon starts a sort key."""
    readings = _LEVEL.findall(switches.get("y", ""))
    headings = (
        _heading(level, readings.pop(0) if readings else "") for level in _LEVEL.findall(entry)
    )
    levels, index = tuple(heading for heading in headings if heading.text), index_name(switches)
    text = _unescaped(switches.get("t", ""))
    word = re.match(rf"{reference_word(abbreviated=True)}(?::?\s+|$)", text)
    references = [
        Mark(levels, place, Kind.SEE_ALSO if word and word["also"] else Kind.SEE, False, to, index)
        for target in text[word.end() if word else 0 :].split(";")
        if (to := levels_of([target]))
    ]
    return references or [Mark(levels, place, principal="b" in switches, index=index)]


def _heading(level: str, reading: str) -> Heading:
    text, *sort = map(_unescaped, re.split(r"(?<!\\);", level))
    return Heading((Piece(text),), "".join(sort) or reading.strip())


def _unescaped(text: str) -> str:
    return re.sub(r"\\(\W)", r"\1", text).strip()


def entry_types(names: Iterable[str], written: Mapping[str, str]) -> dict[str, str]:
    """The `\\f` of each index. Word tells types apart by their first letter alone.

    `written` are the types that the author's own fields have.
    """
    types = {name: letter for letter, name in _INDEXES.items()} | dict(written) | {SUBJECTS: ""}
    for name in sorted(set(names).difference(types)):
        free = set(string.ascii_lowercase) - {"i", *(each[:1].lower() for each in types.values())}
        letters = (letter for letter in name.lower() + string.ascii_lowercase if letter in free)
        types[name] = next(letters, "z")
    return types


def entry_field(mark: Mark, bookmark: str, entry_type: str, language: str) -> str:
    """The runs of an `XE` field. Word gives an entry the italics of its mark."""
    levels = [piece for level in mark.levels for piece in (Piece(":"), *_level(level))]
    pieces = [Piece(' XE "'), *levels[1:], Piece('"')]
    if mark.target:
        words = words_for(language)
        word = words.see if mark.kind is Kind.SEE else words.see_also
        target = _escaped(joined(mark.target), r'["\\]')
        pieces += [Piece(' \\t "'), Piece(word.capitalize(), Style.ITALIC), Piece(" ")]
        pieces += [*target, Piece('"')]
    switches = " \\b" * mark.principal + f' \\r "{bookmark}"' * bool(bookmark)
    pieces.append(Piece(f"{switches}{_type_switch(entry_type)} "))
    runs = as_word_runs(by_style(pieces), element="w:instrText")
    return field_character("begin") + runs + field_character("end")


def index_instruction(entry_type: str, run_in: bool) -> str:
    # LibreOffice 7.4 crashes at `\h` or `\r` of a typed index on a page with columns. It overlooks
    # capitals, which mean the same to Word.
    letters, inline = ("\\H", " \\R") if entry_type else ("\\h", " \\r")
    return f'INDEX {letters} "A" \\e ", "{inline * run_in}{_type_switch(entry_type)}'


def field_character(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def bookmark_start(number: int, name: str) -> str:
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'


def bookmark_end(number: int) -> str:
    return f'<w:bookmarkEnd w:id="{number}"/>'


def _type_switch(entry_type: str) -> str:
    return f' \\f "{entry_type}"' * bool(entry_type)


def _level(heading: Heading) -> list[Piece]:
    """Word files a level under what follows its semicolon."""
    keyed = heading.sort.lower() not in ("", as_text(heading.pieces).lower())
    return [*_escaped(heading.pieces), *[Piece(";"), *_escaped((Piece(heading.sort),))] * keyed]


def _escaped(pieces: tuple[Piece, ...], special: str = r'["\\:;]') -> list[Piece]:
    return [
        Piece(
            re.sub(special, r"\\\g<0>", as_text([piece])),
            Style.ITALIC if piece.style is Style.ITALIC else Style.PLAIN,
        )
        for piece in pieces
    ]
