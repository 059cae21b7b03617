"""Check bbi's own indexes by professional indexers' rules: python -m benchmarks.rules FOLDER...

Each FOLDER holds a folder for each book, whose book.json lists its files under `main`.
"""

import logging
from collections import Counter
from pathlib import Path

import click

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.pipeline import build_index
from bbi_filter.tools.check import lint_index
from bbi_filter.tools.evaluate.books import find_books


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: list[Path]) -> None:
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)
    broken: Counter[str] = Counter()
    books = entries = 0
    for book in find_books(folders):
        trial = book.read(lambda _: Settings())
        try:
            index = build_index(trial.manuscript, trial.settings)
        except InputError as error:
            click.echo(f"{book.name}: not indexed: {error}")
            continue
        books, entries = books + 1, entries + sum(1 for _ in index.walk())
        for finding in lint_index(index, trial.manuscript):
            click.echo(f"{book.name}: {finding.rule}: {finding.message}")
            broken[finding.rule] += 1
    click.echo(f"{broken.total()} findings in {entries} entries of {books} books: {dict(broken)}")
    raise SystemExit(bool(broken))


if __name__ == "__main__":
    main()
