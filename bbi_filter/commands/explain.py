"""`bbi explain`: why a term is in or out."""

import click

from bbi_filter.api import Book
from bbi_filter.commands.options import book_options
from bbi_filter.composing.decisions import Decider
from bbi_filter.composing.draft import make_draft
from bbi_filter.config.heading_names import parse_name
from bbi_filter.pipeline import rank_terms
from bbi_filter.tools.explain import Explainer
from bbi_filter.tools.explain.text import as_text


@click.command("explain")
@click.argument("term")
@book_options
def command(book: Book, term: str) -> None:
    """Say why TERM is in the index or out of it, and why each mention is or is not a locator.

    Write a subheading as "heading > subheading".
    """
    if not (levels := parse_name(term)):
        raise click.BadParameter("it is empty", param_hint="TERM")
    manuscript, settings = book.read()
    decider = Decider(make_draft(manuscript, rank_terms(manuscript, settings), settings))
    click.echo(as_text(Explainer(decider, decider.decide(settings)).explain(levels), manuscript))
