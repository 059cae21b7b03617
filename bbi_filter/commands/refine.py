"""`bbi refine`."""

import sys
from pathlib import Path

import click

from bbi_filter.api import USUAL_CONTEXT, Book
from bbi_filter.commands.options import EXISTING_FILE, FILE, book_options


@click.command()
@book_options
@click.option("--model", required=True, metavar="NAME", help="The model's name at the service.")
@click.option("--url", metavar="URL", help="A chat endpoint, such as http://localhost:11434/v1.")
@click.option("--requests", type=FILE, help="Write the pending requests to this batch file.")
@click.option("--answers", type=EXISTING_FILE, help="Read the replies from this batch file.")
@click.option("--context", default=USUAL_CONTEXT, show_default=True, help="The model's, in tokens.")
@click.option(
    "--parallel", type=click.IntRange(1, 32), default=3, show_default=True, help="Requests at once."
)
@click.option(
    "--timeout",
    type=click.IntRange(1, 86_400),
    default=600,
    show_default=True,
    help="Seconds for each answer.",
)
@click.option("--retry", is_flag=True, help="Ask again where the model failed before.")
@click.option("--yes", is_flag=True, help="Send to another machine without asking.")
def refine(
    book: Book,
    model: str,
    url: str | None,
    requests: Path | None,
    answers: Path | None,
    context: int,
    parallel: int,
    timeout: int,
    retry: bool,
    yes: bool,
) -> None:
    """Have a language model edit the index. Later builds stay offline.

    The result goes to bbi-refined.jsonl. A key, if one is needed, is read from BBI_API_KEY.
    """

    def consent(notice: str) -> bool:
        click.echo(notice, err=True)
        return yes or (sys.stdin.isatty() and click.confirm("Send it?", err=True))

    if bool(url) == bool(requests or answers):
        raise click.UsageError("give either --url, or --requests or --answers")
    refining = book.refine(model, context)
    if retry:
        refining.forget_failures()
    if url:
        refining.ask(url, consent, parallel, timeout)
    if answers:
        refining.read_answers(answers)
    if requests:
        refining.write_requests(requests)
    refining.report()
