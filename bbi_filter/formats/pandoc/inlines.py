"""One passage's text and runs from pandoc's inlines, and the way back from a place to a node."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from bbi_filter.formats.pandoc.classes import SOUL, inline_role
from bbi_filter.formats.pandoc.joining import JOINT
from bbi_filter.formats.pandoc.nodes import QUOTES, SPACES, Node, plain_text
from bbi_filter.model.manuscript import OPAQUE, VERBATIM, Passage, Role, Run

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
_WORD_OR_JOINT = re.compile(f"[^{JOINT}]+|{JOINT}")
_WHITE = re.compile(r"[^\S\xa0]")


class Origin(Struct, frozen=True):
    """A run is `inlines[first:last]`: words and spaces, or one piece of code or maths."""

    inlines: list[Node]
    first: int
    last: int
    as_written: bool = True
    """Whether each word prints just as it is written."""


class Spot(Struct, frozen=True):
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


class _Stretch(Struct, frozen=True):
    """Some of `inlines[position]`, from its character `start` on."""

    position: int
    start: int
    length: int
    printed: str
    as_written: bool
    last: bool


def _stretches(origin: Origin) -> Iterator[_Stretch]:
    """A run's nodes. One that does not print as it is written comes word by word."""
    for position in range(origin.first, origin.last):
        written = origin.inlines[position].get("c", " ")
        spaced = written.replace(JOINT, " ")
        if origin.as_written or _printed(spaced) == spaced:
            yield _Stretch(position, 0, len(spaced), spaced, as_written=True, last=True)
            continue
        for word in _WORD_OR_JOINT.finditer(written):
            text = word[0].replace(JOINT, " ")
            printed, last = _printed(text), word.end() == len(written)
            yield _Stretch(position, word.start(), len(text), printed, printed == text, last)


def _printed(word: str) -> str:
    if "#" in word or OPAQUE in word or ("(" in word and ("@ref(" in word or "(ref:" in word)):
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
                self.runs.append(replace(last, end=len(self.text)))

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
        origin, text = Origin(inlines, first, last), "".join(words).replace(JOINT, " ")
        if _printed(text) != text:
            origin = replace(origin, as_written=False)
            text = "".join(stretch.printed for stretch in _stretches(origin))
        self._run(text, role, markable, origin)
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
    spots: list[Spot] = []
    for run, inside in groupby(offsets, passage.run_at):
        spots += _spots_in(passage.runs[run], inside)
    return spots


def _spots_in(run: Run, offsets: Iterable[int]) -> Iterator[Spot]:
    inlines, first = run.origin.inlines, run.origin.first
    if run.role & VERBATIM:
        yield from (Spot(inlines, first, None) for _ in offsets)
        return
    stretches = _stretches(run.origin)
    stretch, reached = next(stretches), run.start
    for offset in offsets:
        while reached + len(stretch.printed) < offset and (following := next(stretches, None)):
            stretch, reached = following, reached + len(stretch.printed)
        # A word that prints otherwise than it is written cannot be cut by counting.
        whole = offset - reached >= len(stretch.printed) or not stretch.as_written
        within = stretch.length if whole else max(offset - reached, 0)
        characters = None if whole and stretch.last else stretch.start + within
        yield Spot(inlines, stretch.position, characters)
