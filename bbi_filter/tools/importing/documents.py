"""The rows of an index that is not plain text: Word, LaTeX, HTML, Markdown, JSON or PDF."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from bbi_filter.errors import InputError
from bbi_filter.formats.docx.elements import Element
from bbi_filter.formats.docx.package import BODY, Package
from bbi_filter.formats.docx.styles import Styles
from bbi_filter.formats.pandoc.nodes import Node, pieces
from bbi_filter.formats.pandoc.running import Text, read_texts
from bbi_filter.model.index import Piece, Style
from bbi_filter.model.manuscript import Role
from bbi_filter.rendering.stored import VERSION, StoredBook, StoredEntry
from bbi_filter.tex.text import closing_brace, printed
from bbi_filter.tools.importing.styled_text import Row, styled

_ITEM = re.compile(r"\\((?:sub)*)item(?![a-zA-Z])")
# Whatever a style prints between a group's space and its first item is the group's letter.
_AROUND_ITEMS = re.compile(
    r"(?<!\\)%.*|\\(?:nopagebreak|relax)(?![a-zA-Z])|\\indexspace(?s:.*?)(?=\\item\b|\Z)"
)
_BEFORE_PAGES = re.compile(
    r",? ?(?:\\(?:(?:dotfill|hfill?|q?quad)(?![a-zA-Z])|hspace\*?\{[^{}]*\})\s*)+"
)
_SEE = re.compile(r"\\see(also)?\s*(?=\{)")
_UNPRINTED_PAGE = re.compile(r"(\}?)\s*\{[^{}]*\}")
_IN_WORD_RUN = {"tab": "\t", "noBreakHyphen": "-", "br": " "}
_INDEX_STYLE = re.compile(r"index (\d)")
_STEP = 240
"""Word's indent for a level, in twips."""


def word_rows(path: Path) -> Iterator[Row]:
    """The `Manuscript` of a Word file would lack its indents, and an index that is a field."""
    package = Package.open(path)
    styles = Styles(package.part("styles").root)

    def piece(run: Element) -> Piece:
        role = styles.run(run.child("rPr"))
        texts = (x.text if x.tag == "t" else _IN_WORD_RUN.get(x.tag, "") for x in run.children)
        return Piece("", Style.PLAIN) if role is None else Piece("".join(texts), style_of(role))

    for paragraph in (each for each in package.part(BODY).root.walk() if each.tag == "p"):
        properties = paragraph.child("pPr")
        style = styles.paragraph(properties)
        text = styled(x for run in paragraph.walk() if run.tag == "r" and (x := piece(run)).text)
        level = _INDEX_STYLE.fullmatch(style.name)
        indent = _STEP * (int(level[1]) - 1) if level else styles.indent(properties)
        typed = len(text) - len(text.lstrip())
        is_title = bool(style.level) or style.name in ("title", "index heading")
        yield Row(indent + _STEP * typed, text.strip(), is_title)


def style_of(role: Role) -> Style:
    return (
        Style.CODE if Role.CODE in role else Style.ITALIC if Role.EMPHASIS in role else Style.PLAIN
    )


def latex_rows(tex: str) -> Iterator[Row]:
    """What makeindex, xindy or bbi wrote."""
    for body in re.findall(r"(?s)\\begin\{theindex\}(.*?)(?:\\end\{theindex\}|\Z)", tex):
        _, *parts = _ITEM.split(_BEFORE_PAGES.sub(", ", _AROUND_ITEMS.sub("", body)))
        for depth, item in zip(parts[::2], parts[1::2], strict=True):
            yield Row(len(depth), styled(printed(_with_references(item))))


def _with_references(item: str) -> str:
    """`\\see{target}{page}` prints no page. makeindex puts it among the pages, and this last."""
    references = ""
    while (found := _SEE.search(item)) and (end := closing_brace(item, found.end() + 1)) > 0:
        references += f". see {found[1] or ''} {item[found.end() : end + 1]}"
        page = _UNPRINTED_PAGE.match(item, end + 1)
        before = re.sub(r",\s*(\\hyperindexformat\s*\{)?\s*$", "", item[: found.start()])
        item = before + item[page.end() if page else end + 1 :]
    return item.rstrip() + references


def list_rows(text: str, reader: str, path: Path) -> Iterator[Row]:
    """The nested lists of a web page or a Markdown file."""
    return _blocks(next(read_texts([Text(str(path), reader, text)]))["blocks"], 0)


def _blocks(blocks: list[Node], depth: int) -> Iterator[Row]:
    for block in blocks:
        inside: Any = block.get("c")
        if block["t"] == "Div":
            yield from _blocks(inside[1], depth)
        elif block["t"] == "BulletList":
            yield from (row for item in inside for row in _blocks(item, depth + 1))
        elif block["t"] == "Header" and "bbi-letter" not in inside[1][1]:
            yield Row(0, styled(pieces(inside[2])), is_title=True)
        elif block["t"] in ("Plain", "Para") and depth:
            yield Row(depth, styled(pieces(list(_before_listed_locators(inside)))))


def _before_listed_locators(inlines: list[Node]) -> Iterator[Node]:
    """bbi gives each locator that has context a line of its own."""
    for each in inlines:
        if each.get("c") == ["html", "<br>"] or (
            each["t"] == "Span" and "bbi-locator" in each["c"][0][1]
        ):
            return
        yield each


def stored_rows(text: str, path: Path) -> Iterator[Row]:
    try:
        book = msgspec.json.decode(text, type=StoredBook)
    except msgspec.DecodeError as error:
        raise InputError(f"this is not the JSON that `bbi index` writes: {error}.", path) from None
    if book.version > VERSION:
        problem = f"this file has version {book.version}, and this bbi reads {VERSION}."
        raise InputError(f"{problem} Upgrade bbi.", path)
    return (row for index in book.indexes for row in _stored(index.entries, 0))


def _stored(entries: list[StoredEntry], depth: int) -> Iterator[Row]:
    for entry in entries:
        text = styled(Piece(x.text, x.style) for x in entry.pieces) or entry.heading
        text += ", 1" * bool(entry.locators)
        for word, targets in (("see", entry.see), ("see also", entry.see_also)):
            text += f". {word} {'; '.join(map(', '.join, targets))}" * bool(targets)
        yield Row(depth, text)
        yield from _stored(entry.subentries, depth + 1)
