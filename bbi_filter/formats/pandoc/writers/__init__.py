"""Marks and the printed index, put into a pandoc document for the writer that will get it."""

from importlib import import_module
from typing import Protocol, cast

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import AstManuscript
from bbi_filter.formats.pandoc.nodes import Node
from bbi_filter.formats.pandoc.writers.clearing import clear_anchors
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.nodes import raw_block
from bbi_filter.formats.pandoc.writers.placing import INDEX_CLASS, blocks_of
from bbi_filter.model.index import Index

_TARGETS = {
    writer: target
    for target, writers in {
        "latex": "latex pdf",
        "html": "html html4 html5 chunkedhtml epub epub2 epub3 revealjs slidy slideous s5 dzslides",
        "markdown": "markdown markdown_github markdown_mmd markdown_phpextra markdown_strict "
        "commonmark commonmark_x gfm",
        "typst": "typst",
        "word": "docx",
        "odt": "odt opendocument",
        "docbook": "docbook docbook4 docbook5",
        "asciidoc": "asciidoc asciidoctor asciidoc_legacy",
        "rst": "rst",
        "context": "context",
    }.items()
    for writer in writers.split()
}


class Target(Protocol):
    """A module of this package that serves some of pandoc's writers."""

    def add_marks(self, job: Job) -> None: ...

    def add_indexes(self, job: Job) -> None: ...


def add_index(
    document: Node, manuscript: AstManuscript, index: Index, output_format: str, settings: Settings
) -> None:
    """Change `document`, from which `manuscript` was read, in place."""
    job = Job(document, manuscript, index, output_format, settings)
    target = _target(output_format)
    target.add_marks(job)
    target.add_indexes(job)


def add_marks(
    document: Node, manuscript: AstManuscript, index: Index, output_format: str, settings: Settings
) -> None:
    """Only the marks. In HTML, the anchor of a place is `locators.anchor_of(place)`."""
    _target(output_format).add_marks(Job(document, manuscript, index, output_format, settings))


def _target(output_format: str) -> Target:
    return cast(Target, import_module(f"{__name__}.{_TARGETS.get(output_format, 'other')}"))


def forget_earlier_run(document: Node) -> None:
    """If `document` is the filter's own output, take out the anchors that the filter put in."""
    if any(INDEX_CLASS in div["c"][0][1] for div in blocks_of("Div", document["blocks"])):
        clear_anchors(document["blocks"])


def allow_printindex(document: Node, output_format: str) -> None:
    """For a document without an index: LaTeX would stop at an undefined `\\printindex`."""
    raw = (block["c"][1] for block in blocks_of("RawBlock", document["blocks"]))
    if output_format == "latex" and any("\\printindex" in source for source in raw):
        document["blocks"].insert(0, raw_block("latex", "\\providecommand*\\printindex[1][]{}"))
