"""Print the tables that compare the methods: python -m benchmarks.methods CORPUS [STUDY]...

CORPUS holds the folders train, dev and thesis. With no STUDY, all are done.
Needs yake and en_core_web_sm.
"""

import logging
import os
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

STUDIES = {
    "methods": Study(("dev", "thesis"), side_by_side.methods, side_by_side.tables),
    "yake": Study(("dev", "thesis"), side_by_side.yake, side_by_side.tables),
    "time": Study(("dev",), side_by_side.whole_command, side_by_side.time_table),
    "thesis": Study(("thesis",), thesis.measure, thesis.tables),
    "wu": Study(("dev",), ablations.context_weight, ablations.context_weight_table),
    "defaults": Study(("train",), ablations.defaults, ablations.defaults_table),
}
SAMPLES = {"dev": slice(None), "thesis": slice(None), "train": slice(3, None, 6)}
COLUMNS = {
    "dev": "Method | Headings | Locators | Headings, own size | Locators, own size | Seconds",
    "thesis": "Method | P | R | F(P, R) | F | Seconds",
    "time": "Method | Words | Seconds",
    "4.8": "Candidates | Thesis P | R | bbi P | R",
    "4.9": "Candidates, ranker | Thesis P | R | F | bbi P | R | F",
    "4.11": "Candidates, ranker | The thesis's setting | Thesis F | bbi F | bbi's best or worst",
    "4.17": "System | Thesis P | R | F(P, R) | F | bbi P | R | F(P, R) | F",
    "causes": "Change | Books | Nouns | Chunks | Entities",
    "wu": "Context weight | 1 × | 3 × | 5 ×",
    "defaults": "Settings | Headings | Locators",
}


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Books at a time.")
def main(corpus: Path, studies: Sequence[str], jobs: int) -> None:
    studies = studies or list(STUDIES)
    for study, package in (("yake", "yake"), ("thesis", thesis.FULL_PIPELINE)):
        if study in studies and not find_spec(package):
            raise click.UsageError(f"the study `{study}` needs {package}. Install it.")
    results = _gather(corpus, studies, jobs)
    tables: Tables = defaultdict(list)
    for study in studies:
        for name, rows in STUDIES[study].tables(results[study]).items():
            tables[name] += rows
    for name, rows in tables.items():
        columns = COLUMNS[name].split(" | ")
        lines = [_line(columns), _line(["---"] * len(columns)), *map(_line, rows)]
        click.echo("\n".join([f"## {name}\n", *lines, ""]))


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


if __name__ == "__main__":
    main()
