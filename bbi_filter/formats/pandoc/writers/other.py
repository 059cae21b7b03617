"""Any other writer: the HTML template's lists, links and emphasis, as elements of the AST."""

from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

from bbi_filter.formats.pandoc.nodes import (
    Node,
    attributes,
    math,
    node,
    plain_text,
    raw_inline,
    words,
)
from bbi_filter.formats.pandoc.writers.inserting import add_anchors, add_raw
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex

WITHOUT_ANCHORS = frozenset(
    "ansi bbcode bbcode_fluxbb bbcode_hubzilla bbcode_phpbb bbcode_steam bbcode_xenforo dokuwiki "  # noqa: SIM905
    "fb2 haddock icml man ms plain pptx rtf tei texinfo textile zimwiki".split()
)
"""Writers that may drop a Span's identifier, so that a link to it would lead nowhere."""

_WRAPPERS = {"em": "Emph", "i": "Emph", "strong": "Strong", "b": "Strong"}
_BLOCKS = {"Plain", "Para", "BulletList", "Div"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6"}
_CONTAINERS = {"div", "section", "nav", "dl", "dt", "dd"}


def add_marks(job: Job) -> None:
    if job.format == "org":
        add_raw(job, "org", ((at, f"<<{anchor_of(at)}>>") for at in job.starts()))
    elif job.format not in WITHOUT_ANCHORS:
        add_anchors(job)


def add_indexes(job: Job) -> None:
    linked = job.format not in WITHOUT_ANCHORS

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        page = job.fill("index.html.j2", index=index, title="", level=slot.level, format="other")
        converter = _Converter(job.format)
        converter.feed(page)
        return [*slot.opening(index), slot.body(converter.blocks())]

    place_indexes(job, job.by_section() if linked else job.by_section(None), write)


class _Element(NamedTuple):
    tag: str
    pairs: dict[str, str]
    children: list[Node]


class _Converter(HTMLParser):
    def __init__(self, output_format: str) -> None:
        super().__init__()
        self._format = output_format
        self._open = [_Element("", {}, [])]

    def blocks(self) -> list[Node]:
        self.close()
        while len(self._open) > 1:
            self._close()
        return _as_blocks(self._open[0].children)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self._open[-1].children.append({"t": "LineBreak"})
        else:
            self._open.append(_Element(tag, {key: value or "" for key, value in attrs}, []))

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self._open):
            while self._close() != tag:
                pass

    def handle_data(self, data: str) -> None:
        self._open[-1].children.extend(words(data))

    def _close(self) -> str:
        element = self._open.pop()
        self._open[-1].children.extend(self._converted(*element))
        return element.tag

    def _converted(self, tag: str, pairs: dict[str, str], children: list[Node]) -> list[Node]:
        if tag in ("ul", "ol"):
            items = [child["c"][1] for child in children if child["t"] == "Div"]
            return [node("BulletList", items)]
        if tag == "li":
            return [node("Div", attributes(), _as_blocks(children))]
        if tag in ("style", "script"):
            return []
        if tag in _CONTAINERS or any(child["t"] in _BLOCKS for child in children):
            return _as_blocks(children)
        if tag in _PARAGRAPHS:
            return [node("Para", children)]
        return self._inline(tag, pairs, children)

    def _inline(self, tag: str, pairs: dict[str, str], children: list[Node]) -> list[Node]:
        if "data-tex" in pairs:
            return [math(pairs["data-tex"])]
        if tag == "code":
            return [node("Code", attributes(), "".join(_text(child) for child in children))]
        if tag in _WRAPPERS:
            return [node(_WRAPPERS[tag], children)]
        if self._format in WITHOUT_ANCHORS:
            return children
        if self._format == "org":
            return _linked_in_org(pairs, children)
        if "href" in pairs:
            return [node("Link", attributes(), children, [pairs["href"], ""])]
        return [node("Span", attributes(pairs["id"]), children)] if "id" in pairs else children


def _linked_in_org(pairs: dict[str, str], children: list[Node]) -> list[Node]:
    """pandoc writes `[[#name]]`, which in Org finds only a heading."""
    if "href" in pairs:
        opening = raw_inline("org", f"[[{pairs['href'].removeprefix('#')}][")
        # The zero-width space is Org's own escape: a heading may end in a bracket.
        closing = "\u200b" * plain_text(children).endswith("]") + "]]"
        return [opening, *children, raw_inline("org", closing)]
    return [raw_inline("org", f"<<{pairs['id']}>>"), *children] if "id" in pairs else children


def _text(inline: Node) -> str:
    return str(inline["c"]) if inline["t"] == "Str" else " "


def _as_blocks(children: list[Node]) -> list[Node]:
    blocks: list[Node] = []
    for is_block, group in groupby(children, key=lambda child: child["t"] in _BLOCKS):
        nodes = list(group)
        filled = [at for at, each in enumerate(nodes) if each["t"] != "Space"]
        if filled:
            blocks += nodes if is_block else [node("Plain", nodes[filled[0] : filled[-1] + 1])]
    return blocks
