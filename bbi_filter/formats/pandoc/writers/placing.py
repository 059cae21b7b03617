"""Where each index goes: where the author asks for it, else at the end."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from bbi_filter.formats.pandoc.nodes import Node, attributes, node, plain_text, raw_block, words
from bbi_filter.formats.pandoc.writers.clearing import TEX
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.model.index import SUBJECTS
from bbi_filter.rendering.printed import PrintedIndex

INDEX_CLASS = "bbi-index"
_HEADNOTE_CLASS = "bbi-headnote"

_COMMENT = re.compile(r"<!--(?:(?!-->).)*-->\s*", re.DOTALL)
_PRINTINDEX = re.compile(r"\\printindex\b(?:\s*\[([^\]]*)\])?(?:\{\})?|\\.|%[^\n]*", re.DOTALL)


@dataclass(eq=False)
class Slot:
    """The place of one index in the document."""

    name: str
    header: Node | None = None
    """The author's heading for it, taken out of the document."""
    headnote: list[Node] = field(default_factory=list)
    """What the author wrote inside `::: {#index}`."""
    asked: bool = True
    """False where bbi chose the place."""
    div: bool = False
    """Whether a Div stood here, to which the author may have linked."""
    level: int = 1
    identifier: str = ""
    """The name by which the author's links may know the index, if no heading has it already."""

    def opening(self, index: PrintedIndex) -> list[Node]:
        """The index's heading and headnote, for a target that leaves them to pandoc."""
        # bookdown names a page after its heading's identifier, and has an index.html already.
        head = attributes(f"book-{_name_of(index.name)}", ["unnumbered"])
        header = self.header or node("Header", self.level, head, words(index.title))
        if not (self.div and (self.identifier or self.headnote)):
            return [header]
        return [header, self._div(self.identifier, _HEADNOTE_CLASS, self.headnote)]

    def body(self, blocks: list[Node]) -> Node:
        return self._div("", INDEX_CLASS, blocks)

    def _div(self, identifier: str, kind: str, blocks: list[Node]) -> Node:
        """The class and the name let a later run of the filter find this index again."""
        name = {"data-index": self.name} if self.name else {}
        return node("Div", attributes(identifier, [kind, "no-index"], **name), blocks)


Writer = Callable[[PrintedIndex, Slot], list[Node]]


def place_indexes(job: Job, indexes: list[PrintedIndex], write: Writer) -> None:
    """Put in what `write` makes of each index. Exactly one copy of each is left."""
    blocks = job.document["blocks"]
    slots: dict[str, Slot] = {}
    for slot in _open_slots(blocks, {index.name for index in indexes}):
        slots.setdefault(slot.name, slot)
    if SUBJECTS not in slots:
        comments = _take_last_comments(blocks)
        slots[SUBJECTS] = _last_slot(blocks, indexes[0])
        blocks.insert(_after_bibliography(job, slots[SUBJECTS]), slots[SUBJECTS])
        blocks += comments
    written: dict[Slot, list[Node]] = {}
    taken = {section.identifier for section in job.manuscript.sections}
    main = slots[SUBJECTS]
    top = min((header["c"][0] for header in blocks_of("Header", blocks)), default=1)
    for index in indexes:
        holding = slots.get(index.name, main)
        first = holding not in written
        slot = holding if first else Slot(index.name, asked=main.asked, level=main.level)
        if first:
            slot.level = slot.header["c"][0] if slot.header else top
        slot.identifier = "" if _name_of(index.name) in taken else _name_of(index.name)
        titled = replace(index, title=plain_text(slot.header["c"][2])) if slot.header else index
        written.setdefault(holding, []).extend(write(titled, slot))
    _fill(blocks, written)


def _fill(blocks: list[Any], written: dict[Slot, list[Node]]) -> None:
    """A slot that no index took gives back the author's heading and text."""
    result = []
    for block in blocks:
        if isinstance(block, Slot):
            result += written.get(block, [*filter(None, [block.header]), *block.headnote])
            continue
        if block["t"] == "Div":
            _fill(block["c"][1], written)
        result.append(block)
    blocks[:] = result


def _name_of(name: str) -> str:
    return "-".join(["index", *re.findall(r"\w+", name)])


def _open_slots(blocks: list[Any], names: set[str]) -> Iterator[Slot]:
    """Replace each placeholder, and the heading right before it, by a `Slot`."""
    result: list[Any] = []
    for block in blocks:
        parts = _split(block, names)
        if parts is None and block["t"] == "Div":
            yield from _open_slots(block["c"][1], names)
        for part in [block] if parts is None else parts:
            if isinstance(part, Slot):
                if result and not isinstance(result[-1], Slot) and result[-1]["t"] == "Header":
                    part.header = result.pop()
                yield part
            result.append(part)
    blocks[:] = result


