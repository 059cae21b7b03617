"""Carry out the plan in one chapter, whose code has by now run and may have changed its text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.broken_marks import read_mended
from bbi_filter.formats.pandoc.nodes import Node, attributes, node, nodes_in
from bbi_filter.formats.pandoc.writers import html
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.quarto.plan import Anchor, ChapterPlan, QuartoPlan
from bbi_filter.model.index import Index, Locator, Place
from bbi_filter.model.manuscript import OPAQUE, Manuscript
from bbi_filter.rendering.locators import Link, anchor_of
from bbi_filter.rendering.printed import PrintedIndex

_CONTEXT = 40


@dataclass
class _PlannedJob(Job):
    """This chapter's locators, and the whole book's index."""

    found: list[Locator]
    indexes: list[PrintedIndex]

    def locators(self) -> Iterator[Locator]:
        return iter(self.found)

    def by_section(self, link: Link | None = None) -> list[PrintedIndex]:
        return self.indexes


def follow_plan(document: Node, plan: QuartoPlan, name: str, settings: Settings) -> None:
    """Add the anchors of the chapter `name` to its document, and the index if it goes here."""
    chapter = plan.chapters.get(name, ChapterPlan([], []))
    manuscript = read_mended(document, settings.latex.marks)
    found = dict(_find_again(chapter, manuscript))
    job = _PlannedJob(
        document, manuscript, Index({}), "html", settings, list(found.values()), plan.indexes
    )
    html.add_marks(job)
    names = defaultdict(list)
    for anchor, locator in found.items():
        names[anchor_of(locator.place)].append(anchor)
    named = set(_rename(document["blocks"], names))
    # A link to text that the chapter no longer prints still leads to the chapter.
    lost = [attributes(anchor.name) for anchor in chapter.anchors if anchor.name not in named]
    if lost:
        document["blocks"].append(node("Plain", [node("Span", head, []) for head in lost]))
    if name == plan.index_chapter and plan.indexes:
        html.add_indexes(job)
        _drop_second_title(document, manuscript)
    elif chapter.anchors:
        document["blocks"].append(html.highlighter(job))


def _drop_second_title(document: Node, manuscript: Manuscript) -> None:
    """Quarto has made the chapter's heading its title, so a chapter of its own needs no other."""
    if "title" in document["meta"] and len(manuscript.sections) == 1:
        blocks = document["blocks"]
        first = next((n for n, block in enumerate(blocks) if block["t"] == "Header"), None)
        if first is not None:
            blocks[first] = node("Plain", [node("Span", attributes(blocks[first]["c"][1][0]), [])])


def _find_again(chapter: ChapterPlan, manuscript: Manuscript) -> Iterator[tuple[str, Locator]]:
    texts = [passage.text for passage in manuscript.passages]
    became: list[Sequence[int]] = []
    for tag, first, last, start, end in SequenceMatcher(
        None, chapter.passages, texts
    ).get_opcodes():
        if tag == "equal":
            became += [[number] for number in range(start, end)]
        else:
            became += [range(start, min(max(end, start + 1), len(texts)))] * (last - first)
    for anchor in chapter.anchors:
        if numbers := became[anchor.passage]:
            yield anchor.name, _locator(anchor, chapter.passages[anchor.passage], texts, numbers)


def _locator(anchor: Anchor, planned: str, texts: list[str], numbers: Sequence[int]) -> Locator:
    """The same words in the passages that the planned one has become, or else their start."""
    words = planned[max(anchor.offset - _CONTEXT, 0) : anchor.offset].rpartition(OPAQUE)[2]
    for number in numbers:
        at = anchor.offset - len(words) if texts[number] == planned else texts[number].find(words)
        if at >= 0:
            return Locator(Place(number, at + len(words)), min(anchor.length, len(words)))
    return Locator(Place(numbers[0], 0))


def _rename(blocks: list[Node], names: dict[str, list[str]]) -> Iterator[str]:
    """Give each new Span its planned name; further names for one place go to Spans inside it."""
    for span in nodes_in(blocks, "Span"):
        head, inlines = span["c"]
        if planned := names.get(head[0]):
            head[0] = planned[0]
            for name in planned[1:]:
                span["c"][1] = inlines = [node("Span", attributes(name, head[1]), inlines)]
            yield from planned
