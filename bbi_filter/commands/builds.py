"""`bbi prelude`, `bbi quarto` and `bbi mdbook`, which other programs call during a build."""

import logging
import sys
from pathlib import Path

import click

from bbi_filter import api

log = logging.getLogger(__name__)

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(short_help="Print TeX that makes pandoc keep a LaTeX book's marks.")
def prelude() -> None:
    """Print TeX that makes pandoc keep a LaTeX book's index marks.

    bbi prelude | pandoc -f latex - book.tex --filter bbi -s -o book.html
    """
    click.echo(api.latex_prelude(), nl=False)


@click.group()
def quarto() -> None:
    """Index a Quarto book."""


@quarto.command()
@click.argument("project", type=_FOLDER, default=Path())
def install(project: Path) -> None:
    """Copy the extension into PROJECT, by default this folder."""
    folder = api.quarto_project(project).install()
    log.info("Wrote %s. To use it, put `filters: [bbi]` in _quarto.yml.", folder)


@quarto.command()
@click.argument("project", type=_FOLDER, default=Path())
def plan(project: Path) -> None:
    """Index the whole book for its HTML chapters. Quarto runs this before it renders."""
    api.quarto_project(project).plan()


@quarto.command(hidden=True)
@click.argument("project", type=_FOLDER)
@click.argument("file", type=click.Path(path_type=Path))
def chapter(project: Path, file: Path) -> None:
    """The filter for one chapter of an HTML book."""
    from bbi_filter.commands.filter import decode_document

    given = decode_document(sys.stdin.buffer.read())
    api.quarto_project(project).filter_chapter(given.document, file)
    sys.stdout.buffer.write(given.encode())


@click.group(invoke_without_command=True)
@click.pass_context
def mdbook(invocation: click.Context) -> None:
    """Run as an mdBook preprocessor. Add these lines to book.toml:

    \b
    [preprocessor.bbi]
    command = "bbi mdbook"
    after = ["links"]
    """
    if not invocation.invoked_subcommand:
        given = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
        sys.stdout.buffer.write(api.preprocess_mdbook(given))


@mdbook.command()
@click.argument("renderer")
def supports(renderer: str) -> None:
    """Tell mdBook, by exiting with 0, that bbi serves this renderer."""
