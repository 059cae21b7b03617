"""Every command, method and output format on a small and a large book, and awkward shapes."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

import click

from bbi_filter.config.settings import Method, Syntax
from bbi_filter.progress import progress
from bbi_filter.rendering.render import TextFormat
from benchmarks.speed.peers import PIPELINE
from benchmarks.speed.samples import Sample
from benchmarks.speed.shapes import shapes
from benchmarks.speed.timing import Case, Failure, bbi

WRITERS = (
    "html",
    "epub3",
    "latex",
    "markdown",
    "docx",
    "odt",
    "typst",
    "docbook5",
    "asciidoc",
    "rst",
    "context",
    "plain",
)
"""One of pandoc's writers for each way in which the filter writes an index."""
FAILED = "**failed**"
_WORDS_PER_LISTED_TERM = 200


def commands(small: Sample, large: Sample) -> list[Sequence[str]]:
    columns = [dict(_cases(book)) for book in (small, large)]
    rows: list[Sequence[str]] = [("Case", f"{small.length:,} words", f"{large.length:,} words")]
    for name in progress(columns[0], "Timing"):
        rows.append((name, *(_cell(cases[name]) for cases in columns)))
    return rows


def awkward(book: Sample) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = [
        (f"{book.length:,} words as", "Filter", "`bbi mark`, Markdown", "`bbi mark`, LaTeX")
    ]
    for name, sample in progress([("The book itself", book), *shapes(book)], "Timing"):
        cases = bbi("html", stdin=sample.json), _mark_markdown(sample), _mark_latex(sample)
        rows.append((name, *map(_cell, cases)))
    return rows


def _cell(case: Case) -> str:
    try:
        cost = case.run()
    except Failure as failure:
        click.echo(failure.message, err=True)
        return FAILED
    return f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"


def _mark_markdown(book: Sample) -> Case:
    return bbi("mark", "--in-place", *book.markdown_files, folder=book.markdown)


def _mark_latex(book: Sample) -> Case:
    return bbi("mark", "--in-place", "main.tex", folder=book.latex)


def _cases(book: Sample) -> Iterator[tuple[str, Case]]:
    files = book.markdown_files
    for method in get_args(Method):
        case = bbi("index", *files, "--method", method, folder=book.markdown)
        yield f"`bbi index --method {method}`", case
    if find_spec(PIPELINE):
        cold = bbi("index", *files, "--set", f"pipeline={PIPELINE}", folder=book.markdown)
        yield f"`bbi index`, `{PIPELINE}`, empty cache", cold
        cached = cold.left_in(book.folder / "cached")
        yield f"`bbi index`, `{PIPELINE}`, again", replace(cold, folder=cached)
    for writer in WRITERS:
        yield f"Filter for `{writer}`", bbi(writer, stdin=book.json)

    plain, marked = book.markdown, _mark_markdown(book).left_in(book.folder / "marked")
    for to in (*get_args(TextFormat), "docx"):
        yield f"`bbi index --to {to}`", bbi("index", *files, "-t", to, "-o", "out", folder=plain)
    for syntax in get_args(Syntax):
        case = bbi("mark", "--in-place", *files, "--syntax", syntax, folder=plain)
        yield f"`bbi mark --syntax {syntax}`", case
    yield "`bbi mark --check`", bbi("mark", "--check", *files, folder=marked)
    yield "`bbi unmark`", bbi("unmark", *files, folder=marked)
    yield "`bbi check`", replace(bbi("check", *files, folder=marked), statuses=(0, 1))
    yield "`bbi review -o`", bbi("review", *files, "-o", "review.html", folder=plain)

    terms = _common_words(book)
    listed = str(book.write("terms.txt", "\n".join(terms)))
    yield "`bbi explain`", bbi("explain", terms[0], *files, folder=plain)
    yield "`bbi evaluate`", bbi("evaluate", *files, "--against", listed, folder=plain)
    yield "`bbi import`", bbi("import", listed)

    quarto = shutil.copytree(plain, book.folder / "quarto")
    project = {"project": {"type": "book"}, "book": {"chapters": [*files, "book-index.md"]}}
    book.write("quarto/_quarto.yml", json.dumps(project))
    book.write("quarto/book-index.md", "# Index\n\n::: {#index}\n:::\n")
    yield "`bbi quarto plan`", bbi("quarto", "plan", folder=quarto)
    yield "`bbi mdbook`", bbi("mdbook", folder=plain, stdin=_from_mdbook(book))

    latex = _mark_latex(book).left_in(book.folder / "marked-latex")
    yield "`bbi mark --check`, LaTeX", bbi("mark", "--check", "main.tex", folder=latex)
    yield "`bbi unmark`, LaTeX", bbi("unmark", "main.tex", folder=latex)

    yield "`bbi index`, Word", bbi("index", "book.docx", folder=book.docx)
    marking = bbi("mark", "--in-place", "book.docx", folder=book.docx)
    yield "`bbi mark`, Word", marking
    word = marking.left_in(book.folder / "marked-docx")
    yield "`bbi unmark`, Word", bbi("unmark", "book.docx", folder=word)
    if shutil.which("pdflatex"):
        yield "`bbi index --pages`", bbi("index", *files, "--pages=proofs.pdf", folder=book.proofs)
        yield "`bbi index`, PDF", bbi("index", "proofs.pdf", folder=book.proofs)


def _common_words(book: Sample) -> list[str]:
    """A stand-in for an author's list of terms."""
    counts = Counter(word for word in book.prose.split() if len(word) > 6 and word.isalpha())
    return [word for word, _ in counts.most_common(book.length // _WORDS_PER_LISTED_TERM + 1)]


def _from_mdbook(book: Sample) -> Path:
    """What mdBook would hand to a preprocessor."""
    texts = {name: (book.markdown / name).read_text("utf-8") for name in book.markdown_files}
    empty: dict[str, object] = {"sub_items": [], "parent_names": []}
    items = [
        {"Chapter": empty | {"name": name, "path": name, "content": text}}
        for name, text in texts.items()
    ]
    context = {"root": ".", "config": {"book": {"src": "."}}, "renderer": "html"}
    return book.write("mdbook.json", json.dumps([context, {"items": items}]))
