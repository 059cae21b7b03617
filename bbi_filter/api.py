"""What the filter and the commands do, for Python callers too. Each call imports what it needs."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from bbi_filter.config.indexes import LENGTH as LENGTH
from bbi_filter.config.loading import book_folder, find_config, load_settings
from bbi_filter.config.settings import Method as Method
from bbi_filter.config.settings import Settings
from bbi_filter.config.settings import Syntax as Syntax
from bbi_filter.config.validation import suggestion as suggestion
from bbi_filter.errors import InputError as InputError
from bbi_filter.errors import SafetyError as SafetyError

if TYPE_CHECKING:
    from bbi_filter.config.decisions import Decision
    from bbi_filter.formats.sources.changes import Changes
    from bbi_filter.model.index import Index
    from bbi_filter.model.manuscript import Manuscript
    from bbi_filter.rendering.pages import Pages
    from bbi_filter.rendering.render import TextFormat
    from bbi_filter.tools.check.finding import CheckReport
    from bbi_filter.tools.evaluate.report import Evaluation
    from bbi_filter.tools.mark import Plan
    from bbi_filter.tools.quarto import QuartoProject
    from bbi_filter.tools.refine import Refining
    from bbi_filter.tools.review import Review

USUAL_CONTEXT = 32_768

File = str | os.PathLike[str]
FileFormat = Literal["text", "markdown", "html", "latex", "json", "csv", "docx"]


def index_document(
    document: dict[str, Any],
    output_format: str,
    folder: File = ".",
    flags: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The filter: add marks and an index to pandoc's JSON, in place, for the writer named.

    `folder` is where to look for `bbi.toml`; `flags` override it and the document's metadata.
    """
    from bbi_filter.tools import filter as filtering

    return filtering.index_document(document, output_format, Path(folder), flags)


@dataclass(init=False)
class Book:
    """A book's files, and the settings that override its own. Each call reads the files anew."""

    files: Sequence[Path]
    """A LaTeX root file, chapter files in order, or a project's folder."""
    config: Path | None
    """A file to read instead of the book's `bbi.toml`."""
    flags: Mapping[str, Any]
    """Settings, spelled as in `bbi.toml`."""
    pages: Path | None
    """The book's page proofs as a PDF, or an EPUB with a page-list."""

    def __init__(
        self,
        files: File | Iterable[File],
        config: File | None = None,
        flags: Mapping[str, Any] | None = None,
        pages: File | None = None,
    ) -> None:
        named = [files] if isinstance(files, str | os.PathLike) else files
        self.files = tuple(map(Path, named))
        self.config = None if config is None else Path(config)
        self.flags = dict(flags or {})
        self.pages = None if pages is None else Path(pages)
        if not self.files:
            raise InputError("a book needs at least one file.")
        for path in filter(None, (*self.files, self.pages)):
            if not path.exists():
                raise InputError("there is no such file or folder.", path)

    def settings(self, metadata: Mapping[str, Any] | None = None) -> Settings:
        """`metadata` are the document's own settings, which only reading it can tell."""
        return load_settings(book_folder(self.files), self.config, metadata, self.flags)

    def config_file(self) -> Path:
        """The book's `bbi.toml`, or where it would be."""
        return self.config or find_config(book_folder(self.files))

    def read(self) -> tuple[Manuscript, Settings]:
        """The book's text, and all the settings that hold for it."""
        from bbi_filter.formats.book import read_book

        book = read_book(self.files, self.settings(), self.pages)
        return book.manuscript, self.settings(book.metadata)

    def index(self) -> IndexedBook:
        """`bbi index`: the author's entries and bbi's."""
        from bbi_filter.pipeline import build_index
        from bbi_filter.tools.paging import warn_of_unplaced

        manuscript, settings = self.read()
        index = build_index(manuscript, settings)
        warn_of_unplaced(index, manuscript)
        return IndexedBook(index, manuscript, settings, self.files)

    def missing_headings(self) -> list[str]:
        """`bbi import`: the headings in `bbi.toml` for which the book has nothing."""
        from bbi_filter.tools.importing.missing import missing_headings

        return missing_headings(*self.read())

    def plan_marks(self) -> Plan:
        """`bbi mark`: the marked sources, checked. Nothing is written until the plan is saved."""
        from bbi_filter.tools.mark import plan_marks

        return plan_marks(self.files, self.settings)

    def unmark(self) -> Changes:
        """`bbi unmark`: take bbi's marks out of the sources, and return what was done."""
        from bbi_filter.tools.mark import unmark

        return unmark(self.files, self.settings())

    def explain(self, term: str) -> str:
        """`bbi explain`: why a term is in or out, and why it has these locators."""
        from bbi_filter.tools.explain.text import explain_term

        return explain_term(term, *self.read())

    def check(
        self,
        committed: Mapping[Path, TextFormat] | None = None,
        idx: Sequence[Path] = (),
        ignore: Sequence[str] = (),
        own_marks: bool | None = None,
    ) -> CheckReport:
        """`bbi check`. `committed` holds files that `bbi index` wrote, each with its format."""
        from bbi_filter.tools.check.book import check_book

        return check_book(self.files, self.settings, committed, idx, ignore, own_marks, self.pages)

    def evaluate(self, against: Path | None = None, real_size: bool = False) -> Evaluation:
        """`bbi evaluate`. The files may also be folders of books that each have a book.json."""
        from bbi_filter.progress import progress
        from bbi_filter.tools.evaluate.books import find_books
        from bbi_filter.tools.evaluate.comparison import evaluate
        from bbi_filter.tools.evaluate.report import Evaluation

        books = progress(find_books(self.files, against), "Books")
        trials = (book.read(replace(self, files=book.files).settings) for book in books)
        return Evaluation([evaluate(trial, real_size) for trial in trials])

    def refine(self, model: str, context: int = USUAL_CONTEXT) -> Refining:
        """`bbi refine`: the requests for a model. `context` is in tokens. Nothing is sent yet."""
        from bbi_filter.tools.refine import Refining

        return Refining(*self.read(), self.files, model, context)

    def review(self, idx: Sequence[Path] = ()) -> Review:
        """`bbi review`: the page, ready to be served or saved."""
        from bbi_filter.tools.review import Review

        return Review(self.files, self.config, self.flags, list(idx), self.pages)


