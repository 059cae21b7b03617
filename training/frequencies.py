"""Build the shipped table of document frequencies: python -m training.frequencies CORPUS/train"""

from itertools import count
from pathlib import Path

import click

from bbi_filter.analysis.languages import rules_for
from bbi_filter.ranking.frequencies import DocumentFrequencies, shipped_table
from training.corpus import find_books

MOST_PHRASES = 700_000
"""About 2.4 MB."""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", default="en", show_default=True)
def main(folder: Path, language: str) -> None:
    books = find_books(folder, language)
    table = DocumentFrequencies.count((book.read() for book in books), rules_for(language))
    least = next(n for n in count(1) if (table.counts >= n).sum() <= MOST_PHRASES)
    kept = table.at_least(least)
    kept.save(shipped_table(language))
    click.echo(f"{len(kept.keys)} phrases that occur in {least} or more of {len(books)} books")


if __name__ == "__main__":
    main()
