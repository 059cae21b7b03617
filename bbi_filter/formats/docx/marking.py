"""`XE` fields, the bookmarks of ranges and `INDEX` fields, spliced into a Word file's XML."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from typing import NamedTuple

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.docx.document import Field
from bbi_filter.formats.docx.elements import NOTHING, WORD_NAMESPACES
from bbi_filter.formats.docx.fields import (
    bookmark_end,
    bookmark_start,
    entry_field,
    entry_types,
    field_character,
    index_instruction,
    index_name,
    parse_instruction,
)
from bbi_filter.formats.docx.package import BODY, Splice
from bbi_filter.formats.docx.paragraph import Gap
from bbi_filter.formats.docx.reading import WordBook, WordFile
from bbi_filter.formats.docx.removal import SEAM, removal
from bbi_filter.formats.docx.transcript import Transcript, label
from bbi_filter.formats.sources.edits import Edits, Insertion, paired, warn_unplaced
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.index import SUBJECTS, Index, Kind, Levels, Mark, Place
from bbi_filter.model.manuscript import Role
from bbi_filter.rendering.printed import title_of
from bbi_filter.rendering.spelling import as_word_runs
from bbi_filter.rendering.words import words_for

_UPDATE = "To print the index in Word, select all and press F9."
_COMBINE = "An index covers its own file: first join the chapters with Insert > Text from File."


@dataclass
class WordEdits(Edits):
    """The insertions are into transcripts, and the splices say the same in XML."""

    splices: dict[Source, list[Splice]] = field(default_factory=dict)


class _Spot(NamedTuple):
    source: Source
    part: str
    place: Place
    """In the file."""
    gap: Gap


def mark_docx(book: WordBook, index: Index, settings: Settings) -> Edits:
    if settings.syntax:
        raise InputError(f"--syntax {settings.syntax} is not for Word files; leave it out")
    files, marks = book.sources.files, index.new_marks()
    placed = paired(_spots(book, marks), lambda spot: spot.gap.at)
    found = {mark.levels for mark, _ in placed}
    lost = {mark.levels: mark for mark in reversed(marks) if mark.levels not in found}
    warn_unplaced(book.manuscript, list(lost.values())[::-1], "no safe way to mark")
    types = entry_types(index.entries, _authors_types(files.values()))
    rows: dict[Source, list[tuple[Mark, _Spot, str]]] = defaultdict(list)
    for (mark, spot), xml in zip(placed, _xml(book, placed, types, index.language), strict=True):
        rows[spot.source].append((mark, spot, xml))
    edits = WordEdits(advice=[_COMBINE] * (len(files) > 1) + [_UPDATE] if placed else [])
    for source, file in files.items():
        rows[source].sort(key=lambda row: row[1].place)
        edits.splices[source] = list(_splices(file, rows[source]))
        edits.insertions[source] = list(_insertions(file, rows[source]))
    # A named index that only the author fills is the author's to print.
    names = {mark.index for mark, _ in placed}
    names.update(mark.index for mark in book.manuscript.marks if mark.index == SUBJECTS)
    ordered = [name for name in index.entries if name in names]
    _add_indexes(edits, files, [types[name] for name in ordered], settings.layout == "run-in")
    if len(ordered) > 1:
        titles = (title_of(name, words_for(index.language), settings) for name in ordered)
        edits.advice.append(f"Type a title above each index. They are: {'; '.join(titles)}.")
    edits.insertions = {source: rows for source, rows in edits.insertions.items() if rows}
    return edits


def _spots(book: WordBook, marks: Iterable[Mark]) -> Iterator[tuple[Mark, _Spot]]:
    """A bookmark cannot leave its note or its file, so such a range is marked at its start."""
    manuscript = book.manuscript
    opened: dict[tuple[str, Levels], _Spot] = {}
    for mark in marks:
        key, place = (mark.index, mark.levels), manuscript.markable_place(mark.place)
        if mark.kind is Kind.CLOSE and place:
            in_note = Role.NOTE in manuscript.passages[place.passage].role
            place = manuscript.last_word(place.passage) if in_note else place
        if not (place and (spot := _spot(book, place))):
            continue
        if mark.kind is Kind.OPEN:
            opened[key] = spot
        if mark.kind is not Kind.CLOSE or opened.pop(key, ())[:2] == (spot.source, BODY):
            yield mark, spot


def _spot(book: WordBook, place: Place) -> _Spot | None:
    source, number = book.origins[place.passage]
    paragraph = book.sources.files[source].bare.paragraphs[number]
    gap = paragraph.gap(place.offset)
    return gap and _Spot(source, paragraph.part, Place(number, gap.offset), gap)


def _authors_types(files: Iterable[WordFile]) -> dict[str, str]:
    every = (field.instruction.switches for file in files for field in _authors_fields(file))
    return {index_name(switches): switches["f"] for switches in every if "f" in switches}


def _authors_fields(file: WordFile) -> Iterator[Field]:
    fields = [*file.bare.named("XE"), *file.bare.named("INDEX")]
    return (field for field in fields if not field.deleted and field not in file.own_indexes)


def _xml(
    book: WordBook, placed: Sequence[tuple[Mark, _Spot]], types: Mapping[str, str], language: str
) -> Iterator[str]:
    """What each mark adds. Bookmarks are numbered through the book, whose files may be joined."""
    parts = [part.xml for file in book.sources.files.values() for part in file.bare.parts.values()]
    numbers = _unused(rb""":id=["'](\d{1,9})["']""", parts)
    names = _unused(rb"""["']_bbi(\d{1,9})["']""", parts)
    opened: dict[tuple[str, Levels], int] = {}
    for mark, _ in placed:
        key, start, name = (mark.index, mark.levels), "", ""
        if mark.kind is Kind.CLOSE:
            yield bookmark_end(opened.pop(key))
            continue
        if mark.kind is Kind.OPEN:
            opened[key] = number = next(numbers)
            start = bookmark_start(number, name := f"_bbi{next(names)}")
        yield start + entry_field(mark, name, types[mark.index], language)


def _unused(pattern: bytes, parts: Iterable[bytes]) -> Iterator[int]:
    taken = {int(number) for xml in parts for number in re.findall(pattern, xml)}
    return (number for number in count(1) if number not in taken)


def _splices(file: WordFile, rows: Iterable[tuple[Mark, _Spot, str]]) -> Iterator[Splice]:
    """A field needs runs of its own, so a run that goes on after the mark is cut in two."""
    for (part, (_, at, run, text)), together in groupby(rows, lambda r: (r[1].part, r[1].gap)):
        old = file.bare.parts[part].xml
        new = _in_namespace("".join(xml for _, _, xml in together), file, part)
        if at == text.closing and text is run.children[-1]:
            yield Splice(part, run.end, run.end, new)
            continue
        closing = old[text.closing : text.end] + old[run.closing : run.end]
        first = run.children[0]
        opening = old[run.start : first.end if first.tag == "rPr" else first.start]
        tag = b"<" + old[text.closing + 2 : text.end - 1].strip()
        yield Splice(part, at, at, closing + new + opening + tag + SEAM)


def _in_namespace(xml: str, file: WordFile, part: str) -> bytes:
    """Nearly every file calls Word's namespace `w`, but none has to."""
    old, root = file.bare.parts[part]
    head = old[root.start : root.children[0].start].decode()
    if not head.startswith("<w:"):
        namespace = next((name for name in WORD_NAMESPACES if name in head), WORD_NAMESPACES[0])
        xml = re.sub(r"<w:(?:[pr]|bookmark\w+)\b", rf'\g<0> xmlns:w="{namespace}"', xml)
    return xml.encode()


def _insertions(file: WordFile, rows: Iterable[tuple[Mark, _Spot, str]]) -> Iterator[Insertion]:
    transcript = Transcript(file.bare)
    for mark, spot, xml in rows:
        if mark.kind is not Kind.CLOSE:
            instruction = html.unescape(re.sub(r"<[^>]*>", "", xml))
            # The lock keeps the mark as the filter will see it, since pandoc drops `\r` and `\f`.
            kind = Kind.POINT if mark.kind is Kind.OPEN else mark.kind
            seen = replace(mark, kind=kind, index=SUBJECTS)
            yield Insertion(
                transcript.offset(spot.place), label(parse_instruction(instruction)), seen
            )


def _add_indexes(
    edits: WordEdits, files: Mapping[Source, WordFile], types: Iterable[str], run_in: bool
) -> None:
    """One at the book's end for each type that has none. bbi's stay where they are, as filled."""
    authors = (each.instruction for file in files.values() for each in _authors_fields(file))
    printed = {index_name(switches) for name, _, switches in authors if name == "INDEX"}
    wanted = {index_name({"f": each}): index_instruction(each, run_in) for each in types}
    wanted = {name: text for name, text in wanted.items() if name not in printed}
    for number, (source, file) in enumerate(files.items(), 1):
        transcript, stale = Transcript(file.bare), []
        at = transcript.offset(transcript.indexes_at)
        for index in file.bare.named("INDEX"):
            switches = index.instruction.switches
            if index not in file.own_indexes:
                at += len(label(index.instruction))
            elif ("r" in switches) == run_in and index_name(switches) in wanted:
                del wanted[index_name(switches)]
                edits.insertions[source].append(Insertion(at, label(index.instruction)))
            else:
                stale.append(index)
        edits.splices[source] += removal(file.bare, stale)
        for text in wanted.values() if number == len(files) else ():
            edits.insertions[source].append(Insertion(at, label(parse_instruction(text))))
            edits.splices[source].append(_index_paragraph(file, text))


def _index_paragraph(file: WordFile, instruction: str) -> Splice:
    """Not `dirty`, which would make Word ask on opening. LibreOffice drops an empty index."""
    runs = [field_character("begin"), as_word_runs(f" {instruction} ", element="w:instrText")]
    runs += [field_character("separate"), as_word_runs(" "), field_character("end")]
    body = file.bare.parts[BODY].root.child("body")
    at = body.closing if body.child("sectPr") is NOTHING else body.child("sectPr").start
    return Splice(BODY, at, at, _in_namespace(f"<w:p>{''.join(runs)}</w:p>", file, BODY))