@dataclass(frozen=True)
class IndexedBook:
    """An index, with the manuscript into which its locators point."""

    index: Index
    manuscript: Manuscript
    settings: Settings
    files: Sequence[Path] = ()

    def render(self, to: TextFormat = "text", idx: Sequence[Path] = ()) -> str:
        """The index alone. Locators name the book's pages or those in `idx`, or else sections."""
        from bbi_filter.rendering.render import render_index

        book = self.index, self.manuscript, self.settings
        return render_index(*book, to, pages=self._pages(idx), standalone=True)

    def save(
        self,
        output: Path | None,
        to: FileFormat = "text",
        idx: Sequence[Path] = (),
        graph: Path | None = None,
        summary: Path | None = None,
    ) -> None:
        """Write each file that is named. None may replace a file of the book."""
        from bbi_filter.formats.sources.files import replace_file
        from bbi_filter.formats.sources.outputs import require_spare

        outputs = list(filter(None, (output, graph, summary)))
        for path in outputs:
            if not path.parent.is_dir():
                raise InputError("there is no such folder", path.parent)
        require_spare(outputs, [*self.files, *idx, *self.manuscript.files], self.settings)
        if output:
            replace_file(output, self._content(to, idx))
        if graph or summary:
            from bbi_filter.tools.digest import save_digest

            save_digest(self.manuscript, self.settings, graph, summary)

    def _content(self, to: FileFormat, idx: Sequence[Path]) -> bytes:
        if to != "docx":
            # Excel reads a file as UTF-8 only after a byte order mark.
            return codecs.BOM_UTF8 * (to == "csv") + self.render(to, idx).encode()
        from bbi_filter.rendering.word_file import word_file

        return word_file(self.index, self.manuscript, self.settings, self._pages(idx))

    def _pages(self, idx: Sequence[Path]) -> Pages | None:
        from bbi_filter.tools.paging import book_pages

        return book_pages(self.index, self.manuscript, idx)


def import_terms(
    terms: File,
    config: File | None = None,
    pairs: bool | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
) -> list[Decision]:
    """`bbi import`: add a list of terms or an old index to `bbi.toml`, and return its decisions."""
    from bbi_filter.tools.editing import add_decisions
    from bbi_filter.tools.importing.term_list import read_term_list

    decisions = read_term_list(Path(terms), pairs, encoding)
    if not dry_run:
        add_decisions(Path(config or find_config()), decisions)
    return decisions


def latex_prelude() -> str:
    from bbi_filter.formats.pandoc.latex_input import PRELUDE

    return PRELUDE


def quarto_project(folder: Path) -> QuartoProject:
    from bbi_filter.tools.quarto import QuartoProject

    return QuartoProject(folder)


def preprocess_mdbook(given: bytes) -> bytes:
    from bbi_filter.tools.mdbook import preprocess

    return preprocess(given)
