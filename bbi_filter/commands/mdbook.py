"""`bbi mdbook`: the protocol of an mdBook preprocessor."""

import sys
from typing import Any

import click
import msgspec

from bbi_filter.config.loading import load_settings
from bbi_filter.errors import InputError

_HOW = 'mdBook runs this; in book.toml, put command = "bbi mdbook" under [preprocessor.bbi]'


@click.group(invoke_without_command=True)
@click.pass_context
def command(invocation: click.Context) -> None:
    """Run as an mdBook preprocessor. Add these lines to book.toml:

    \b
    [preprocessor.bbi]
    command = "bbi mdbook"
    after = ["links"]
    """
    if invocation.invoked_subcommand:
        return
    from bbi_filter.formats.markdown.marking.mdbook import Preprocessor
    from bbi_filter.pipeline import build_index

    given = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    try:
        context, contents = msgspec.json.decode(given, type=tuple[dict[str, Any], dict[str, Any]])
        preprocessor = Preprocessor(context, contents)
    except (msgspec.DecodeError, KeyError, TypeError):
        raise InputError(f"standard input is not a book from mdBook. {_HOW}") from None
    settings = load_settings(preprocessor.root, metadata=preprocessor.about["bbi"])
    book = preprocessor.read(settings)
    preprocessor.add_index(book, build_index(book.manuscript, settings), settings)
    sys.stdout.buffer.write(msgspec.json.encode(contents))


@command.command()
@click.argument("renderer")
def supports(renderer: str) -> None:
    """Tell mdBook, by exiting with 0, that bbi serves this renderer."""
