"""Time bbi, as whole processes, and print Markdown tables.

BOOKS are Markdown files, or folders of them, which are joined in order and cut to length; no file
is used twice. The default is the example book. A .tex file is the root of a LaTeX book, which
the first part times as it is.
"""

import compileall
import gc
import logging
import os
import platform
import re
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pypandoc

from benchmarks.speed import wide
from benchmarks.speed.samples import Shelf
from benchmarks.speed.table import ARTICLE, table

ROOT = Path(__file__).parent.parent.parent
PARTS = ("table", "wide")


@click.command(help=__doc__)
@click.argument("books", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--part", "parts", type=click.Choice(PARTS), multiple=True, help="[default: both]")
@click.option("--words", type=click.IntRange(1000), default=200_000, show_default=True)
@click.option("--runs", type=click.IntRange(1), default=5, show_default=True)
@click.option(
    "--page",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also put the tables into this page, such as docs/speed.md.",
)
def main(
    books: Sequence[Path], parts: Sequence[str], words: int, runs: int, page: Path | None
) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bbi_filter").setLevel(logging.INFO)  # for the progress bars
    logging.getLogger("bbi_filter.formats.pandoc").setLevel(logging.ERROR)
    gc.disable()  # it would scan the long book again and again
    books = books or [ROOT / "examples/book"]
    roots = [path for path in books if path.suffix == ".tex"]
    files = [file for path in books if path not in roots for file in _markdown_files(path)]
    if not files:
        raise click.UsageError("name at least one Markdown book.")
    # An installed package has its bytecode, but a checkout may not.
    compileall.compile_dir(ROOT / "bbi_filter", quiet=1)
    failed = False
    with TemporaryDirectory() as folder:
        shelf = Shelf(list(dict.fromkeys(files)), Path(folder))
        for name, rows in _tables(parts or PARTS, shelf, roots, words, runs):
            text = f"{_markdown(rows)}\n\n{_machine()}\n"
            click.echo(text)
            failed |= wide.FAILED in text
            if page:
                _fill(page, name, text)
    sys.exit(int(failed))


def _markdown_files(path: Path) -> list[Path]:
    return sorted(path.rglob("*.md")) if path.is_dir() else [path]


def _tables(
    parts: Sequence[str], shelf: Shelf, roots: Sequence[Path], words: int, runs: int
) -> Iterator[tuple[str, list[Sequence[str]]]]:
    if "table" in parts:
        yield "targets", table(shelf, roots, words, runs)
    if "wide" in parts:
        large = shelf.sample("large", words)
        yield "commands", wide.commands(shelf.sample("small", min(ARTICLE, words)), large)
        yield "shapes", wide.awkward(large)


def _markdown(rows: list[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def _machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text("utf-8")) if info.exists() else None
    return (
        f"Measured on {os.cpu_count()} cores of {named[1] if named else platform.machine()}, "
        f"{platform.system()}, Python {platform.python_version()}, spaCy {version('spacy')}, "
        f"pandoc {pypandoc.get_pandoc_version()}, YAKE {version('yake')}."
    )


def _fill(page: Path, name: str, text: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- end -->`."""
    before, opening, rest = page.read_text("utf-8").partition(f"<!-- {name} -->")
    _, closing, after = rest.partition("<!-- end -->")
    if not closing:
        raise click.ClickException(f"{page} lacks <!-- {name} --> or the <!-- end --> after it.")
    page.write_text(f"{before}{opening}\n\n{text}\n{closing}{after}", "utf-8")


if __name__ == "__main__":
    main()
