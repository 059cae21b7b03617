"""Marks that pandoc's Markdown reader took for text, as it does when a `%` hides their end."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bbi_filter.formats.pandoc.ast import AstManuscript, read_ast
from bbi_filter.formats.pandoc.joining import split_words
from bbi_filter.formats.pandoc.nodes import SPACES, Node, plain_text
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import VERBATIM, Manuscript
from bbi_filter.tex.makeindex import find_commands

log = logging.getLogger(__name__)

BARE_PERCENT = re.compile(r"(?<!\\)%")

_START = re.compile(r"\\index(?:\[[^\]{}]*\])?\{")
_MOST_NODES = 100
_QUOTES = {"SingleQuote": "'", "DoubleQuote": '"'}
_STRAIGHT = str.maketrans("“”‘’", "\"\"''")


def read_mended(document: Node, macros: Sequence[str] = ()) -> AstManuscript:
    """Read a document that pandoc is about to print, once such marks are marks again."""
    manuscript = read_ast(document, macros)
    suspects = (passage for passage in manuscript.passages if "\\index" in passage.text)
    holders = dict.fromkeys(run.holder for passage in suspects for run in passage.runs)
    for holder in holders:
        holder.nodes[:] = split_words(holder.nodes)
        _mend(holder.nodes)
    if holders:
        manuscript = read_ast(document, macros)
    for _, mark in unclosed_marks(manuscript):
        log.warning("bbi: %s… never closes, so it is printed as text. Balance its braces.", mark)
    return manuscript


def unclosed_marks(manuscript: Manuscript) -> Iterator[tuple[Place, str]]:
    """Each `\\index{` that the text prints and never closes, with its first words."""
    for number, passage in enumerate(manuscript.passages):
        for found in _START.finditer(passage.text):
            rest = passage.text[found.start() :]
            code = any(run.role & VERBATIM for run in passage.runs_between(*found.span()))
            if not code and not next(find_commands(rest), None):
                yield Place(number, found.start()), rest[:40]


def _mend(inlines: list[Node]) -> None:
    position = 0
    while position < len(inlines):
        node = inlines[position]
        for start in _START.finditer(node["c"] if node["t"] == "Str" else ""):
            if _mend_at(inlines, position, start.start()):
                break
        position += 1


def _mend_at(inlines: list[Node], first: int, start: int) -> bool:
    tex = ""
    for last in range(first, min(first + _MOST_NODES, len(inlines))):
        tex += _tex(inlines[last])[start if last == first else 0 :]
        if command := next(find_commands(tex), None):
            break
    else:
        return False
    if "%" not in command.entry or inlines[last]["t"] != "Str":
        return False
    written, word = tex[: command.end], inlines[last]["c"]
    log.warning("bbi: %s has a bare %%, which starts a comment in TeX. Write \\%%.", written)
    before, after = inlines[first]["c"][:start], word[len(word) - len(tex) + command.end :]
    raw = {"t": "RawInline", "c": ["tex", BARE_PERCENT.sub(r"\\%", written)]}
    nodes: list[Node] = [{"t": "Str", "c": before}, raw, {"t": "Str", "c": after}]
    inlines[first : last + 1] = [node for node in nodes if node["c"]]
    return True


def _tex(node: Node) -> str:
    """What the author typed, as far as pandoc has kept it."""
    inside: Any = node.get("c")
    match node["t"]:
        case "Str":
            return re.sub(r"[\x00-\x1f\x7f]", " ", inside).translate(_STRAIGHT)
        case "RawInline":
            return str(inside[1])
        case "Math":
            return f"${inside[1]}$"
        case "Quoted":
            quote = _QUOTES[inside[0]["t"]]
            return quote + "".join(map(_tex, inside[1])) + quote
        case "Cite":
            return "".join(map(_tex, inside[1]))
    return " " if node["t"] in SPACES else plain_text(node)
