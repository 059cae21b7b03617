"""One passage's text and runs from pandoc's inlines, and the way back from a place to a node."""

import re
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

from bbi_filter.manuscript import OPAQUE, VERBATIM, Passage, Role, Run
from bbi_filter.reading.classes import SOUL, inline_role
from bbi_filter.reading.nodes import QUOTES, SPACES, Node, plain_text

_WRAPPERS = {"Emph": Role.EMPHASIS, "Strong": Role.STRONG, "SmallCaps": Role.PLAIN}
# LaTeX's soul package stops at a mark, and a script is too small a place for one.
_CLOSED_WRAPPERS = frozenset({"Underline", "Strikeout", "Superscript", "Subscript"})
_HTML_ROLES = {"dfn": Role.DEFINED, "em": Role.EMPHASIS, "i": Role.EMPHASIS}
_HTML_ROLES |= {"strong": Role.STRONG, "b": Role.STRONG}
# A link cannot hold an anchor, and the others hold no prose.
_CLOSED_HTML = frozenset({"a", "button", "code", "kbd", "math", "samp", "svg", "text", "tt"})
_HTML_TAG = re.compile(r"<(/?)(\w+)")
_LABEL = re.compile(r"\{#[^\s{}]*\}")
"""Prints nothing, and only some readers take it off a table's caption."""
# bookdown's and pandoc-crossref's references and labels, and what is already blotted out.
_NOT_WORDS = re.compile(rf"(?:@ref\(|\(#\w+:|\(ref:)[^() ]*\)|\{{#\S*|{OPAQUE}+")
_TEX_REFERENCE = re.compile(r"\\\w*(?:cite|ref)")
_URL = re.compile(r"\w+://|www\.|[^\s@]+@[^\s@]+\.\w+$")
_WHITE = re.compile(r"[^\S\xa0]")


class Origin(NamedTuple):
    """A run is `inlines[first:last]`: words and spaces, or one piece of code or maths."""

    inlines: list[Node]
    first: int
    last: int


class Spot(NamedTuple):
    """The point after `characters` characters of `inlines[position]`, or after it all if None."""

    inlines: list[Node]
    position: int
    characters: int | None


class Found(NamedTuple):
    """A node that may be an author's mark, and the part of the text that it wraps."""

    holder: list[Node]
    node: Node
    start: int
    end: int


def _printed(word: str) -> str:
    if "(" in word or "{#" in word or OPAQUE in word:
        word = _NOT_WORDS.sub(OPAQUE, _LABEL.sub("", word))
    if not word.isprintable():
        word = _WHITE.sub(" ", word.replace("\xad", ""))
    return word if word.isascii() else unicodedata.normalize("NFC", word)


