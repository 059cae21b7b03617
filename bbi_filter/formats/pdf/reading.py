"""Page proofs as a manuscript that knows its pages."""

import re
from collections import deque
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.pandoc.outline import Outline
from bbi_filter.formats.pdf.margins import ROMAN
from bbi_filter.formats.pdf.notes import calls, opening
from bbi_filter.formats.pdf.paragraphs import ITEM, Paragraph, has_role
from bbi_filter.formats.pdf.proofs import Proofs, read_proofs
from bbi_filter.formats.pdf.prose import Hyphens, Prose
from bbi_filter.formats.pdf.titles import Title, find_titles
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript, Passage, Role, Run
from bbi_filter.model.pages import PageMap

_LEADERS = re.compile(r"(?:\. ?){4}\w+$")
_PAGE_AT_END = re.compile(rf"[ .](?:\d+|{ROMAN})$")
_WORD = re.compile(r"[^\W\d]{2}")
_NOTES_TITLE = re.compile(r"(?i)(?:end|foot)?notes(?: to .*)?|anmerkungen")


def read_pdf(files: Sequence[Path], settings: Settings) -> Reading:
    if files[1:]:
        advice = "join the files into one, for example with `pdfunite`"
        raise InputError(f"bbi reads proofs from a single PDF; {advice}", files[1])
    proofs = read_proofs(files[0], settings.page_numbers)
    return Reading(_Reader(proofs).manuscript(), {}, Sources(settings.project, files))


def _exclude_contents(paragraphs: Sequence[Paragraph]) -> None:
    """On a page with dotted lines, others that end in a page number are contents too."""
    ends = {paragraph: paragraph.lines[-1].text[-20:] for paragraph in paragraphs}
    dotted = {each.lines[0].sheet for each, end in ends.items() if _LEADERS.search(end)}
    for paragraph, end in ends.items():
        if paragraph.lines[0].sheet in dotted and _PAGE_AT_END.search(end):
            paragraph.role = Role.EXCLUDED


class _Reader:
    def __init__(self, proofs: Proofs) -> None:
        self._proofs, self._outline, self._pages = proofs, Outline(), PageMap()
        self._hyphens = Hyphens(chain(*proofs.document.sheets))
        self._footnotes = deque(proofs.footnotes)
        self._passages: list[Passage] = []
        self._notes_level: int | None = None
        """Within a section of endnotes, its level."""
        self._endnote = ""

    def manuscript(self) -> Manuscript:
        document, found = self._proofs.document, self._proofs.paragraphs
        _exclude_contents(found)
        titles = find_titles(found, document.outline, document.body_size)
        in_titles = {piece for title in titles.values() for piece in title.pieces}
        for paragraph in found:
            self._add_footnotes(paragraph.lines[0].sheet)
            if paragraph in titles:
                self._add_title(titles[paragraph])
            elif paragraph not in in_titles:
                self._add_paragraph(paragraph)
            if self._footnotes:
                called = {(line.sheet, call) for line in paragraph.lines for call in calls(line)}
                self._add_footnotes(0, called)
        self._add_footnotes(len(document.sheets))
        authors = [document.author] * bool(document.author)
        sections = self._outline.finished()
        return Manuscript(sections, self._passages, [], document.title, authors, pages=self._pages)

    def _add_title(self, title: Title) -> None:
        lines = [line for piece in title.pieces for line in piece.lines]
        prose = Prose(lines, self._hyphens, title.skip)
        prose.runs = [Run(0, len(prose.text), Role.PLAIN, False)]
        attributes = "", ["unnumbered"], [("number", title.number)]
        self._outline.add(prose.text.replace(OPAQUE, "").strip(), title.level, attributes)
        if self._notes_level is None or title.level <= self._notes_level:
            self._notes_level = title.level if _NOTES_TITLE.fullmatch(prose.text) else None
        self._endnote = ""
        self._add(prose, Role.TITLE)

    def _add_paragraph(self, paragraph: Paragraph) -> None:
        lines, role = paragraph.lines, paragraph.role
        listing = all(has_role(line, Role.CODE) for line in lines)
        if listing or not _WORD.search(paragraph.text):
            for passage in self._passages[-1:]:
                passage.unread_words += len(paragraph.text.split())
            return
        symbol, skip = opening(lines[0])
        if self._notes_level is not None and (symbol or self._endnote):
            self._endnote = symbol or self._endnote
            self._add(Prose(lines, self._hyphens, skip), Role.NOTE, self._endnote)
        elif item := ITEM.match(lines[0].text):
            self._add(Prose(lines, self._hyphens, item.end()), role | Role.LIST)
        else:
            self._add(Prose(lines, self._hyphens), role)

    def _add_footnotes(self, before: int, called: set[tuple[int, str]] | None = None) -> None:
        """Those that start before a sheet, and those that a paragraph has called."""
        while self._footnotes:
            symbol, lines = self._footnotes[0]
            if lines[0].sheet >= before and (lines[0].sheet, symbol) not in (called or ()):
                break
            self._footnotes.popleft()
            self._add(Prose(lines, self._hyphens, opening(lines[0])[1]), Role.NOTE, symbol)

    def _add(self, prose: Prose, role: Role, note: str = "") -> None:
        if not prose.text.strip(OPAQUE + " "):
            return
        for offset, sheet in prose.sheets:
            page = self._proofs.pages[sheet]
            page = page and page._replace(note=note * note.isdecimal())
            # A mark stands at the end of its word, which may be the end of the page too.
            self._pages.turn(Place(len(self._passages), offset + bool(offset)), page)
        file, line = str(self._proofs.document.path), prose.sheets[0][1] + 1
        self._passages.append(
            Passage(prose.text, prose.runs, self._outline.current, role, file, line)
        )
