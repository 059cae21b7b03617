"""The author's own marks, in each convention that reaches pandoc's AST."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.formats.docx.fields import entry_marks
from bbi_filter.formats.pandoc.nodes import Node, names, pieces
from bbi_filter.formats.pandoc.spans import parse_span
from bbi_filter.model.index import (
    SUBJECTS,
    Heading,
    Kind,
    Mark,
    Place,
    by_style,
    levels_of,
)
from bbi_filter.tex.makeindex import find_commands, parse_mark

DOCBOOK_NAMESPACE = "http://docbook.org/ns/docbook"

_WORD_SWITCHES = {"crossref": "t", "yomi": "y", "bold": "b"}
_ORG_MARK = re.compile(r"#\+index:\s*(.+)", re.IGNORECASE)
_ASCIIDOC_REFERENCE = re.compile(r"\s(>>|&>|&gt;&gt;|&amp;&gt;)\s+|,\s*(see|see-also)=")
_ASCIIDOC_SEE = (">>", "&gt;&gt;", "see")
_ASCIIDOC_LEVEL = re.compile(r'\s*"([^"]*)"|([^,]+)')


class MarkReader:
    """Reads one document's nodes in order: the end of a DocBook range names only its start."""

    def __init__(self, macros: Iterable[str] = ()) -> None:
        either = "|".join(re.escape(name.removeprefix("\\")) for name in macros)
        self._macro = re.compile(rf"(?<!\\)\\(?:{either or '(?!)'})(?![a-zA-Z])\*?")
        self._ranges: dict[str, Mark] = {}
        self.unreadable = 0
        """How many DocBook terms came without their words."""

    def read(self, node: Node, place: Place, length: int) -> tuple[Mark, ...]:
        """The marks in a Span, which prints `length` characters before `place`, or in raw text."""
        if node["t"] == "Span":
            marks = self._span(node, place, length)
        else:
            marks = _raw(node["c"][0], self._macro.sub(r"\\index", node["c"][1]), place)
        return tuple(mark for mark in marks if mark.levels)

    def _span(self, node: Node, place: Place, length: int) -> list[Mark]:
        (identifier, classes, attributes), inlines = node["c"]
        pairs = dict(attributes)
        if "indexref" in classes:
            switches = {
                letter: pairs[key] for key, letter in _WORD_SWITCHES.items() if key in pairs
            }
            return entry_marks(pairs.get("entry", ""), switches, place)
        if "indexterm" in classes or pairs.get("data-type") == "indexterm":
            return self._docbook(identifier, pairs, place)
        if "index" not in classes:
            return []
        if "term" in pairs:
            return _asciidoc(pairs["term"], place, length)
        return parse_span(pairs, Heading(tuple(by_style(pieces(inlines)))), place, length)

    def _docbook(self, identifier: str, pairs: Mapping[str, str], place: Place) -> list[Mark]:
        """DocBook's `indexterm`, and HTMLBook's, which an EPUB may hold."""
        if "startref" in pairs:
            start = self._ranges.pop(pairs["startref"], None)
            return [replace(start, place=place, kind=Kind.CLOSE)] if start else []
        levels = tuple(
            replace(level, sort=pairs.get(f"{key}-sortas", ""))
            for key in ("primary", "secondary", "tertiary")
            for level in levels_of([pairs.get(key, "")])
        )
        self.unreadable += not levels
        index = pairs.get("type", SUBJECTS)
        references = [
            Mark(levels, place, kind, target=target, index=index)
            for key, kind in (("see", Kind.SEE), ("seealso", Kind.SEE_ALSO))
            if (target := levels_of([pairs.get(key, "")]))
        ]
        mark = Mark(levels, place, principal=pairs.get("significance") == "preferred", index=index)
        # HTMLBook gives a term an identifier only to start a range; EPUB puts the file before it.
        if pairs.get("class") == "startofrange" or (identifier and "data-type" in pairs):
            mark = self._ranges[re.sub(r"^.*\.x?html?[_#]", "", identifier)] = replace(
                mark, kind=Kind.OPEN
            )
        return references or [mark]


def mark_macros(settings: Settings, metadata: Mapping[str, Any]) -> tuple[str, ...]:
    """`latex.marks`, which is needed before the document's own settings can take effect."""
    table = metadata.get("latex")
    own = table.get("marks") if isinstance(table, dict) else metadata.get("latex.marks")
    return (*settings.latex.marks, *names(own))


def _raw(language: str, source: str, place: Place) -> list[Mark]:
    if language in ("tex", "latex"):
        commands = [] if _defines_macro(source) else find_commands(source)
        return [parse_mark(command.entry, place, command.index) for command in commands]
    if language == "org" and (keyword := _ORG_MARK.match(source)):
        return [Mark(levels_of(keyword[1].split("!")), place)]
    return []


def _defines_macro(tex: str) -> bool:
    return bool(re.search(r"\\(?:(?:re)?new(?:command|environment)|providecommand|def\b)", tex))


def _asciidoc(term: str, place: Place, length: int) -> list[Mark]:
    """`a,b,c`, then any number of `>> see` and `&> see also`."""
    entry, *rest = _ASCIIDOC_REFERENCE.split(term)
    levels = levels_of(html.unescape("".join(level)) for level in _ASCIIDOC_LEVEL.findall(entry))
    references = []
    for sign, key, target in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        kind = Kind.SEE if (sign or key) in _ASCIIDOC_SEE else Kind.SEE_ALSO
        if to := levels_of([html.unescape(target.strip('"'))]):
            references.append(Mark(levels, place, kind, target=to))
    return references or [Mark(levels, place, length=length)]
