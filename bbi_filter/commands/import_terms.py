"""`bbi import`: add a list of terms to `bbi.toml`."""

import logging
from pathlib import Path

import click

from bbi_filter.config.loading import find_config
from bbi_filter.tools.review.change import Change, difference, save_change
from bbi_filter.tools.review.term_list import read_term_list

log = logging.getLogger(__name__)


@click.command("import")
@click.argument("terms", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add to this file instead of the book's bbi.toml.",
)
@click.option(
    "--pairs/--no-pairs",
    default=None,
    help="Lines alternate between the text to find and its entry.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    help="The list's encoding, such as cp1250 or mac-roman, if it is not Unicode.",
)
@click.option("--dry-run", is_flag=True, help="Print the decisions, and write nothing.")
def command(
    terms: Path, config: Path | None, pairs: bool | None, encoding: str | None, dry_run: bool
) -> None:
    """Add a list of terms to bbi.toml.

    TERMS is plain text with one term to a line, a spreadsheet saved as CSV, or a Word concordance
    saved as either. Run it in the book's folder.
    """
    decisions = read_term_list(terms, pairs, encoding)
    if dry_run:
        click.echo("\n".join(map(str, decisions)))
        return
    path = config or find_config()
    added = difference(*save_change(path, Change(decisions)), path).made
    log.info("%s: %d of the list's %d decisions were new.", path, len(added), len(decisions))