class Prose:
    """Gathers a passage while walking its inlines."""

    def __init__(self, inlines: list[Node], markable: bool) -> None:
        self.runs: list[Run] = []
        self.notes: list[tuple[list[Node], bool]] = []
        self.found: list[Found] = []
        self.unread_words = 0
        self._parts: list[str] = []
        self._length = 0
        self._spaced = True
        self._walk(inlines, Role.PLAIN, markable)
        self.text = "".join(self._parts).rstrip(" ")
        while self.runs and self.runs[-1].end > len(self.text):
            last = self.runs.pop()
            if last.start < len(self.text):
                self.runs.append(last._replace(end=len(self.text)))

    def _add(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)
            self._spaced = text[-1] == " "

    def _walk(self, inlines: list[Node], outer: Role, allowed: bool) -> None:
        role, markable, position, count = outer, allowed, 0, len(inlines)
        closed: set[str] = set()
        while position < count:
            node = inlines[position]
            kind = node["t"]
            if kind == "Str" or kind in SPACES:
                position = self._words(inlines, position, role, markable)
                continue
            if kind == "RawInline" and node["c"][0].startswith("html"):
                role = self._html(node["c"][1], role, outer, closed)
                markable = allowed and not closed
            self._element(Origin(inlines, position, position + 1), role, markable)
            position += 1

    def _words(self, inlines: list[Node], first: int, role: Role, markable: bool) -> int:
        """Make one run of the words and spaces from `first` on, and say where they end."""
        if inlines[first]["t"] != "Str" and self._spaced:
            return first + 1
        words, last, spaced = [], first, False
        for last in range(first, len(inlines) + 1):
            kind = inlines[last]["t"] if last < len(inlines) else ""
            if kind == "Str":
                words.append(inlines[last]["c"])
                spaced = False
            elif kind in SPACES and not spaced:
                words.append(" ")
                spaced = True
            else:
                break
        text = "".join(words)
        if _printed(text) != text:
            text = "".join(map(_printed, words))
        self._run(text, role, markable, Origin(inlines, first, last))
        return last

    def _run(self, text: str, role: Role, markable: bool, origin: Origin) -> None:
        if text:
            self.runs.append(Run(self._length, self._length + len(text), role, markable, origin))
            self._add(text)

    def _html(self, source: str, role: Role, outer: Role, closed: set[str]) -> Role:
        """The role of what follows a raw tag. `closed` follows the tags that admit no mark."""
        if not (tag := _HTML_TAG.match(source)):
            return role
        name = tag[2].lower()
        if name == "br" and not self._spaced:
            self._add(" ")
        if tag[1]:
            closed.discard(name)
        elif name in _CLOSED_HTML and not source.endswith("/>"):
            closed.add(name)
        meaning = _HTML_ROLES.get(name, Role.PLAIN)
        return role & ~meaning | outer if tag[1] else role | meaning

    def _element(self, origin: Origin, role: Role, markable: bool) -> None:
        node = origin.inlines[origin.first]
        kind, inside = node["t"], node.get("c", [])
        if kind in _WRAPPERS:
            self._walk(inside, role | _WRAPPERS[kind], markable)
        elif kind in _CLOSED_WRAPPERS:
            self._walk(inside, role, False)
        elif kind == "Quoted":
            opening, closing = QUOTES[inside[0]["t"]]
            self._add(opening)
            self._walk(inside[1], role, markable)
            self._add(closing)
        elif kind == "Math" and inside[0]["t"] == "DisplayMath":
            self.unread_words += len(inside[1].split())
            self._add(OPAQUE)
        elif kind in ("Code", "Math"):
            verbatim = Role.CODE if kind == "Code" else Role.MATH
            self._run(" ".join(inside[1].split()), role | verbatim, markable, origin)
        elif kind == "Note":
            self.notes.append((inside, markable))
        elif kind == "Link" and not _URL.match(plain_text(inside[1])):
            self._walk(inside[1], role | Role.LINK, markable)
        elif kind == "Span" and "quarto-shortcode__" in inside[0][1]:
            self._run(OPAQUE, role, False, origin)
        elif kind == "Span":
            self._span(origin.inlines, node, role, markable)
        elif kind == "RawInline":
            self.found.append(Found(origin.inlines, node, self._length, self._length))
            if _TEX_REFERENCE.match(inside[1]):
                self._add(OPAQUE)
        else:
            self._add(OPAQUE)

    def _span(self, holder: list[Node], node: Node, role: Role, markable: bool) -> None:
        attributes, inlines = node["c"]
        role |= inline_role(attributes)
        start = self._length
        allowed = markable and not role & Role.EXCLUDED and SOUL.isdisjoint(attributes[1])
        self._walk(inlines, role, allowed)
        self.found.append(Found(holder, node, start, self._length))


def find_spots(passage: Passage, offsets: list[int]) -> list[Spot]:
    """Where in the AST each of these ascending, markable offsets of a passage lies."""
    spots = []
    current, position, reached = None, 0, 0
    for offset in offsets:
        run = passage.runs[bisect_left(passage.runs, offset, key=lambda run: run.end)]
        inlines, first, last = run.origin
        if run.role & VERBATIM:
            spots.append(Spot(inlines, first, None))
            continue
        if run is not current:
            current, position, reached = run, first, run.start
        while True:
            word = inlines[position].get("c", " ")
            printed = _printed(word)
            if reached + len(printed) >= offset or position == last - 1:
                break
            position, reached = position + 1, reached + len(printed)
        # A word that prints otherwise than it is written cannot be cut by counting.
        whole = offset - reached >= len(printed) or printed != word
        spots.append(Spot(inlines, position, None if whole else max(offset - reached, 0)))
    return spots
