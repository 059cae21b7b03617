"""The group of commands. Each imports only the API, which loads the rest when it is called."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from bbi_filter.api import suggestion
from bbi_filter.commands import (
    INTERRUPTED,
    builds,
    index,
    is_pandoc_format,
    mark,
    refine,
    reports,
    review,
)

TABLE: dict[str, click.Command] = {
    "mark": mark.mark,
    "unmark": mark.unmark,
    "index": index.index,
    "refine": refine.refine,
    "review": review.review,
    "explain": reports.explain,
    "check": reports.check,
    "evaluate": reports.evaluate,
    "import": review.import_list,
    "prelude": builds.prelude,
    "quarto": builds.quarto,
    "mdbook": builds.mdbook,
}


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(TABLE)  # click would sort them

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in TABLE and not ctx.resilient_parsing:  # unless a shell is completing a word
            ctx.fail(f"`{name}` is no command.{_hint(name)}")
        return TABLE.get(name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which means a finding
            sys.exit(INTERRUPTED)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bbi-filter")
def cli() -> None:
    """Write a book's index.

    As a pandoc filter:  pandoc book.md --filter bbi -o book.pdf
    """


def _hint(name: str) -> str:
    if is_pandoc_format(name):
        return " To use bbi as a filter, let pandoc call it: pandoc book.md --filter bbi"
    if Path(name).suffix and os.path.lexists(name):
        return f" To index that file, run `bbi index {name}`."
    return suggestion(name.lower(), TABLE)
