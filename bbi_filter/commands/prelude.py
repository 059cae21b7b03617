"""`bbi prelude`: the definitions that carry a LaTeX book's marks through pandoc's reader."""

import click

from bbi_filter.formats.pandoc.latex_input import PRELUDE


@click.command()
def command() -> None:
    """Print TeX that makes pandoc keep a LaTeX book's index marks.

    bbi prelude | pandoc -f latex - book.tex --filter bbi -s -o book.html
    """
    click.echo(PRELUDE, nl=False)
