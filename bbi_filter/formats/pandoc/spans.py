"""The span syntax, `[term]{.index entry="a!b"}`, read and written."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bbi_filter.model.index import SUBJECTS, Heading, Kind, Levels, Mark, Piece, Place, Style
from bbi_filter.tex.makeindex import find_commands, format_mark, parse_mark

_LEVEL = re.compile(r"((?:!!|[^!])*)(?:!|$)")
_RANGE_ENDS = {"open": Kind.OPEN, "close": Kind.CLOSE}
_FONTS = {style.value: style for style in Style}
# pandoc decodes entities in an attribute, and none of these can then end a table cell or a span.
_SYNTAX = re.compile(r'["\\|`$<>\[\]{}]|&(?=#?\w+;)|^ |[^\S ]')


def parse_span(pairs: Mapping[str, str], shown: Heading, place: Place, length: int) -> list[Mark]:
    """The marks of a span that has these attributes and prints `shown`."""
    index = pairs.get("index", SUBJECTS)
    if "tex" in pairs:
        return [replace(parse_mark(pairs["tex"], place, index), length=length)]
    levels = _levels(pairs["entry"]) if pairs.get("entry") else (shown,) if shown.text else ()
    fonts, keys = (_split(pairs.get(key, "")) + [""] * len(levels) for key in ("font", "sort"))
    levels = tuple(
        replace(Heading.of(level.text, _FONTS[font]) if font in _FONTS else level, sort=key)
        for level, font, key in zip(levels, fonts, keys, strict=False)
    )
    references = [
        Mark(levels, place, kind, target=target, index=index)
        for kind in (Kind.SEE, Kind.SEE_ALSO)
        if (target := _levels(pairs.get(kind, "")))
    ]
    kind = _RANGE_ENDS.get(pairs.get("range", ""), Kind.POINT)
    principal = pairs.get("mention") == "principal"
    return references or [Mark(levels, place, kind, principal, (), index, length)]


def span_attributes(mark: Mark) -> dict[str, str]:
    """The attributes that say all of a mark; `tex` joins them where the others fall short."""
    fonts = [level.pieces[0].style for level in mark.levels]
    pairs = {
        "entry": _joined([level.text for level in mark.levels]),
        "sort": _joined(_keys(mark)),
        "font": _joined(fonts) if set(fonts) != {Style.PLAIN} else "",
        "range": mark.kind if mark.kind in _RANGE_ENDS else "",
        "mention": "principal" if mark.principal else "",
        "index": mark.index,
    }
    if mark.target:
        pairs[mark.kind] = _joined([level.text for level in mark.target])
    pairs = {key: value for key, value in pairs.items() if value}
    [read] = parse_span(pairs, Heading((Piece(""),)), mark.place, 0)
    if read != replace(mark, length=0) or _keys(read) != _keys(mark):
        pairs["tex"] = next(find_commands(format_mark(mark))).entry
    return pairs


def _keys(mark: Mark) -> list[str]:
    """A heading that the author wrote for makeindex gets no key that it did not have."""
    return [
        "" if level.sort == level.text or "@" not in (level.written or "@") else level.sort
        for level in mark.levels
    ]


def span_ending(mark: Mark) -> str:
    """All of a span but its opening bracket and the words that it wraps."""
    pairs = (f"{key}={quoted(value)}" for key, value in span_attributes(mark).items())
    return f"]{{.index {' '.join(pairs)}}}"


def quoted(value: str) -> str:
    return '"' + _SYNTAX.sub(lambda found: f"&#{ord(found[0])};", value) + '"'


def _split(value: str) -> list[str]:
    """The levels of `a!b`, in which `!!` is an exclamation mark."""
    return [level.replace("!!", "!").strip() for level in _LEVEL.findall(value)]


def _levels(value: str) -> Levels:
    return tuple(Heading.of(level) for level in _split(value) if level)


def _joined(levels: list[str] | list[Style]) -> str:
    return "!".join(level.replace("!", "!!") for level in levels) if any(levels) else ""
