"""A Word file's paragraphs, fields and bookmarks, as they are with tracked changes accepted."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bbi_filter.errors import InputError
from bbi_filter.formats.docx.citations import CITING
from bbi_filter.formats.docx.elements import NOTHING, Element
from bbi_filter.formats.docx.fields import Instruction, parse_instruction
from bbi_filter.formats.docx.package import BODY, NOTES, Parts
from bbi_filter.formats.docx.paragraph import Paragraph
from bbi_filter.formats.docx.styles import Styles
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import OPAQUE, Role

_SPACE = "http://www.w3.org/XML/1998/namespace space"
_UNMARKABLE = Role.TITLE | Role.EXCLUDED
_SILENT_FIELDS = ("XE", "INDEX")
_OPAQUE_FIELDS = ("ADDIN", "CITATION", "BIBLIOGRAPHY", "TOC", "TOA", "NOTEREF", "PAGEREF")
_OPAQUE_CONTROL = re.compile(r"citation|bibliograph|table of contents|citavi|showingPlcHdr", re.I)
# Any other content control holds plain text or a choice, or is filled from elsewhere, or locked.
_RICH_CONTROL = {"id", "alias", "tag", "rPr", "placeholder", "richText", "color", "appearance"}
_URL = re.compile(r"\w+://|www\.|[^\s@]+@[^\s@]+\.\w+$")
_CALL = re.compile(r"\d[\d,–-]*")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "sym": OPAQUE}


@dataclass(eq=False)
class Anchor:
    """Bytes of a part that print nothing themselves, and where in the text they stand."""

    part: str
    start: int
    end: int
    place: Place = Place(0, 0)  # noqa: RUF009


@dataclass(eq=False)
class Field(Anchor):
    pieces: list[str] = field(default_factory=list)
    """Of the instruction, which Word cuts anywhere."""
    data: str = ""
    """What EndNote stores beside it, if a citation is long."""
    deleted: bool = False
    in_result: bool = False

    @cached_property
    def instruction(self) -> Instruction:
        return parse_instruction("".join(self.pieces))


class Bookmark(NamedTuple):
    name: str
    opening: Anchor
    closing: Anchor


@dataclass
class Document:
    parts: Parts
    paragraphs: list[Paragraph] = field(default_factory=list)
    """Those with words. A text box precedes the paragraph that anchors it, and a note follows."""
    fields: list[Field] = field(default_factory=list)
    bookmarks: list[Bookmark] = field(default_factory=list)

    controls: list[Field] = field(default_factory=list)
    """Content controls that stand for a citation, each with its tag as the instruction."""

    def citations(self) -> list[tuple[str, Place]]:
        every = (each for each in (*self.fields, *self.controls) if not each.deleted)
        texts = (("".join(each.pieces) + each.data, each.place) for each in every)
        return [(text, place) for text, place in texts if CITING.match(text)]

    def named(self, name: str) -> list[Field]:
        return [each for each in self.fields if each.instruction.name == name]


class _Context(NamedTuple):
    part: str
    role: Role = Role.PLAIN
    markable: bool = True
    hidden: bool = False
    deleted: bool = False
    boxed: bool = False
    """Whether a heading here is in a table, note or text box, and starts no section."""
    call: Anchor | None = None
    """Of the note that is being read."""


def read_document(parts: Parts, styles: Styles, path: Path) -> Document:
    body = parts[BODY].root.child("body")
    if body is NOTHING:
        raise InputError("holds no Word document, whatever its name says", path)
    reader = _Reader(Document(parts), styles, path)
    reader.story(body, _Context(BODY))
    reader.place_anchors()
    return reader.document


class _Reader:
    def __init__(self, document: Document, styles: Styles, path: Path) -> None:
        self.document, self._styles, self._path = document, styles, path
        self._notes = {
            (kind, note.attributes.get("id")): note
            for kind in NOTES
            if kind in document.parts
            for note in document.parts[kind].root.children
        }
        self._roles: dict[bytes, tuple[Role | None, bool]] = {}
        self._open: list[Field] = []
        self._first_in_control: set[Element] = set()
        self._paragraph: Paragraph | None = None
        self._cited: list[tuple[Element, _Context]] = []
        self._bookmarks: dict[tuple[str, str], tuple[str, Anchor]] = {}
        self._anchors: list[tuple[Anchor, Paragraph | None, bool]] = []
        self._calls: dict[Anchor, Anchor | None] = {}

    def story(self, element: Element, context: _Context) -> None:
        """The body, a note or a text box. No field runs from one into another."""
        outer = self._open, self._paragraph, self._cited
        self._open, self._paragraph, self._cited = [], None, []
        self._children(element, context)
        if self._open:
            problem = f"is damaged: the field “{''.join(self._open[0].pieces).strip()[:60]}”"
            raise InputError(f"{problem} never ends; open the file and save it again", self._path)
        self._open, self._paragraph, self._cited = outer

    def place_anchors(self) -> None:
        """Outside the text, an anchor goes to the next words, and a range's end to the last."""
        paragraphs = self.document.paragraphs
        numbers = {paragraph: number for number, paragraph in enumerate(paragraphs)}
        for anchor, paragraph, closes in self._anchors:
            following, offset = anchor.place
            if paragraph in numbers:
                anchor.place = Place(numbers[paragraph], min(offset, paragraph.length))
            elif call := self._calls.get(anchor):  # in a note that holds only a citation
                anchor.place = call.place
            elif following and (closes or following == len(paragraphs)):
                anchor.place = Place(following - 1, paragraphs[following - 1].length)
            else:
                anchor.place = Place(following, 0)

    def _anchor(self, anchor: Anchor, closes: bool = False) -> Anchor:
        offset = self._paragraph.length if self._paragraph else 0
        anchor.place = Place(len(self.document.paragraphs), offset)
        self._anchors.append((anchor, self._paragraph, closes))
        return anchor

    def _children(self, element: Element, context: _Context) -> None:
        initial = None
        for child in element.children:
            match child.tag:
                case "r":
                    self._run(child, context)
                case "p" if not initial and _is_drop_cap(child, element):
                    initial = child
                case "p":
                    self._read_paragraph(child, context, initial)
                    initial = None
                case "pPr" | "sectPr" | "sdtPr" | "tblPr" | "trPr" | "tcPr":
                    pass
                case "del" | "moveFrom":
                    self._children(child, context._replace(hidden=True, deleted=True))
                case "tr":
                    # A table's head is set again on each page.
                    fixed = context.markable and not child.child("trPr").switch("tblHeader")
                    role = context.role | Role.TABLE
                    self._children(child, context._replace(role=role, markable=fixed, boxed=True))
                case "hyperlink":
                    words = "".join(each.text for each in child.walk() if each.tag == "t")
                    linked = context._replace(role=context.role | Role.LINK)
                    self._children(child, self._opaque(linked) if _URL.match(words) else linked)
                case "sdt":
                    self._control(child, context)
                case "fldSimple":
                    self._begin(child, context).pieces.append(child.attributes.get("instr", ""))
                    self._separate(context)
                    self._children(child, context)
                    self._end(child)
                case "bookmarkStart" | "bookmarkEnd":
                    self._bookmark(child, context)
                case _ if child.name in ("oMath", "oMathPara"):
                    self._formula(child, context)
                case _ if child.name == "AlternateContent":
                    for choice in child.children[:1]:
                        self._children(choice, context._replace(markable=False))
                case _:
                    self._children(child, context)

    def _read_paragraph(self, element: Element, context: _Context, initial: Element | None) -> None:
        style = self._styles.paragraph(element.child("pPr"))
        style = style._replace(level=0) if context.boxed else style
        role = style.role | context.role & ~Role.LINK
        outer, paragraph = self._paragraph, Paragraph(context.part, style, role)
        self._paragraph = paragraph
        if initial:
            self._children(initial, context._replace(role=Role.PLAIN, markable=False))
        markable = context.markable and not (
            role & _UNMARKABLE or (initial or element) in self._first_in_control
        )
        self._children(element, context._replace(role=Role.PLAIN, markable=markable))
        paragraph.finish()
        self._paragraph, paragraphs = outer, self.document.paragraphs
        if role & Role.CODE:
            paragraph.unread_words += len(paragraph.text.split())
        if paragraph.text.strip(OPAQUE + " ") and not role & Role.CODE:
            paragraphs.append(paragraph)
        elif paragraphs:
            paragraphs[-1].unread_words += paragraph.unread_words
        for note, inside in self._cited:
            self.story(note, inside._replace(role=Role.NOTE | role & Role.EXCLUDED))
        self._cited.clear()

    def _run(self, run: Element, context: _Context) -> None:
        xml, properties = self.document.parts[context.part].xml, run.child("rPr")
        if (key := xml[properties.start : properties.end]) not in self._roles:
            # Cutting a run in two would repeat the number of a tracked change to its formatting.
            tracked = any("id" in each.attributes for each in properties.children)
            self._roles[key] = self._styles.run(properties), tracked
        role, tracked = self._roles[key]
        if role is None:
            role, context = Role.PLAIN, context._replace(hidden=True)
        role |= context.role
        for child in run.children:
            paragraph = self._printing(context)
            match child.tag:
                case "t" if paragraph and _is_call(child, properties, paragraph):
                    paragraph.add(OPAQUE)
                case "t" if paragraph:
                    free = not (tracked or self._open or Role.EXCLUDED in role)
                    markable = free and context.markable and _can_cut(child, xml)
                    paragraph.add_text(run, child, role, markable)
                case "fldChar":
                    self._field_character(child, context)
                case "instrText" | "delInstrText" if self._open and not self._open[-1].in_result:
                    if self._open[-1].deleted or not context.deleted:
                        self._open[-1].pieces.append(child.text)
                case "footnoteReference" | "endnoteReference" if context.part == BODY:
                    kind = child.tag.removesuffix("Reference") + "s"
                    if note := self._notes.pop((kind, child.attributes.get("id")), None):
                        call = self._anchor(Anchor(BODY, child.start, child.end))
                        inside = context._replace(part=kind, markable=True, boxed=True, call=call)
                        self._cited.append((note, inside))
                case "ruby":
                    self._children(child.child("rubyBase"), context._replace(markable=False))
                case tag if tag in _CHARACTERS and paragraph:
                    paragraph.add(_CHARACTERS[tag], role)
                case tag if tag != "rPr" and child.children:
                    self._text_boxes(child, self._opaque(context)._replace(hidden=context.hidden))

    def _printing(self, context: _Context) -> Paragraph | None:
        """The paragraph to which text at this point adds words."""
        unread = self._open and any(
            not each.in_result or each.instruction.name in _SILENT_FIELDS + _OPAQUE_FIELDS
            for each in self._open[:8]
        )
        return None if context.hidden or unread else self._paragraph

    def _opaque(self, context: _Context) -> _Context:
        """Put a placeholder in the text, for all that is read in the context returned."""
        if paragraph := self._printing(context):
            paragraph.add(OPAQUE)
        return context._replace(hidden=True)

    def _text_boxes(self, element: Element, context: _Context) -> None:
        """A box takes no mark, since the file holds a second copy of it for older programs."""
        for child in (
            element.children[:1] if element.name == "AlternateContent" else element.children
        ):
            if child.name == "txbxContent":
                self.story(child, context._replace(role=Role.PLAIN, markable=False, boxed=True))
            else:
                self._text_boxes(child, context)

    def _control(self, control: Element, context: _Context) -> None:
        properties = control.child("sdtPr")
        about = [each.name for each in properties.children]
        about += [properties.value("tag"), properties.child("docPartObj").value("docPartGallery")]
        if _OPAQUE_CONTROL.search(" ".join(about)):
            self.document.controls.append(self._field(control, context, properties.value("tag")))
            context = self._opaque(context)
        elif not _RICH_CONTROL.issuperset(each.name for each in properties.children):
            context = context._replace(markable=False)
        content = control.child("sdtContent")
        # LibreOffice prints the instruction of any field in a control's first paragraph.
        self._first_in_control.add(content.child("p"))
        self._children(content, context)

    def _formula(self, formula: Element, context: _Context) -> None:
        """One without structure reads as text, as in “σ-algebra”."""
        text = "".join(each.text for each in formula.walk() if each.name == "t")
        if paragraph := self._printing(context):
            flat = text.isalnum() and all(each.name == "r" for each in formula.children)
            paragraph.add(text if flat else OPAQUE)

    def _bookmark(self, element: Element, context: _Context) -> None:
        key, closes = (context.part, element.attributes.get("id", "")), element.tag == "bookmarkEnd"
        anchor = self._anchor(Anchor(context.part, element.start, element.end), closes)
        if not closes:
            self._bookmarks[key] = element.attributes.get("name", ""), anchor
        elif key in self._bookmarks:
            self.document.bookmarks.append(Bookmark(*self._bookmarks.pop(key), anchor))

    def _field_character(self, element: Element, context: _Context) -> None:
        kind = element.attributes.get("fldCharType")
        if kind == "begin":
            self._begin(element, context)
        elif kind == "separate":
            self._separate(context)
        else:
            self._end(element)

    def _begin(self, element: Element, context: _Context) -> Field:
        self._open.append(opened := self._field(element, context))
        self.document.fields.append(opened)
        return opened

    def _field(self, element: Element, context: _Context, *pieces: str) -> Field:
        new = Field(context.part, element.start, element.end, deleted=context.deleted)
        new.pieces, new.data = list(pieces), element.child("fldData").text
        self._calls[self._anchor(new)] = context.call
        return new

    def _separate(self, context: _Context) -> None:
        if self._open:
            current = self._open.pop()
            if current.instruction.name in _OPAQUE_FIELDS and not current.in_result:
                self._opaque(context)
            current.in_result = True
            self._open.append(current)

    def _end(self, element: Element) -> None:
        if self._open:
            self._open.pop().end = element.end


def _is_call(text: Element, properties: Element, paragraph: Paragraph) -> bool:
    """A typed number of a note or a citation, which would become part of the word before it."""
    raised = properties.value("vertAlign") == "superscript" and _CALL.fullmatch(text.text)
    return bool(raised) and paragraph.ends_in_word()


def _is_drop_cap(paragraph: Element, parent: Element) -> bool:
    """Word keeps the large letter in a paragraph of its own, just before the rest of the word."""
    if paragraph.child("pPr").child("framePr").attributes.get("dropCap") not in ("drop", "margin"):
        return False
    later = (each.tag for each in parent.children if each.start > paragraph.start)
    return next((tag for tag in later if not tag.startswith("bookmark")), "") == "p"


def _can_cut(text: Element, xml: bytes) -> bool:
    """Not inside a CDATA section, nor where a last space that Word ignores would come to print."""
    if not text.chunks or xml.count(b"<", text.start, text.closing) > 1:
        return False
    return text.attributes.get(_SPACE) == "preserve" or not text.chunks[-1][1][-1].isspace()
