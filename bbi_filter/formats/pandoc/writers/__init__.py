"""Marks and the printed index, put into a pandoc document for the writer that will get it."""

from types import ModuleType

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import AstManuscript
from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers import (
    asciidoc,
    context,
    docbook,
    html,
    latex,
    markdown,
    odt,
    other,
    rst,
    typst,
    word,
)
from bbi_filter.formats.pandoc.writers.clearing import clear_anchors
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import INDEX_CLASS, blocks_of
from bbi_filter.model.index import Index

_TARGETS = {
    latex: "latex pdf",
    html: "html html4 html5 chunkedhtml epub epub2 epub3 revealjs slidy slideous s5 dzslides",
    markdown: "markdown markdown_github markdown_mmd markdown_phpextra markdown_strict "
    "commonmark commonmark_x gfm",
    typst: "typst",
    word: "docx",
    odt: "odt opendocument",
    docbook: "docbook docbook4 docbook5",
    asciidoc: "asciidoc asciidoctor asciidoc_legacy",
    rst: "rst",
    context: "context",
}
"""Each of these modules has `add_marks(job)` and `add_indexes(job)`, for the writers named."""


def target_for(writer: str) -> ModuleType:
    return next((target for target, names in _TARGETS.items() if writer in names.split()), other)


def add_index(
    document: Node, manuscript: AstManuscript, index: Index, output_format: str, settings: Settings
) -> None:
    """Change `document`, from which `manuscript` was read, in place."""
    job = Job(document, manuscript, index, output_format, settings)
    target = target_for(output_format)
    target.add_marks(job)
    target.add_indexes(job)


def forget_earlier_run(document: Node) -> None:
    """If `document` is the filter's own output, take out the anchors that the filter put in."""
    if any(INDEX_CLASS in div["c"][0][1] for div in blocks_of("Div", document["blocks"])):
        clear_anchors(document["blocks"])


def allow_printindex(document: Node, output_format: str) -> None:
    """For a document without an index: LaTeX would stop at an undefined `\\printindex`."""
    raw = (block["c"][1] for block in blocks_of("RawBlock", document["blocks"]))
    if output_format == "latex" and any("\\printindex" in source for source in raw):
        document["blocks"].insert(0, raw_block("latex", "\\providecommand*\\printindex[1][]{}"))
