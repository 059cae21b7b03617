"""`bbi mark` and `bbi unmark`, which change the sources."""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import click

from bbi_filter.api import Book, Syntax
from bbi_filter.commands.options import book_options

log = logging.getLogger(__name__)


@click.command()
@book_options
@click.option(
    "--output-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write marked copies here, each under its relative path.",
)
@click.option("--in-place", is_flag=True, help="Mark the files themselves, and keep bbi.lock.")
@click.option("--diff", is_flag=True, help="Print what --in-place would change.")
@click.option("--check", is_flag=True, help="Exit with 1 if --in-place would change a file.")
@click.option("--syntax", type=click.Choice(get_args(Syntax)), help="[default: by the project]")
def mark(
    book: Book,
    output_dir: Path | None,
    in_place: bool,
    diff: bool,
    check: bool,
    syntax: str | None,
) -> None:
    """Insert index marks into LaTeX, Markdown or Word files.

    FILES is a LaTeX root file, chapter files in order, or a Quarto, bookdown or mdBook folder.
    """
    if (output_dir is not None) + in_place + (diff or check) != 1:
        raise click.UsageError("Choose one of --output-dir, --in-place, --diff and --check.")
    if syntax:
        book = replace(book, flags={**book.flags, "syntax": syntax})
    plan = book.plan_marks()
    if diff:
        click.echo(plan.patch(), nl=False)
    if check and plan.stale:
        for path in plan.stale:
            log.error("%s: the marks are out of date; run `bbi mark --in-place`", path)
        sys.exit(1)
    if diff or check:
        return
    plan.save(output_dir)
    if not any(plan.index.entries.values()):
        log.info("bbi: nothing to index in these files.")
    elif in_place and not plan.stale:
        log.info("The marks are up to date.")
    else:
        where = f"in {output_dir}" if output_dir else "in place"
        files = len(plan.edits.insertions)
        headings = sum(map(len, plan.index.entries.values()))
        counts = f"{headings} headings, {files} file{'s' * (files != 1)}"
        log.info("Marked %s: %s.", where, counts)
    for step in plan.edits.advice:
        log.info("%s", step)


@click.command(short_help="Take out what `bbi mark --in-place` put in.")
@book_options
def unmark(book: Book) -> None:
    """Take out what `bbi mark --in-place` put in, and nothing else.

    Name the same FILES as for `bbi mark`.
    """
    changes = book.unmark()
    if count := len(changes.stale):
        log.info("Unmarked %d file%s.", count, "s" * (count != 1))
    if left := sorted(changes.lock.files):
        log.info("bbi's marks remain in files that these do not include: %s", ", ".join(left))
