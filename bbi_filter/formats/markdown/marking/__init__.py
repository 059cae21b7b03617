"""What `bbi mark` adds to a Markdown book, in each of its syntaxes."""

import json
import os
import re
from functools import partial
from pathlib import Path
from urllib.parse import quote

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.chapters import MarkdownBook
from bbi_filter.formats.markdown.marking.anchors import place_anchors
from bbi_filter.formats.markdown.marking.gaps import Gap
from bbi_filter.formats.markdown.marking.placing import Placed, place_marks
from bbi_filter.formats.markdown.marking.roles import spell_role
from bbi_filter.formats.markdown.notebooks import Notebook, is_notebook
from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.pandoc.spans import span_ending
from bbi_filter.formats.sources.edits import GENERATED, Edits, Insertion
from bbi_filter.formats.sources.source import Source, Sources
from bbi_filter.model.index import SUBJECTS, Index, Kind, Mark
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.rendering.printed import title_of
from bbi_filter.rendering.render import render_index
from bbi_filter.rendering.templating import Templates
from bbi_filter.rendering.words import words_for
from bbi_filter.tex.makeindex import format_mark

_BUILD_STEPS = {
    Flavour.PANDOC: "To print the index, build with `pandoc --filter bbi`.",
    Flavour.GFM: "These marks show as text unless you build with "
    "`pandoc --from markdown --filter bbi`.",
    Flavour.BOOKDOWN: "To print the index, each format in _output.yml needs "
    "`pandoc_args: [--filter, bbi]`.",
    Flavour.QUARTO: "To print the index, the book needs the extension (`bbi quarto install`) "
    "and `filters: [bbi]` in _quarto.yml.",
    Flavour.MDBOOK: "These marks show as text unless book.toml has the preprocessor: "
    "see `bbi mdbook --help`.",
    Flavour.SPHINX: "Sphinx prints the index as genindex.html and at the end of the PDF; "
    "{ref}`genindex` links to it.",
    Flavour.MYST: "To print the index, a page of the project needs the directive {show-index}.",
}
_UNMARKED = (".yaml", ".yml", ".toml", ".rst")
_STYLED = Role.EMPHASIS | Role.STRONG | Role.LINK
_STYLE_SIGNS = "*_`"


def mark_markdown(book: MarkdownBook, index: Index, settings: Settings) -> Edits:
    flavour, sources = book.project.flavour, book.sources
    files = {name: sources.load(file.path) for name, file in book.files.items()}
    # pandoc would read a file of settings as prose, unless it has `---` lines.
    writable = [
        name
        for name, source in files.items()
        if source.writable and source.path.suffix.lower() not in _UNMARKED
    ]
    usual = "role" if flavour.is_myst else "anchor" if flavour.is_commonmark else "span"
    syntax = settings.syntax or usual
    if (syntax == "role") != flavour.is_myst:
        problem = f"this book's build would not index marks in the syntax `{syntax}`; use `{usual}`"
        raise InputError(problem, book.project.listing or book.project.chapters[0].path)
    if not any(index.entries.values()):
        return Edits()
    if syntax != "anchor":
        spell = partial({"span": _span, "latex": _latex, "role": spell_role}[syntax], book)
        marks = index.new_marks()
        if syntax == "role":
            # MyST has no ranges.
            marks = [mark for mark in marks if mark.kind is not Kind.CLOSE]
        placed = place_marks(book, marks, spell, writable)
        return Edits(_insertions(placed, files), advice=[_BUILD_STEPS[flavour]])
    page = book.project.index_page(settings)
    placed, links = place_anchors(book, index, page, writable)
    printed = render_index(index, book.manuscript, settings, "markdown", link=links.__getitem__)
    edits = Edits(_insertions(placed, files), {page: f"{GENERATED}\n\n{printed}"})
    if flavour is not Flavour.MDBOOK or not book.project.listing:
        edits.advice.append(f"The index is {page}: add it to the book's contents.")
    elif not book.project.lists_index_page:
        summary = sources.load(book.project.listing)
        title = title_of(SUBJECTS, words_for(index.language), settings)
        edits.insertions[summary] = [_summary_line(summary, title, page)]
    if (head := book.project.head) and sources.holds(head):
        html = Templates(settings).fill("head.html.j2", words=words_for(index.language))
        _add_to_head(edits, sources, head, " ".join(html.split()))
    return edits


def _add_to_head(edits: Edits, sources: Sources, head: Path, line: str) -> None:
    """A file of bbi's, or one more line in the author's."""
    if not head.exists() or sources.name(head) in sources.lock.created:
        edits.created[head] = f"{GENERATED}\n{line}\n"
    else:
        source = sources.load(head)
        edits.insertions[source] = [Insertion(0, line + source.newline)]


def _insertions(
    placed: dict[str, list[Placed]], files: dict[str, Source]
) -> dict[Source, list[Insertion]]:
    return {
        files[name]: _as_saved(files[name], [row.insertion for row in rows])
        for name, rows in placed.items()
    }


def _as_saved(source: Source, insertions: list[Insertion]) -> list[Insertion]:
    """A notebook keeps its Markdown in JSON strings."""
    if not is_notebook(source.path):
        return insertions
    offset = Notebook(source.text, source.path).saved_offset
    return [
        each._replace(
            at=offset(each.at),
            text=json.dumps(each.text, ensure_ascii=False)[1:-1],
            opens_at=None if each.opens_at is None else offset(each.opens_at),
        )
        for each in insertions
    ]


def _latex(book: MarkdownBook, mark: Mark, gap: Gap, free_from: int) -> Insertion:
    # pandoc writes notes, emphasis and links as the arguments of macros.
    in_note = Role.NOTE in book.manuscript.passages[gap.place.passage].role
    styled = bool(gap.run.role & _STYLED) and gap.place.offset < gap.run.end
    return Insertion(gap.offset, format_mark(mark, in_argument=in_note or styled), mark)


def _span(book: MarkdownBook, mark: Mark, gap: Gap, free_from: int) -> Insertion:
    """Around the term where the source spells it plainly, else empty and after it."""
    source, end = book.files[gap.file].text, mark.place.offset
    text = book.manuscript.passages[mark.place.passage].text
    # A bracket would untie an abbreviation, or, in pandoc 2, become a citation's locator.
    tied = text.endswith(("\xa0", f"{OPAQUE} "), 0, end - mark.length)
    term = "" if tied else text[end - mark.length : end]
    before = source[max(gap.offset - len(term) - 3, 0) : gap.offset]
    signs = before[len(before.rstrip(_STYLE_SIGNS)) :]
    start = gap.offset - len(written := signs[::-1] + term + signs)
    plain = term and gap.place == mark.place and start >= free_from
    if plain and source.startswith(written, start) and source[start - 1 : start] in " \n\t(":
        return Insertion(gap.offset, span_ending(mark), mark, start)
    return Insertion(gap.offset, f"[{span_ending(mark)}", mark)


def _summary_line(summary: Source, title: str, page: Path) -> Insertion:
    label = re.sub(r"([^\w\s])", r"\\\1", title)
    target = quote(Path(os.path.relpath(page, summary.path.parent)).as_posix())
    gap = summary.newline * (1 if summary.text.endswith(("\n", "\r")) else 2)
    return Insertion(len(summary.text), f"{gap}[{label}]({target}){summary.newline}")
