"""A pandoc document, as plain JSON, in; a `Manuscript` out. The document is not changed."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from bbi_filter.errors import InputError
from bbi_filter.formats.citations import Bibliography
from bbi_filter.formats.pandoc.ast_marks import DOCBOOK_NAMESPACE, MarkReader
from bbi_filter.formats.pandoc.classes import (
    Attributes,
    block_role,
    ends_with_caption,
    inline_role,
    is_box,
    role_after,
)
from bbi_filter.formats.pandoc.inlines import AstPassage, Found, Prose
from bbi_filter.formats.pandoc.nodes import Holder, Node, meta_value, names
from bbi_filter.formats.pandoc.outline import Outline
from bbi_filter.model.index import Mark, Place
from bbi_filter.model.manuscript import OPAQUE, Citation, Manuscript, Role, looks_like_title

log = logging.getLogger(__name__)

MOST_DEPTH = 50
"""Of lists, quotations, Divs, tables and notes within one another."""

_ABOUT = ("title", "author", "lang", "bibliography", "references")
_FILE_KEY = "bbi-file"
_UNMARKABLE = Role.TITLE | Role.CAPTION | Role.EXCLUDED
_APPENDIX = re.compile(r"^\\appendix\b", re.MULTILINE)
_TEXT_REFERENCE = re.compile(r"\(ref:[-/\w]+\)$")


class MarkNode(NamedTuple):
    """A Span, RawInline or RawBlock, and the author's marks in it."""

    holder: Holder
    position: int
    """As read: an insertion moves the node."""
    node: Node
    marks: tuple[Mark, ...]


@dataclass(slots=True)
class AstManuscript(Manuscript):
    """A manuscript that knows where its runs and its marks lie in a pandoc document."""

    passages: Sequence[AstPassage]
    mark_nodes: list[MarkNode] = field(default_factory=list)
    closings: dict[int, tuple[Holder, int]] = field(default_factory=dict)
    """By passage, the position after the listing, table or figure that follows it."""


class _Context(NamedTuple):
    role: Role = Role.PLAIN
    markable: bool = True
    boxed: bool = False
    """Whether a heading here is a box's title, and starts no section."""
    file: str = ""
    called_at: Place | None = None
    """In a note, where its sign stands in the text."""

    def within(self, role: Role, markable: bool = True) -> "_Context":
        return _Context(self.role | role, self.markable and markable, True, self.file)


def file_div(file: object, blocks: list[Node]) -> Node:
    """A Div that tells `read_ast` which file these blocks come from."""
    return {"t": "Div", "c": [["", [], [[_FILE_KEY, str(file)]]], blocks]}


def read_ast(document: Node, macros: Sequence[str] = (), folder: Path = Path()) -> AstManuscript:
    """`macros` are the author's own names for `\\index`. The bibliography lies in `folder`."""
    reader = _Reader(MarkReader(macros))
    try:
        reader.blocks(document["blocks"], _Context())
    except RecursionError:
        raise InputError("the document nests emphasis, links or spans too deeply") from None
    reader.place_last_marks()
    if lost := reader.marks.unreadable:
        log.warning(
            "bbi: pandoc dropped the words of %d indexterms, as it does in DocBook 4. "
            'To keep them, give the root element xmlns="%s".',
            lost,
            DOCBOOK_NAMESPACE,
        )
    meta = document.get("meta", {})
    about = {key: meta_value(meta[key]) for key in _ABOUT if key in meta}
    files = [folder / name for name in names(about.get("bibliography"))]
    marks = [mark for found in reader.mark_nodes for mark in found.marks]
    return AstManuscript(
        reader.outline.finished(),
        reader.passages,
        sorted(marks, key=lambda mark: mark.place),
        title=next(iter(names(about.get("title"))), ""),
        authors=names(about.get("author")),
        language=next(iter(names(about.get("lang"))), ""),
        mark_nodes=reader.mark_nodes,
        closings=reader.closings,
        citations=reader.citations,
        bibliography=Bibliography(files, about.get("references")),
    )


