"""The table of formats, and the choice among them for a command's FILES."""

from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.aligning import Printed, align
from bbi_filter.formats.interface import Format, Reading
from bbi_filter.formats.pandoc.files import PandocReader, with_docbook_namespace

# YAML and TOML files hold a Markdown book's metadata, or name its chapters.
_MARKDOWN = ".md .qmd .rmd .markdown .rmarkdown .mdown .mkd .mkdn .pandoc .txt .text"
_LEAST_FOUND = 0.1
"""Proofs with a smaller share of the manuscript's words are of another book."""


def _late(name: str) -> Callable[..., Any]:
    """A function that is imported when it is called, so that no book waits for other formats."""
    return lambda *arguments: resolve_name(f"bbi_filter.formats.{name}")(*arguments)


FORMATS: dict[str, Format[Any]] = {
    "latex": Format(
        ".tex .ltx .latex",
        _late("latex.reading:read_latex"),
        _late("latex.marking:mark_latex"),
        has_root=True,
        prints_index=True,
    ),
    "markdown": Format(
        f"{_MARKDOWN} .yml .yaml .toml",
        _late("markdown.chapters:read_markdown"),
        _late("markdown.marking:mark_markdown"),
    ),
    "docx": Format(
        ".docx",
        _late("docx.reading:read_docx"),
        _late("docx.marking:mark_docx"),
        _late("docx.proof:verify_docx"),
    ),
    "asciidoc": Format(".adoc .asciidoc .asc", PandocReader("asciidoc")),
    "docbook": Format(".xml .dbk .docbook", PandocReader("docbook", with_docbook_namespace)),
    "epub": Format(".epub", _late("epub.reading:read_epub")),
    "html": Format(".html .htm .xhtml", PandocReader("html", sandbox=True)),
    "ipynb": Format(".ipynb", PandocReader("ipynb")),
    "odt": Format(".odt", PandocReader("odt", zipped=True)),
    "org": Format(".org", PandocReader("org")),
    "pdf": Format(".pdf", _late("pdf.reading:read_pdf")),
    "rst": Format(".rst", PandocReader("rst")),
    "typst": Format(".typ", PandocReader("typst")),
}
_DEFAULT = "markdown"
"""For a project's folder and, as in pandoc, for an unknown suffix."""
_BY_SUFFIX = {suffix: name for name, row in FORMATS.items() for suffix in row.suffixes.split()}


def format_of(files: Sequence[Path]) -> Format[Reading]:
    first = _name(files[0])
    if other := next((path for path in files if _name(path) != first), None):
        problem = f"is {_name(other)}, but {files[0]} is {first}; name files of one kind"
        raise InputError(problem, other)
    return FORMATS[first]


def read_book(files: Sequence[Path], settings: Settings, proofs: Path | None = None) -> Reading:
    """`proofs` are the same book in print, and give the manuscript its pages."""
    printed = _printed(proofs, settings) if proofs else None
    book = format_of(files).read(files, settings)
    book.manuscript.files = [source.path for source in book.sources.loaded.values()]
    if proofs and printed is not None:
        book.manuscript.pages, share = align(book.manuscript, printed)
        if share < _LEAST_FOUND:
            problem = f"has only {share:.0%} of the manuscript's words; name this book's proofs"
            raise InputError(problem, proofs)
        book.manuscript.files.append(proofs)
    return book


def _printed(proofs: Path, settings: Settings) -> list[Printed]:
    if _name(proofs) != "epub":
        from bbi_filter.formats.pdf.proofs import read_proofs

        return read_proofs(proofs, settings.page_numbers).printed()
    from bbi_filter.formats.epub.page_list import read_page_list

    if not (lines := read_page_list(proofs)):
        raise InputError("has no page-list; name the PDF of the print edition", proofs)
    return lines


def require_markable(files: Sequence[Path], settings: Settings) -> None:
    if not format_of(files).mark:
        advice = "for other formats use `pandoc --filter bbi` or `bbi index`"
        raise InputError(
            f"bbi marks LaTeX, Markdown and Word, not {_name(files[0])}; {advice}", files[0]
        )
    # Reading any file as Markdown does no harm, but `bbi mark --in-place *` would.
    for path in () if settings.markdown else files:
        if not path.is_dir() and path.suffix.lower() not in _BY_SUFFIX:
            advice = "if it is Markdown, add `--set markdown=markdown`"
            raise InputError(f"is not named like a LaTeX, Markdown or Word file; {advice}", path)


def _name(path: Path) -> str:
    return _DEFAULT if path.is_dir() else _BY_SUFFIX.get(path.suffix.lower(), _DEFAULT)
