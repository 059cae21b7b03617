"""The group of commands."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from bbi_filter.commands import COMMANDS, INTERRUPTED, is_pandoc_format


class Commands(click.Group):
    """Imports only the command that runs: `command` in the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            if ctx.resilient_parsing:  # the shell is completing a word
                return None
            ctx.fail(f"`{name}` is no command.{_hint(name)}")
        module = import_module(f"bbi_filter.commands.{name.replace('import', 'import_terms')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which means a finding
            sys.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bbi-filter")
def cli() -> None:
    """Write a book's index.

    As a pandoc filter:  pandoc book.md --filter bbi -o book.pdf
    """


def _hint(name: str) -> str:
    from bbi_filter.config.validation import suggestion

    if is_pandoc_format(name):
        return " To use bbi as a filter, let pandoc call it: pandoc book.md --filter bbi"
    if Path(name).suffix and os.path.lexists(name):
        return f" To index that file, run `bbi index {name}`."
    return suggestion(name.lower(), COMMANDS)
