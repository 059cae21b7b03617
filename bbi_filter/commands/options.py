"""The arguments and options that every command on a book shares."""

import functools
import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from bbi_filter.api import LENGTH, Book, FileFormat, Method

FILE = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
idx_option = click.option(
    "--idx", multiple=True, type=EXISTING_FILE, help="Take page numbers from this LaTeX .idx file."
)
_SUFFIXES: dict[str, FileFormat] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
    ".ind": "latex",
    ".json": "json",
    ".csv": "csv",
    ".docx": "docx",
}


def _size(text: str) -> int | str:
    if text.isdecimal() and int(text):
        return int(text)
    if not LENGTH.fullmatch(text):
        raise ValueError('give a whole number from 1, or a length such as "8 pages"')
    return text


_SETTING_FLAGS = ("size", "language", "method", "knowledge")
_PARAMETERS = (
    click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)),
    click.option(
        "--size", metavar="SIZE", type=_size, help='Main headings, or "600 lines", or "8 pages".'
    ),
    click.option("--language", metavar="CODE", help="The book's language, such as en or de."),
    click.option("--method", type=click.Choice(get_args(Method)), help="How terms are ranked."),
    click.option("--knowledge", metavar="WIKI", help="`wikipedia` or a wiki's URL, for wu."),
    click.option("--config", type=EXISTING_FILE, help="Read this instead of the book's bbi.toml."),
    click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="Any other setting."),
    click.option("-q", "--quiet", is_flag=True, help="Print only errors."),
    click.option("-v", "--verbose", is_flag=True, help="Print each step."),
)


def book_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options to a command, and pass them to it as one `Book`."""

    @functools.wraps(function)
    def command(
        files: Sequence[Path],
        config: Path | None,
        pairs: Sequence[str],
        quiet: bool,
        verbose: bool,
        **own: Any,
    ) -> None:
        if quiet or verbose:
            logging.getLogger("bbi_filter").setLevel(logging.ERROR if quiet else logging.DEBUG)
        flags: dict[str, Any] = dict(map(_split, pairs))
        flags |= {name: value for name in _SETTING_FLAGS if (value := own.pop(name)) is not None}
        function(Book(files, config, flags), **own)

    for parameter in reversed(_PARAMETERS):
        parameter(command)
    return command


def pages_options(function: Callable[..., None]) -> Callable[..., None]:
    """For a command below `book_options` that can show real pages."""

    @click.option("--pages", type=EXISTING_FILE, help="Take page numbers from these PDF proofs.")
    @click.option(
        "--page-numbers",
        metavar="RULES",
        help='Number the pages of a PDF by their position in it, as in "1=i, 13=1, 201=none".',
    )
    @functools.wraps(function)
    def command(book: Book, pages: Path | None, page_numbers: str | None, **own: Any) -> None:
        flags = {**book.flags, **({"page-numbers": page_numbers} if page_numbers else {})}
        function(Book(book.files, book.config, flags, pages), **own)

    return command


def output_format(path: Path | None) -> FileFormat:
    if not (path and path.suffix):
        return "text"
    if path.suffix.lower() not in _SUFFIXES:
        known = ", ".join(_SUFFIXES)
        raise click.UsageError(f"cannot tell a format from '{path}': use --to, or one of {known}")
    return _SUFFIXES[path.suffix.lower()]


def _split(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if not equals:
        raise click.BadParameter(f"write {pair!r} as KEY=VALUE", param_hint="--set")
    return key, value