def _is_display(block: Node) -> bool:
    if block["t"] == "RawBlock":
        return bool(block["c"][1].startswith("\\begin"))
    if block["t"] == "Para":
        return len(block["c"]) == 1 and block["c"][0]["t"] in ("Image", "Math")
    return block["t"] in ("CodeBlock", "Table", "Figure")


class _Reader:
    def __init__(self, marks: MarkReader) -> None:
        self.outline = Outline()
        self.passages: list[AstPassage] = []
        self.mark_nodes: list[MarkNode] = []
        self.closings: dict[int, tuple[Holder, int]] = {}
        self.citations: list[Citation] = []
        self.marks = marks
        self._displays = 0
        self._excluded_level: int | None = None
        self._depth = 0

    def blocks(self, blocks: list[Node], context: _Context, captioned: bool = False) -> None:
        if self._depth > MOST_DEPTH:
            message = f"lists, quotations or Divs nest more than {MOST_DEPTH} deep"
            raise InputError(message, context.file)
        self._depth += 1
        holder, label = Holder(blocks), Role.PLAIN
        for position, block in enumerate(blocks):
            inside: Any = block.get("c")
            displays, section = self._displays, self.outline.current
            self._displays += _is_display(block)
            if captioned and block is blocks[-1]:
                label = Role.CAPTION
            match block["t"]:
                case "Para" | "Plain":
                    self._paragraph(inside, context.within(label) if label else context)
                case "Header":
                    self._header(inside[0], inside[1], inside[2], context)
                case "LineBlock":
                    for line in inside:
                        self._passage(Prose(line, self._markable(context)), context)
                case "BlockQuote":
                    self.blocks(inside, context.within(Role.QUOTATION))
                case "BulletList" | "OrderedList":
                    for item in inside if block["t"] == "BulletList" else inside[1]:
                        self.blocks(item, context.within(Role.LIST))
                case "DefinitionList":
                    self._definitions(inside, context.within(Role.DEFINITION))
                case "Div":
                    self._div(inside[0], inside[1], context)
                case "Figure":
                    self.blocks(inside[2], context.within(Role.PLAIN))
                    self.blocks(inside[1][1], context.within(Role.CAPTION))
                case "Table":
                    self._table(inside, context)
                case "CodeBlock" if "quarto-title-block" not in inside[0][1]:
                    self._skip(len(inside[1].split()))
                case "RawBlock":
                    if _APPENDIX.search(inside[1]):
                        self.outline.start_appendices()
                    self._keep_marks(Found(holder, position, 0, 0), 0)
            if displays < self._displays and section == self.outline.current and not context.boxed:
                self._close(holder, position + 1)
            label = role_after(inside[1]) if block["t"] == "RawBlock" else Role.PLAIN
        self._depth -= 1

    def _close(self, holder: Holder, position: int) -> None:
        for number in reversed(range(len(self.passages))):
            if Role.NOTE not in self.passages[number].role:
                self.passages[number].before_display = True
                self.closings[number] = holder, position
                break

    def _markable(self, context: _Context) -> bool:
        barred = self._excluded_level is not None or (context.role and context.role & _UNMARKABLE)
        return context.markable and not barred

    def _paragraph(self, inlines: list[Node], context: _Context) -> None:
        # Before pandoc 3 a figure is a paragraph of one image whose title starts with `fig:`.
        if len(inlines) == 1 and inlines[0]["t"] == "Image":
            _, caption, (_, title) = inlines[0]["c"]
            if not title.startswith("fig:"):
                return
            inlines, context = caption, context.within(Role.CAPTION)
        elif inlines and inlines[0]["t"] == "Str" and _TEXT_REFERENCE.match(inlines[0]["c"]):
            # bookdown copies such a paragraph into the captions that name it.
            context = context.within(Role.CAPTION)
        prose = Prose(inlines, self._markable(context))
        informal = not (self.outline.has_headings or context.boxed or context.role)
        if informal and looks_like_title(prose.text, prose.runs):
            self.outline.add_informal(prose.text.replace(OPAQUE, "").strip())
        self._passage(prose, context)

    def _header(self, level: int, attributes: Attributes, inlines: Any, context: _Context) -> None:
        title = Prose(inlines, markable=False)
        if not context.boxed:
            self.outline.add(title.text.replace(OPAQUE, "").strip(), level, attributes)
            if self._excluded_level is None or level <= self._excluded_level:
                self._excluded_level = level if inline_role(attributes) & Role.EXCLUDED else None
        self._passage(title, context.within(Role.TITLE))

    def _definitions(self, items: list[Any], context: _Context) -> None:
        for term, definitions in items:
            # LaTeX sets the term in an optional argument, where a mark is not safe.
            prose = Prose(term, markable=False)
            prose.runs = [structs.replace(run, role=run.role | Role.DEFINED) for run in prose.runs]
            self._passage(prose, context)
            for definition in definitions:
                self.blocks(definition, context)

    def _div(self, attributes: Attributes, blocks: list[Node], context: _Context) -> None:
        file = dict(attributes[2]).get(_FILE_KEY, context.file)
        role = context.role | block_role(attributes)
        boxed = context.boxed or is_box(attributes)
        first = len(self.outline.sections)
        self.blocks(
            blocks, _Context(role, context.markable, boxed, file), ends_with_caption(attributes)
        )
        # The HTML and EPUB readers leave a section's identifier on its Div.
        if "section" in attributes[1] and self.outline.sections[first : first + 1]:
            section = self.outline.sections[first]
            section.identifier = section.identifier or attributes[0]

    def _table(self, table: list[Any], context: _Context) -> None:
        _, (_, caption), _, (_, head), bodies, (_, foot) = table
        self.blocks(caption, context.within(Role.CAPTION))
        context = context.within(Role.TABLE)
        # The head and the foot are set again on each page of a long table.
        repeated = context.within(Role.PLAIN, markable=False)
        groups = [(body[2] + body[3], context) for body in bodies]
        for rows, row_context in [(head, repeated), *groups, (foot, repeated)]:
            for _, cells in rows:
                for cell in cells:
                    self.blocks(cell[4], row_context)

    def _passage(self, prose: Prose, context: _Context) -> None:
        """Without words there is no passage, and marks go to the start of the next one."""
        text = prose.text if prose.text.strip(OPAQUE + " ") else ""
        for found in prose.found:
            self._keep_marks(found, len(text))
        if text:
            role = context.role if self._excluded_level is None else context.role | Role.EXCLUDED
            self.passages.append(
                AstPassage(text, prose.runs, self.outline.current, role, context.file)
            )
        number = len(self.passages) - 1
        for key, offset in prose.cited if self.passages else ():
            # A note or a cell that holds only a citation is no passage.
            last = Place(number, offset if text else len(self.passages[-1].text))
            self.citations.append(Citation(key, last if text else context.called_at or last))
        if prose.unread_words:
            self._skip(prose.unread_words)
        for note, markable, offset in prose.notes:
            kept = context.role & Role.EXCLUDED
            called_at = Place(number, min(offset, len(text))) if text else None
            self.blocks(note, _Context(Role.NOTE | kept, markable, True, context.file, called_at))

    def _skip(self, words: int) -> None:
        if self.passages:
            self.passages[-1].unread_words += words

    def _keep_marks(self, found: Found, text_length: int) -> None:
        end = min(found.end, text_length)
        place = Place(len(self.passages), end)
        node = found.holder.nodes[found.position]
        if marks := self.marks.read(node, place, max(end - found.start, 0)):
            self.mark_nodes.append(MarkNode(found.holder, found.position, node, marks))

    def place_last_marks(self) -> None:
        """Marks that no passage follows go to the end of the last one."""
        count = len(self.passages)
        if self.mark_nodes and not count:
            self.passages.append(AstPassage("", [], self.outline.current))
        for position, found in enumerate(self.mark_nodes):
            if found.marks[0].place.passage == count:
                end = Place(len(self.passages) - 1, len(self.passages[-1].text))
                marks = tuple(replace(mark, place=end) for mark in found.marks)
                self.mark_nodes[position] = found._replace(marks=marks)
