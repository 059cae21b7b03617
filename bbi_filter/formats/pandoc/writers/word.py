"""Word: `XE` fields, and an `INDEX` field that names sections until Word fills in the pages."""

from collections.abc import Iterator

from bbi_filter.formats.docx.fields import (
    bookmark_end,
    bookmark_start,
    entry_field,
    entry_types,
    index_instruction,
)
from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Kind, Place
from bbi_filter.model.manuscript import Role
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex

_FIRST_BOOKMARK = 10_000_000  # pandoc numbers its own bookmarks from the bottom.


def add_marks(job: Job) -> None:
    replace_marks(job, "openxml", [*_bookmarks(job), *_fields(job)])


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        entry_type = entry_types(job.index.entries, {})[index.name]
        field = index_instruction(entry_type, job.settings.layout == "run-in")
        xml = job.fill("index.docx.xml.j2", index=index, field=field)
        return [*slot.opening(index), raw_block("openxml", xml)]

    place_indexes(job, job.by_section(_bookmark_name), write)


def _bookmark_name(place: Place) -> str:
    """The underscore hides it from Word's list of bookmarks."""
    return "_" + anchor_of(place).replace("-", "_")


def _bookmarks(job: Job) -> Iterator[tuple[Place, str]]:
    for number, place in enumerate(job.starts(), 2 * _FIRST_BOOKMARK):
        yield place, bookmark_start(number, _bookmark_name(place)) + bookmark_end(number)


def _fields(job: Job) -> Iterator[tuple[Place, str]]:
    marks, types = list(job.all_marks()), entry_types(job.index.entries, {})
    for number, (mark, name) in enumerate(marks):
        if mark.kind is Kind.CLOSE:
            continue
        end = marks[number + 1][0].place if mark.kind is Kind.OPEN else mark.place
        # Notes lie in another part of the file, which a bookmark cannot reach.
        in_note = any(
            Role.NOTE in job.manuscript.passages[at.passage].role for at in (mark.place, end)
        )
        if name and not in_note:
            yield mark.place, bookmark_start(_FIRST_BOOKMARK + number, name)
            yield end, bookmark_end(_FIRST_BOOKMARK + number)
        bookmark = "" if in_note else name
        yield mark.place, entry_field(mark, bookmark, types[mark.index], job.index.language)
