"""One passage's text and runs from pandoc's inlines, and the way back from a place to a node."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from bbi_filter.formats.citations import keys_in_tex
from bbi_filter.formats.pandoc.classes import SOUL, inline_role
from bbi_filter.formats.pandoc.nodes import QUOTES, SPACES, Holder, Node, plain_text
from bbi_filter.model.manuscript import OPAQUE, VERBATIM, Passage, Role, Run

_WRAPPERS = {"Emph": Role.EMPHASIS, "Strong": Role.STRONG, "SmallCaps": Role.PLAIN}
# A mark breaks the underlining of LaTeX's soul package. Sub- and superscripts take none.
_CLOSED_WRAPPERS = frozenset({"Underline", "Strikeout", "Superscript", "Subscript"})
_HTML_ROLES = {"dfn": Role.DEFINED, "em": Role.EMPHASIS, "i": Role.EMPHASIS}
_HTML_ROLES |= {"strong": Role.STRONG, "b": Role.STRONG}
# A link cannot hold an anchor, and the others hold no prose.
_CLOSED_HTML = frozenset({"a", "button", "code", "kbd", "math", "samp", "svg", "text", "tt"})
_HTML_TAG = re.compile(r"<(/?)(\w+)")
_LABEL = re.compile(r"\{#[^\s{}]*\}")
"""Prints nothing, and only some readers take it off a table's caption."""
# bookdown's and pandoc-crossref's references and labels, and what is already opaque.
_NOT_WORDS = re.compile(rf"(?:@ref\(|\(#\w+:|\(ref:)[^() ]*\)|\{{#\S*|{OPAQUE}+")
_TEX_REFERENCE = re.compile(r"\\\w*(?:cite|ref)")
_CROSS_REFERENCE = re.compile(r"(?i)(fig|tbl|lst|sec|eq|thm|lem|cor|prp|cnj|def|exm|exr)[-:]")
"""Quarto and pandoc-crossref write these as citations."""
_URL = re.compile(r"\w+://|www\.|[^\s@]+@[^\s@]+\.\w+$")
_WHITE = re.compile(r"[^\S\xa0]")


class AstRun(Run, frozen=True):
    """The text of `holder.nodes[first:last]`: words and spaces, or one piece of code or maths."""

    holder: Holder
    first: int
    last: int
    as_written: bool = True
    """Whether each word prints just as it is written."""


@dataclass(slots=True)
class AstPassage(Passage):
    runs: Sequence[AstRun]


Point = tuple[int, int]
"""A node's position in its list, and how many of its characters precede the point."""


class Found(NamedTuple):
    """A node that may be an author's mark, and the part of the text that it wraps."""

    holder: Holder
    position: int
    start: int
    end: int


def as_printed(word: str) -> str:
    if "#" in word or OPAQUE in word or ("(" in word and ("@ref(" in word or "(ref:" in word)):
        word = _NOT_WORDS.sub(OPAQUE, _LABEL.sub("", word))
    if not word.isprintable():
        word = _WHITE.sub(" ", word.replace("\xad", ""))
    return word if word.isascii() else unicodedata.normalize("NFC", word)


