"""LaTeX: `\\index` marks, and an index that finds its pages through labels.

pandoc never runs makeindex, and a user's `-H` discards what a filter adds to the preamble. So all
that the index needs stands in the body.
"""

import re
from collections import Counter

from bbi_filter.formats.pandoc.nodes import Node, attributes, node, raw_block
from bbi_filter.formats.pandoc.writers.clearing import clear_marks, is_tex
from bbi_filter.formats.pandoc.writers.inserting import add_raw
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import SUBJECTS, Place
from bbi_filter.model.manuscript import Manuscript, Role
from bbi_filter.rendering.locators import anchor_of
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.tex.makeindex import format_mark

_FONTS = Role.EMPHASIS | Role.STRONG | Role.CODE


def add_marks(job: Job) -> None:
    foreign = [found for found in job.manuscript.mark_nodes if not is_tex(found)]
    marks = [*job.index.new_marks(), *(mark for found in foreign for mark in found.marks)]
    passages = job.manuscript.passages
    commands = [
        (mark.place, format_mark(mark, in_argument=Role.NOTE in passages[mark.place.passage].role))
        for mark in marks
    ]
    labels = [
        (place, f"\\{command}{{{anchor_of(place)}}}")
        for place in job.ends()
        for command in ("label", "bbirank")
    ]
    styled = [place for place in dict(commands + labels) if _ends_a_font(job.manuscript, place)]
    holds = [(place, "\\bbihold") for place in styled]
    releases = [(place, "\\bbirelease{}") for place in styled]
    for place in filter(job.manuscript.after_display, job.ends()):
        holds.append((place, "\\bbiunskip"))
        releases.append((place, "\\bbireskip"))
    add_raw(job, "latex", holds + commands + labels + releases)
    clear_marks(foreign)


def add_indexes(job: Job) -> None:
    indexes = job.by_anchor()

    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        names = [slot.identifier, slot.header["c"][1][0] if slot.header else ""]
        definition = job.fill(
            "define.tex.j2",
            index=index,
            title=index.title,
            chosen_title=bool(
                slot.header or index.name != SUBJECTS or job.settings.index_specs[SUBJECTS].title
            ),
            labels=[_label(name) for name in names if name],
            asked=slot.asked,
            format="filter",
        )
        return [*_headnote(index.name, slot.headnote), raw_block("latex", definition)]

    place_indexes(job, indexes, write)
    known = Counter(mark.index for mark in [*job.manuscript.marks, *job.index.new_marks()])
    setup = job.fill("setup.tex.j2", known={index.name: known[index.name] for index in indexes})
    job.document["blocks"].insert(0, raw_block("latex", setup))


def _headnote(name: str, blocks: list[Node]) -> list[Node]:
    """LaTeX holds the text back until the class has printed the index's title."""
    if not blocks:
        return []
    opening, closing = raw_block("latex", f"\\bbiheadnote{{{name}}}{{%"), raw_block("latex", "}")
    return [opening, *map(_without_verbatim, blocks), closing]


def _without_verbatim(block: Node) -> Node:
    """A verbatim environment cannot stand in a macro's argument."""
    if block["t"] != "CodeBlock":
        return block
    lines = [[node("Code", attributes(""), line)] for line in block["c"][1].splitlines()]
    return {"t": "LineBlock", "c": lines}


def _ends_a_font(manuscript: Manuscript, place: Place) -> bool:
    """Whether an italic correction precedes. A mark must not stop TeX from dropping it."""
    passage = manuscript.passages[place.passage]
    position = passage.run_at(place.offset)
    runs = passage.runs[position : position + 1]
    return any(run.markable and run.end == place.offset and run.role & _FONTS for run in runs)


def _label(identifier: str) -> str:
    """As pandoc spells an identifier in a link."""
    return re.sub(r"[^a-zA-Z0-9_+=:;.-]", lambda found: f"ux{ord(found[0]):x}", identifier)
