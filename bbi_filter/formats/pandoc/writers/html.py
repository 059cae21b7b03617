"""HTML and EPUB: terms wrapped in anchors, and the index from the HTML template."""

import html
import re
from collections.abc import Iterator

from bbi_filter.formats.pandoc.nodes import (
    Node,
    attributes,
    math,
    node,
    nodes_in,
    raw_block,
    raw_inline,
    replace_nodes,
)
from bbi_filter.formats.pandoc.writers.clearing import TERM_CLASS, clear_marks, is_anchor
from bbi_filter.formats.pandoc.writers.inserting import add_anchors
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, blocks_of, place_indexes
from bbi_filter.rendering.labels import titles_before
from bbi_filter.rendering.printed import PrintedIndex

_FLAVOURS = {"epub": "epub3", "epub3": "epub3", "epub2": "epub2"}
_SPLIT = {*_FLAVOURS, "chunkedhtml"}
_MATH = r'<span class="bbi-math" data-tex="(?P<tex>[^"]*)">[^<]*</span>'
_LINK = r"<a\s(?P<attributes>[^>]*)>(?P<text>.*?)</a>"
_LOCATOR = rf"""(?=<a\s[^>]*href=["']#bbi-\d){_LINK}"""
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)


def add_marks(job: Job) -> None:
    for place, span in add_anchors(job).items():
        if (
            not span["c"][1]
            and job.format not in _FLAVOURS
            and titles_before(job.manuscript, place)
        ):
            span["c"][0][2].append(["data-for", "title"])  # The style then highlights the title.
    blocks = job.document["blocks"]
    bookdown = job.format not in _SPLIT and _is_bookdowns(blocks)
    if bookdown:
        # bookdown points each link at the page that holds its target, but does not look in notes.
        replace_nodes(blocks, lambda each: [*_take_anchors(each), each])
    clear_marks(job.manuscript.mark_nodes)
    if bookdown or job.format == "chunkedhtml":
        _add_to_each_page(blocks, highlighter(job))


def add_indexes(job: Job) -> None:
    # Only a link that is an element of the AST gets the right file, or the `--id-prefix` that its
    # anchor gets. The index's own anchors are raw, and get no prefix.
    pattern = re.compile(f"{_MATH}|{_LINK if job.format in _SPLIT else _LOCATOR}", re.DOTALL)

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        flavour = _FLAVOURS.get(job.format, "html")
        page = job.fill("index.html.j2", index=index, title="", level=slot.level, format=flavour)
        return [*slot.opening(index), node("Plain", list(_inlines(page.strip(), pattern)))]

    place_indexes(job, job.by_section(), write)


def _is_bookdowns(blocks: list[Node]) -> bool:
    raw = (block["c"][1] for block in blocks_of("RawBlock", blocks))
    return any(source.startswith("<!--chapter:end:") for source in raw)


def _take_anchors(note: Node) -> Iterator[Node]:
    for span in nodes_in(note["c"], "Span") if note["t"] == "Note" else ():
        if is_anchor(span) and (identifier := span["c"][0][0]):
            yield node("Span", attributes(identifier, [TERM_CLASS]), [])
            span["c"][0] = attributes()


def _inlines(source: str, pattern: re.Pattern[str]) -> Iterator[Node]:
    done = 0
    for found in pattern.finditer(source):
        if found.start() > done:
            yield raw_inline("html", source[done : found.start()])
        done = found.end()
        if found["tex"] is not None:
            yield math(html.unescape(found["tex"]))
            continue
        pairs = {
            key: html.unescape(text) for key, _, text in _ATTRIBUTE.findall(found["attributes"])
        }
        target = [pairs.pop("href", ""), pairs.pop("title", "")]
        head = [pairs.pop("id", ""), pairs.pop("class", "").split(), list(map(list, pairs.items()))]
        yield node("Link", head, list(_inlines(found["text"], pattern)), target)
    if source[done:]:
        yield raw_inline("html", source[done:])


def highlighter(job: Job) -> Node:
    """The style and the script that show the term to which a link has led."""
    return raw_block("html", job.fill("highlight.html.j2").strip())


def _add_to_each_page(blocks: list[Node], added: Node) -> None:
    """A filter is not told where the book is split, and `-H` would discard a shared style."""
    result, wanting = [], True
    for block in blocks:
        result.append(block)
        if block["t"] == "Div" and any(blocks_of("Header", block["c"][1])):
            _add_to_each_page(block["c"][1], added)
            wanting = True
        elif block["t"] == "Header":
            wanting = True
        elif wanting and any(map(is_anchor, nodes_in([block], "Span"))):
            result.append(added)
            wanting = False
    blocks[:] = result
