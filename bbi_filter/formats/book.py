"""Any command's FILES in, a manuscript out, by the reader that suits them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.chapters import read_markdown
from bbi_filter.formats.pandoc.ast import file_div, read_ast
from bbi_filter.formats.pandoc.nodes import Node, bbi_metadata
from bbi_filter.formats.pandoc.running import read_file
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.manuscript import Manuscript

LATEX, MARKDOWN = "latex", "markdown"
_FORMATS = {
    suffix: name
    for name, suffixes in {
        LATEX: ".tex .ltx .latex",
        "asciidoc": ".adoc .asciidoc .asc",
        "docbook": ".xml .dbk .docbook",
        "docx": ".docx",
        "epub": ".epub",
        "html": ".html .htm .xhtml",
        "ipynb": ".ipynb",
        "odt": ".odt",
        "org": ".org",
        "rst": ".rst",
        "typst": ".typ",
    }.items()
    for suffix in suffixes.split()
}


@dataclass
class Book:
    manuscript: Manuscript
    metadata: dict[str, Any]
    """The `bbi` settings that the document itself gives."""


def input_format(files: Sequence[Path]) -> str:
    """The files' one format. As for pandoc, an unknown suffix means Markdown."""
    first, *others = (
        MARKDOWN if path.is_dir() else _FORMATS.get(path.suffix.lower(), MARKDOWN) for path in files
    )
    for path, name in zip(files[1:], others, strict=True):
        if name != first:
            raise InputError(f"is {name}, but {files[0]} is {first}; name files of one kind", path)
    return first


def read_book(files: Sequence[Path], settings: Settings) -> Book:
    name = input_format(files)
    if name == LATEX:
        from bbi_filter.formats.latex.reading import read_latex

        latex = read_latex(files, settings)
        return _book(latex.manuscript, {}, latex.sources)
    sources = Sources(settings.project, files)
    if name == MARKDOWN:
        book = read_markdown(files, settings, sources)
        return _book(book.manuscript, book.metadata, sources)
    document: Node = {"meta": {}, "blocks": []}
    for path in files:
        part = read_file(path, name, sources)
        document["meta"] = part["meta"] | document["meta"]
        document["blocks"].append(file_div(path, part["blocks"]))
    return _book(read_ast(document), bbi_metadata(document), sources)


def _book(manuscript: Manuscript, metadata: dict[str, Any], sources: Sources) -> Book:
    manuscript.files = [source.path for source in sources.loaded.values()]
    return Book(manuscript, metadata)
