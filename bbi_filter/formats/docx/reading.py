"""Word files in; a `Manuscript` out, as it would be without bbi's own marks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.errors import SafetyError
from bbi_filter.formats.docx.citations import CitedWorks
from bbi_filter.formats.docx.document import Document, Field, read_document
from bbi_filter.formats.docx.elements import XmlError, parse
from bbi_filter.formats.docx.fields import entry_marks
from bbi_filter.formats.docx.package import BODY, NOTES, Package, Part, edited
from bbi_filter.formats.docx.removal import removal
from bbi_filter.formats.docx.styles import Styles
from bbi_filter.formats.docx.transcript import Transcript, has_gained_switches
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.pandoc.outline import Outline
from bbi_filter.formats.sources.source import Source, Sources
from bbi_filter.model.index import Kind, Mark, Place
from bbi_filter.model.manuscript import OPAQUE, Citation, Manuscript, Passage, looks_like_title


class WordFile:
    def __init__(self, path: Path) -> None:
        self.package = package = Package.open(path)
        self._styles = Styles(package.part("styles").root)
        parts = {kind: package.part(kind) for kind in (BODY, *NOTES) if kind in package.members}
        self.saved = read_document(parts, self._styles, path)
        self.bare = self.saved
        """Without bbi's `XE` fields and bookmarks. Its indexes stay, since Word has filled them."""
        self.own_indexes: list[Field] = []
        """Those of `bare` that are bbi's."""

    def set_aside(self, own: Sequence[Field]) -> None:
        going = set(own)
        entries = [field for field in own if field.instruction.name == "XE"]
        self.bare = self.reread(edited(self.saved.parts, removal(self.saved, entries)))
        indexes = zip(self.saved.named("INDEX"), self.bare.named("INDEX"), strict=True)
        self.own_indexes = [field for saved, field in indexes if saved in going]

    def reread(self, xml: Mapping[str, bytes]) -> Document:
        """The file with other XML in its parts."""
        for known in (self.saved, self.bare):
            if all(xml[kind] == part.xml for kind, part in known.parts.items()):
                return known
        try:
            parts = {kind: Part(data, parse(data)) for kind, data in xml.items()}
        except XmlError as error:
            raise SafetyError(f"the XML that bbi made of {self.package.path} {error}") from None
        return read_document(parts, self._styles, self.package.path)


class WordSources(Sources):
    """Each source is the transcript of a Word file."""

    def __init__(self, project: Path | str, given: Sequence[Path]) -> None:
        super().__init__(project, given)
        self.files: dict[Source, WordFile] = {}

    def _read(self, path: Path, encoding: str) -> Source:
        file = WordFile(path)
        transcript = Transcript(file.saved)
        source = self._separate(path, transcript.text.encode(), transcript.text)
        records = (record for record in source.records if not record.authors)
        found = zip(transcript.fields_among(source.removed), records, strict=False)
        own = [field for field, record in found if not has_gained_switches(field, record)]
        file.set_aside(own)
        source = replace(source, text=transcript.without(own))
        self.files[source] = file
        return source


@dataclass
class WordBook(Reading):
    sources: WordSources
    origins: list[tuple[Source, int]]
    """For each passage, its file and the number of its paragraph there."""


def read_docx(files: Sequence[Path], settings: Settings) -> WordBook:
    sources, outline = WordSources(settings.project, files), Outline()
    passages: list[Passage] = []
    marks: list[Mark] = []
    origins: list[tuple[Source, int]] = []
    styled: dict[str, list[str]] = {"title": [], "author": []}
    used: Counter[str] = Counter()
    citations, works = list[Citation](), CitedWorks()
    for source in dict.fromkeys(map(sources.load, files)):
        document = sources.files[source].bare
        marks += _authors_marks(document, len(passages))
        for key, (number, offset) in document.citations():
            citations.append(Citation(key, Place(len(passages) + number, offset)))
            works.keys.append((key, sources.files[source].package))
        for number, paragraph in enumerate(document.paragraphs):
            text, runs, role = paragraph.text, paragraph.runs, paragraph.role
            title = text.replace(OPAQUE, "").strip()
            if paragraph.style.level:
                outline.add(title, paragraph.style.level, (_identifier(title, used), [], []))
            elif not (outline.has_headings or role) and looks_like_title(text, runs):
                outline.add_informal(title)
            styled.get(paragraph.style.name, []).append(title)
            passage = Passage(text, runs, outline.current, role, str(source.path))
            passage.unread_words = paragraph.unread_words
            passages.append(passage)
            origins.append((source, number))
    if marks and marks[-1].place.passage == len(passages):
        passages.append(Passage("", [], outline.current))
    title = "".join(styled["title"][:1])
    named = [mark for mark in marks if mark.levels]
    manuscript = Manuscript(outline.finished(), passages, named, title, styled["author"])
    manuscript.citations, manuscript.bibliography = citations, works
    return WordBook(manuscript, {}, sources, origins)


def _identifier(title: str, used: Counter[str]) -> str:
    """As pandoc makes it, so that a decision names the same section for the filter."""
    words = "-".join(re.sub(r"[^\w\s.-]", "", title.lower()).split())
    name = re.sub(r"^[\W\d_]+", "", words) or "section"
    used[name] += 1
    return name if used[name] == 1 else f"{name}-{used[name] - 1}"


def _authors_marks(document: Document, first: int) -> list[Mark]:
    """`first` is the number of the file's first passage."""

    def moved(mark: Mark, place: Place, kind: Kind) -> Mark:
        return replace(mark, place=Place(first + place.passage, place.offset), kind=kind)

    def marks() -> Iterator[Mark]:
        bookmarks = {bookmark.name.lower(): bookmark for bookmark in document.bookmarks}
        for field in document.named("XE"):
            _, entry, switches = field.instruction
            span = bookmarks.get(switches.get("r", "").lower())
            for mark in () if field.deleted else entry_marks(entry, switches, field.place):
                if span and mark.kind is Kind.POINT and span.opening.place < span.closing.place:
                    yield moved(mark, span.opening.place, Kind.OPEN)
                    yield moved(mark, span.closing.place, Kind.CLOSE)
                else:
                    yield moved(mark, span.opening.place if span else mark.place, mark.kind)

    return sorted(marks(), key=lambda mark: mark.place)
