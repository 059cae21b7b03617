"""From a book's sources and its index to a plan."""

import re
from functools import partial
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.formats.markdown.chapters import MarkdownBook, loader, read_project
from bbi_filter.formats.markdown.dialects import prose_stretches
from bbi_filter.formats.markdown.marking.anchors import (
    anchor_names,
    chapter_of,
    link_to,
    located_marks,
)
from bbi_filter.formats.markdown.toolchains.quarto import book_in
from bbi_filter.formats.quarto.conditions import settle_conditions
from bbi_filter.formats.quarto.plan import VERSION, Anchor, ChapterPlan, QuartoPlan, chapter_name
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Index, Place
from bbi_filter.rendering.printed import printed_indexes

_PLACEHOLDER = re.compile(r"(?m)^(?::::+ *\{[^}\n]*#index[ }]|\\printindex\b)")


def read_web_book(folder: Path, settings: Settings) -> MarkdownBook | None:
    """The text that Quarto shows in HTML. None if the project is not a book."""
    sources = Sources(settings.project, [folder])
    load = loader(sources)
    if not (project := book_in(folder, load)):
        return None
    return read_project(project, sources, load, settings, partial(settle_conditions, project.about))


def make_plan(book: MarkdownBook, index: Index, settings: Settings) -> QuartoPlan:
    project, page = book.project.folder, _index_chapter(book)
    chapters = {chapter.path: ChapterPlan([], []) for chapter in book.project.chapters}
    numbers = []
    for number, passage in enumerate(book.manuscript.passages):
        texts = chapters[chapter_of(book, Place(number, 0))].passages
        numbers.append(len(texts))
        texts.append(passage.text)
    marks, links = located_marks(index), {}
    for mark, name in zip(marks, anchor_names(book, marks), strict=True):
        anchor = Anchor(name, numbers[mark.place.passage], mark.place.offset, mark.length)
        chapters[chapter_of(book, mark.place)].anchors.append(anchor)
        links[mark.place] = link_to(book, mark.place, page, name)
    return QuartoPlan(
        VERSION,
        {chapter_name(project, path): chapter for path, chapter in chapters.items()},
        chapter_name(project, page),
        printed_indexes(index, book.manuscript, settings, links.__getitem__),
    )


def _index_chapter(book: MarkdownBook) -> Path:
    """The first chapter that asks for the index, else the last of the book."""
    for file in book.files.values():
        if any(_PLACEHOLDER.search(file.text, *stretch) for stretch in prose_stretches(file.text)):
            return file.chapter
    return book.project.chapters[-1].path
