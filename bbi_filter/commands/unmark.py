"""`bbi unmark`"""

import logging

import click

from bbi_filter.api import Book
from bbi_filter.commands.options import book_options

log = logging.getLogger(__name__)


@click.command("unmark")
@book_options
def command(book: Book) -> None:
    """Take out what `bbi mark --in-place` put in, and nothing else.

    Name the same FILES as for `bbi mark`.
    """
    from bbi_filter.tools.mark import unmark

    changes = unmark(book.files, book.settings())
    if count := len(changes.stale):
        log.info("Unmarked %d file%s.", count, "s" * (count != 1))
    if left := sorted(changes.lock.files):
        log.info("bbi's marks remain in files that these do not include: %s", ", ".join(left))
