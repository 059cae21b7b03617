"""Taking fields out of the XML, with the runs, paragraphs and bookmarks that came with them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from bbi_filter.formats.docx.document import Anchor, Document, Field
from bbi_filter.formats.docx.elements import NOTHING, Element
from bbi_filter.formats.docx.package import Splice
from bbi_filter.formats.docx.transcript import RANGE_NAME

SEAM = b'  xml:space="preserve" >'
"""Ends the start tag of the `w:t` that goes on after a mark has cut its run in two.

No word processor spaces a tag so. The halves are thus joined only while they are as bbi left them.
"""

_PROPERTIES = {"rPr", "pPr", "sdtPr", "sdtEndPr"}
_WRAPPERS = {"r", "ins", "del", "hyperlink", "fldSimple"}
_BLOCKS = {"p", "sdt", "sdtContent"}
# Anything else that has strayed into a field, such as a comment or a bookmark, stays.
_FIELD_CONTENT = {"fldChar", "instrText", "delInstrText", "t", "delText", "tab", "br", "sym"}
_FIELD_CONTENT |= {"noBreakHyphen", "softHyphen", "lastRenderedPageBreak"}


def removal(document: Document, fields: Sequence[Field]) -> list[Splice]:
    """The cuts that take out these fields, and bbi's bookmarks that no other field needs."""
    going = set(fields)
    staying = [each.instruction for each in document.named("XE") if each not in going]
    needed = {instruction.switches.get("r", "").lower() for instruction in staying}
    anchors: list[Anchor] = list(fields)
    for name, *ends in document.bookmarks:
        if RANGE_NAME.fullmatch(name) and name not in needed:
            anchors += ends
    return [
        cut
        for kind, part in document.parts.items()
        for cut in _Cutter(kind, part.xml, anchors).cuts(part.root)
    ]


class _Cutter:
    def __init__(self, part: str, xml: bytes, anchors: Sequence[Anchor]) -> None:
        self._part, self._xml = part, xml
        own = sorted((each for each in anchors if each.part == part), key=lambda each: each.start)
        self._starts = {anchor.start for anchor in own}
        self._outermost: list[Anchor] = []
        for anchor in own:
            if not self._outermost or self._outermost[-1].end <= anchor.start:
                self._outermost.append(anchor)

    def cuts(self, element: Element) -> Iterator[Splice]:
        """Those inside an element that stays."""
        before, gone = NOTHING, False
        for child in element.children:
            if self._goes(child, element):
                gone = True
                yield Splice(self._part, child.start, child.end)
                continue
            if gone:
                yield from self._mend(before, child)
            before, gone = child, False
            if self._touched(child):
                yield from self.cuts(child)

    def _touched(self, element: Element) -> Anchor | None:
        number = bisect_right(self._outermost, element.start, key=lambda anchor: anchor.end)
        found = self._outermost[number : number + 1]
        return found[0] if found and found[0].start < element.end else None

    def _goes(self, element: Element, parent: Element) -> bool:
        if not (anchor := self._touched(element)):
            return False
        if element.tag in _FIELD_CONTENT or element.start in self._starts:
            return True
        if element.tag in _BLOCKS:
            # Only an index has paragraphs of its own. A cell needs one, and a section its last.
            is_index = isinstance(anchor, Field) and anchor.instruction.name == "INDEX"
            needed = parent.tag not in ("body", *_BLOCKS)
            if needed or not is_index or element.child("pPr").child("sectPr") is not NOTHING:
                return False
        elif element.tag not in _WRAPPERS:
            return False
        content = (child for child in element.children if child.tag not in _PROPERTIES)
        return all(self._goes(child, element) for child in content)

    def _mend(self, first: Element, second: Element) -> Iterator[Splice]:
        """Join the halves of a run."""
        last, text = (first.children or [NOTHING])[-1], second.child("t")
        if first.tag == second.tag == "r" and last.tag == text.tag == "t":
            after = self._xml.index(b">", text.start) + 1
            if self._xml.endswith(SEAM, 0, after):
                yield Splice(self._part, last.closing, first.end)
                yield Splice(self._part, second.start, after)
