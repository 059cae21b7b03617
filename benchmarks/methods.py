"""Fill the tables of docs/comparison.md: python -m benchmarks.methods CORPUS [STUDY]...

CORPUS holds the folders train, dev and thesis. With no STUDY, all are done. Only the rows of
tables are rewritten. Needs yake and en_core_web_sm.
"""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
from tqdm import tqdm

from bbi_filter.tools.evaluate.books import ReferenceBook, find_books
from benchmarks.comparison import (
    Results,
    Specimen,
    Study,
    Tables,
    ablations,
    side_by_side,
    thesis,
)

PAGE = Path(__file__).parent.parent / "docs" / "comparison.md"
STUDIES = {
    "methods": Study(("dev", "thesis"), side_by_side.methods, side_by_side.tables),
    "yake": Study(("dev", "thesis"), side_by_side.yake, side_by_side.tables),
    "time": Study(("dev",), side_by_side.whole_command, side_by_side.time_table),
    "thesis": Study(("thesis",), thesis.measure, thesis.tables),
    "wu": Study(("dev",), ablations.context_weight, ablations.context_weight_table),
    "defaults": Study(("train",), ablations.defaults, ablations.defaults_table),
}
SAMPLES = {"dev": slice(None), "thesis": slice(None), "train": slice(3, None, 6)}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Books at a time.")
@click.option("--page", type=click.Path(exists=True, path_type=Path), default=PAGE)
def main(corpus: Path, studies: Sequence[str], jobs: int, page: Path) -> None:
    studies = studies or list(STUDIES)
    for study, package in (("yake", "yake"), ("thesis", thesis.FULL_PIPELINE)):
        if study in studies and not find_spec(package):
            raise click.UsageError(f"the study `{study}` needs {package}. Install it.")
    results = _gather(corpus, studies, jobs)
    tables = [STUDIES[study].tables(results[study]) for study in studies]
    for table in tables:
        for name, rows in table.items():
            click.echo("\n".join([name, *map(_line, rows)]))
    text = page.read_text("utf-8")
    for table in tables:
        text = _filled(text, table)
    page.write_text(text, "utf-8")


def _gather(corpus: Path, studies: Sequence[str], jobs: int) -> dict[str, Results]:
    """Each book is read and tagged once, for all the studies that want it."""
    work = [
        (book, corpus / folder, wanted)
        for folder, sample in SAMPLES.items()
        if (wanted := [study for study in studies if folder in STUDIES[study].folders])
        for book in find_books([corpus / folder])[sample]
    ]
    results: dict[str, Results] = {study: defaultdict(list) for study in studies}
    with ProcessPoolExecutor(jobs, initializer=_prepare) as pool:
        futures = [pool.submit(_examine, *job) for job in work]
        try:
            for future in tqdm(as_completed(futures), "Books", len(futures)):
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)
    for future in futures:
        for study, key, value in future.result():
            results[study][key].append(value)
    return results


def _prepare() -> None:
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)
    # Other books have the other cores, so the tagger must start no processes of its own.
    patch("os.cpu_count", return_value=1).start()
    side_by_side.warm_up()


def _examine(
    book: ReferenceBook, folder: Path, studies: Sequence[str]
) -> list[tuple[str, Hashable, Any]]:
    specimen = Specimen.of(book, folder)
    return [(study, *found) for study in studies for found in STUDIES[study].measure(specimen)]


def _line(row: Sequence[object]) -> str:
    cells = (f"{value:.1f}" if isinstance(value, float) else str(value) for value in row)
    return "| " + " | ".join(cells) + " |"


def _filled(page: str, tables: Tables) -> str:
    """In each table under `<!-- name -->`, replace the rows that start with the same cell."""
    for name, new in tables.items():
        table = re.search(rf"<!-- {re.escape(name)} -->\n\n.*\n.*\n((?:\|.*\n)*)", page)
        if not table:
            raise click.ClickException(f"the page has no table under <!-- {name} -->")
        lines = [*table[1].splitlines(), *map(_line, new)]
        rows = {line.split("|")[1]: line + "\n" for line in lines}
        page = page[: table.start(1)] + "".join(rows.values()) + page[table.end(1) :]
    return page


if __name__ == "__main__":
    main()
