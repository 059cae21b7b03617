"""OpenDocument: alphabetical index marks, and an index that names sections until it is updated."""

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Mark, Piece, joined
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import as_xml


def add_marks(job: Job) -> None:
    bookmarks = [(at, f'<text:bookmark text:name="{anchor_of(at)}"/>') for at in job.starts()]
    marks = [(mark.place, _mark(job, mark)) for mark, _ in job.all_marks()]
    replace_marks(job, "opendocument", bookmarks + marks)


def add_indexes(job: Job) -> None:
    indexes = job.by_section()

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        xml = job.fill("index.odt.xml.j2", index=index, parts=indexes)
        return [*slot.opening(index), raw_block("opendocument", xml)]

    # Every alphabetical index takes every mark, so there can be only one.
    place_indexes(job, indexes[:1], write)


def _mark(job: Job, mark: Mark) -> str:
    levels = [level.pieces for level in mark.levels]
    if mark.target:  # There is no attribute for it, so it is a subheading.
        levels.append((Piece(f"{job.reference_word(mark)} "), *joined(mark.target)))
    *keys, text = [*map(as_xml, levels[:2]), ", ".join(map(as_xml, levels[2:]))][: len(levels)]
    pairs = [f'text:string-value="{text}"', *['text:main-entry="true"'] * mark.principal]
    pairs += [f'text:key{number}="{key}"' for number, key in enumerate(keys, 1)]
    return f"<text:alphabetical-index-mark {' '.join(pairs)}/>"
