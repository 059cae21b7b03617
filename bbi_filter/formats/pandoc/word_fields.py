"""Word's `XE` fields, as pandoc's reader gives them."""

import re
from collections.abc import Mapping

from bbi_filter.model.index import SUBJECTS, Heading, Kind, Mark, Piece, Place, levels_of
from bbi_filter.rendering.words import reference_word

_LEVEL = re.compile(r"(?:\\.|[^:])+")
SEPARATOR = "\ue000"
"""Parts the `\\y` switch, which pandoc keeps, from the range and index that bbi appends to it."""
_INDEXES = {"i": SUBJECTS, "n": "names"}


def field_marks(pairs: Mapping[str, str], place: Place) -> list[Mark]:
    """Colons part the levels, and a semicolon starts a sort key."""
    reading, kind, index = [*pairs.get("yomi", "").split(SEPARATOR), "", ""][:3]
    readings = [*_LEVEL.findall(reading)]
    levels = tuple(
        _heading(level, readings.pop(0) if readings else "")
        for level in _LEVEL.findall(pairs.get("entry", ""))
    )
    index = _INDEXES.get(index.lower(), index.lower())
    text = _unescaped(pairs.get("crossref", ""))
    word = re.match(rf"{reference_word(abbreviated=True)}(?::?\s+|$)", text)
    references = [
        Mark(levels, place, Kind.SEE_ALSO if word and word["also"] else Kind.SEE, False, to, index)
        for target in text[word.end() if word else 0 :].split(";")
        if (to := levels_of([target]))
    ]
    end = Kind(kind) if kind in (Kind.OPEN, Kind.CLOSE) else Kind.POINT
    return references or [Mark(levels, place, end, "bold" in pairs, index=index)]


def _heading(level: str, reading: str) -> Heading:
    text, *sort = map(_unescaped, re.split(r"(?<!\\);", level))
    return Heading((Piece(text),), "".join(sort) or reading.strip())


def _unescaped(text: str) -> str:
    return re.sub(r"\\(\W)", r"\1", text).strip()
