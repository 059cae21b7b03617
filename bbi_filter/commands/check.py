"""`bbi check`: the step for continuous integration."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from bbi_filter.api import Book
from bbi_filter.commands.index import output_format
from bbi_filter.commands.options import book_options
from bbi_filter.config.validation import suggestion
from bbi_filter.rendering.render import Format
from bbi_filter.tools.check.book import check_book
from bbi_filter.tools.check.finding import RULES
from bbi_filter.tools.check.report import FORMATS

log = logging.getLogger(__name__)

FOUND_SOMETHING = 1
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("check")
@book_options
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", show_default=True)
@click.option("--index", "indexes", multiple=True, type=_FILE, help="A committed index to compare.")
@click.option("--idx", multiple=True, type=_FILE, help="The .idx file that gave --index its pages.")
@click.option(
    "--ignore",
    multiple=True,
    metavar="RULE[:SUBJECT]",
    help="Pass over a rule, or only what it finds for one heading or chapter.",
)
@click.option(
    "--own-marks/--whole-index",
    default=None,
    help="Check only the marks that you made, or bbi's entries too. The default is the whole "
    "index, except for marked LaTeX with neither bbi.toml nor bbi.lock.",
)
def command(
    book: Book,
    form: str,
    indexes: Sequence[Path],
    idx: Sequence[Path],
    ignore: Sequence[str],
    own_marks: bool | None,
) -> None:
    """Lint the index and the marks. The exit status is 1 if there is anything to mend."""
    for rule in {pattern.partition(":")[0] for pattern in ignore}.difference(RULES):
        hint = suggestion(rule, RULES) or f" These exist: {', '.join(RULES)}."
        raise click.BadParameter(f"there is no rule `{rule}`.{hint}", param_hint="--ignore")
    committed = {path: _text_format(path) for path in indexes}
    findings = [
        finding
        for finding in check_book(book.files, book.settings, committed, idx, own_marks)
        if {finding.rule, f"{finding.rule}:{finding.subject}"}.isdisjoint(ignore)
    ]
    sys.stdout.buffer.write(FORMATS[form](findings).encode(errors="replace"))
    sys.stdout.flush()
    errors = sum(finding.severity == "error" for finding in findings)
    log.info("bbi: errors: %d, warnings: %d.", errors, len(findings) - errors)
    if findings:
        sys.exit(FOUND_SOMETHING)


def _text_format(path: Path) -> Format:
    if (to := output_format(path, None)) == "docx":
        raise click.BadParameter("commit the index in a text format", param_hint="--index")
    return to
