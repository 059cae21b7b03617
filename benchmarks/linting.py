"""Count what `bbi check` finds in authors' own marks: python -m benchmarks.linting FOLDER

FOLDER holds a folder for each book, whose book.json lists its files under `main`.
"""

import logging
from collections import Counter
from pathlib import Path

import click

from bbi_filter.config.settings import Settings
from bbi_filter.tools.check.book import check_book
from bbi_filter.tools.evaluate.books import find_books


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--list", "listed", is_flag=True, help="Print each finding too.")
def main(folder: Path, listed: bool) -> None:
    logging.getLogger("bbi_filter").setLevel(logging.ERROR)
    findings: Counter[str] = Counter()
    books: Counter[str] = Counter()
    for book in find_books([folder]):
        report = check_book(book.files, lambda _: Settings(), own_marks=True)
        findings.update(finding.rule for finding in report.findings)
        books.update({finding.rule for finding in report.findings})
        if listed:
            click.echo(report.render(), nl=False)
    for rule, count in findings.most_common():
        click.echo(f"{rule}: {count} in {books[rule]} books")


if __name__ == "__main__":
    main()