def _split(block: Node, names: set[str]) -> list[Node | Slot] | None:
    """A block with its placeholders made slots; None if it has none."""
    kind, content = block["t"], block.get("c")
    if kind == "Div":
        return _div_slot(block, names)
    if kind in ("Para", "Plain") and len(block["c"]) == 1 and block["c"][0]["t"] == "RawInline":
        kind, content = "RawBlock", block["c"][0]["c"]
    if kind != "RawBlock" or not content or content[0] not in TEX:
        return None
    parts: list[Node | Slot] = []
    (language, source), done = content, 0
    for command in _PRINTINDEX.finditer(source) if "\\printindex" in source else ():
        name, before = command[1] or SUBJECTS, source[done : command.start()]
        # Inside braces it is part of a definition, or of something else that cannot be cut.
        cuttable = before.count("{") == before.count("}")
        if command[0].startswith("\\printindex") and cuttable and name in {SUBJECTS, *names}:
            parts += [raw_block(language, before), Slot(name)] if before.strip() else [Slot(name)]
            done = command.end()
    if parts and source[done:].strip():
        parts.append(raw_block(language, source[done:]))
    return parts or None


def _div_slot(div: Node, names: set[str]) -> list[Node | Slot] | None:
    (identifier, classes, pairs), blocks = div["c"]
    earlier = dict(pairs).get("index") or dict(pairs).get("data-index", SUBJECTS)
    if INDEX_CLASS in classes:
        return [Slot(earlier)]
    if _HEADNOTE_CLASS in classes:
        return [Slot(earlier, headnote=blocks, div=True)]
    name = identifier.removeprefix("index-") if identifier != "index" else SUBJECTS
    if identifier != "index" and (name == identifier or name not in {"names", *names}):
        return None
    if blocks and blocks[0]["t"] == "Header":
        # Quarto and pandoc's HTML reader wrap a whole section, which may just be about indexes.
        return (
            None if "section" in classes else [blocks[0], Slot(name, headnote=blocks[1:], div=True)]
        )
    return [Slot(name, headnote=blocks, div=True)]


def _take_last_comments(blocks: list[Any]) -> list[Node]:
    """bookdown ends each chapter with an HTML comment, and fails on a heading after the last."""
    comments = []
    while blocks and not isinstance(blocks[-1], Slot) and blocks[-1]["t"] == "RawBlock":
        if not _COMMENT.fullmatch(blocks[-1]["c"][1]):
            break
        comments.append(blocks.pop())
    return comments[::-1]


def _last_slot(blocks: list[Any], index: PrintedIndex) -> Slot:
    """At the end, under a last heading if that is the index's title."""
    titles = {"index", index.title.casefold(), index.words.title.casefold()}
    last = blocks[-1] if blocks and not isinstance(blocks[-1], Slot) else {"t": ""}
    titled = last["t"] == "Header" and plain_text(last["c"][2]).casefold() in titles
    return Slot(SUBJECTS, header=blocks.pop() if titled else None, asked=titled)


def _after_bibliography(job: Job, slot: Slot) -> int:
    """The end of the document, once citeproc, if it is still to run, has a place before that.

    Left alone, citeproc appends its list, and takes a last heading as the list's title.
    """
    meta, blocks = job.document.get("meta", {}), job.document["blocks"]
    cites = "bibliography" in meta or "references" in meta
    if not cites or any(each["c"][0][0] == "refs" for each in blocks_of("Div", blocks)):
        return len(blocks)
    titled = bool(blocks) and not isinstance(blocks[-1], Slot) and blocks[-1]["t"] == "Header"
    if job.format == "latex" and not slot.asked:
        return len(blocks) - titled  # The LaTeX template prints it last anyway.
    if "reference-section-title" in meta:
        title = words(plain_text(meta["reference-section-title"]))
        blocks.append(node("Header", 1, attributes("bibliography", ["unnumbered"]), title))
    elif titled and "unnumbered" not in blocks[-1]["c"][1][1]:
        blocks[-1]["c"][1][1].append("unnumbered")
    blocks.append(node("Div", attributes("refs"), []))
    return len(blocks)


def blocks_of(kind: str, blocks: list[Any]) -> Iterator[Node]:
    """The blocks of one kind that stand at the top or in Divs."""
    for block in blocks:
        if isinstance(block, Slot):
            continue
        if block["t"] == kind:
            yield block
        if block["t"] == "Div":
            yield from blocks_of(kind, block["c"][1])