class Prose:
    """Gathers a passage while walking its inlines."""

    def __init__(self, inlines: list[Node], markable: bool) -> None:
        self.runs: list[AstRun] = []
        self.notes: list[tuple[list[Node], bool, int]] = []
        self.found: list[Found] = []
        self.cited: list[tuple[str, int]] = []
        """Each key, and where its citation starts."""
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
        holder, role, markable, position = Holder(inlines), outer, allowed, 0
        closed: set[str] = set()
        while position < len(inlines):
            node = inlines[position]
            kind = node["t"]
            if kind == "Str" or (kind in SPACES and not self._spaced):
                position = self._words(holder, position, role, markable)
                continue
            if kind == "RawInline" and node["c"][0].startswith("html"):
                role = self._html(node["c"][1], role, outer, closed)
                markable = allowed and not closed
            if kind not in SPACES:
                self._element(holder, position, role, markable)
            position += 1

    def _words(self, holder: Holder, first: int, role: Role, markable: bool) -> int:
        """Make one run of the words and spaces from `first` on, and say where they end."""
        inlines, words, spaced = holder.nodes, [], False
        for position in range(first, len(inlines)):
            node = inlines[position]
            if node["t"] == "Str":
                words.append(node["c"].replace("\n", " "))
                spaced = False
            elif node["t"] in SPACES and not spaced:
                words.append(" ")
                spaced = True
            else:
                break
        text, last = "".join(words), first + len(words)
        as_written = as_printed(text) == text
        text = text if as_written else "".join(map(as_printed, words))
        self._run(text, role, markable, holder, first, last, as_written)
        return last

    def _run(
        self, text: str, role: Role, markable: bool, *source: *tuple[Holder, int, int, bool]
    ) -> None:
        if text:
            self.runs.append(
                AstRun(self._length, self._length + len(text), role, markable, *source)
            )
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

    def _element(self, holder: Holder, at: int, role: Role, markable: bool) -> None:
        node = holder.nodes[at]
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
            self._run(
                " ".join(inside[1].split()), role | verbatim, markable, holder, at, at + 1, True
            )
        elif kind == "Note":
            self.notes.append((inside, markable, self._length))
        elif kind == "Link" and not _URL.match(plain_text(inside[1])):
            self._walk(inside[1], role | Role.LINK, markable)
        elif kind == "Span" and "quarto-shortcode__" in inside[0][1]:
            self._run(OPAQUE, role, False, holder, at, at + 1, True)
        elif kind == "Span":
            self._span(holder, at, role, markable)
        elif kind == "RawInline":
            self.found.append(Found(holder, at, self._length, self._length))
            if _TEX_REFERENCE.match(inside[1]):
                self.cited += [(key, self._length) for key in keys_in_tex(inside[1])]
                self._add(OPAQUE)
        elif kind == "Cite":
            keys = (citation["citationId"] for citation in inside[0])
            self.cited += [(key, self._length) for key in keys if not _CROSS_REFERENCE.match(key)]
            self._add(OPAQUE)
        else:
            self._add(OPAQUE)

    def _span(self, holder: Holder, at: int, role: Role, markable: bool) -> None:
        attributes, inlines = holder.nodes[at]["c"]
        role |= inline_role(attributes)
        start = self._length
        allowed = markable and not role & Role.EXCLUDED and SOUL.isdisjoint(attributes[1])
        self._walk(inlines, role, allowed)
        self.found.append(Found(holder, at, start, self._length))


def find_points(passage: AstPassage, offsets: Iterable[int]) -> dict[int, tuple[Holder, Point]]:
    """Where in the AST each of these markable offsets of a passage lies."""
    points: dict[int, tuple[Holder, Point]] = {}
    for number, inside in groupby(sorted(set(offsets)), passage.run_at):
        run = passage.runs[number]
        points |= {offset: (run.holder, point) for offset, point in _points_in(run, list(inside))}
    return points


def _points_in(run: AstRun, offsets: list[int]) -> Iterator[tuple[int, Point]]:
    done, end = 0, run.start
    for position in () if run.role & VERBATIM else range(run.first, run.last):
        written = run.holder.nodes[position].get("c", " ").replace("\n", " ")
        printed = written if run.as_written else as_printed(written)
        start, end = end, end + len(printed)
        while (offset := offsets[done]) <= end:
            # A word that prints otherwise than it is written cannot be cut by counting.
            whole = offset == end or printed != written
            yield offset, (position + 1, 0) if whole else (position, max(offset - start, 0))
            if (done := done + 1) == len(offsets):
                return
    yield from ((offset, (run.last, 0)) for offset in offsets[done:])
