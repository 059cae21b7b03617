"""The `bbi` executable: a pandoc filter when pandoc calls it, else a group of commands."""

import gc
import logging
import sys
import traceback
from importlib import import_module

import click

from bbi_filter.errors import InputError

# Summaries stand here so that `bbi --help` imports no command.
COMMANDS = {
    "mark": "Insert index marks into LaTeX or Markdown sources.",
    "unmark": "Take out what `bbi mark --in-place` put in.",
    "index": "Write only the index.",
    "review": "Edit the index in a browser.",
    "explain": "Say why a term is in or out.",
    "check": "Lint the index and the marks.",
    "evaluate": "Compare bbi's index with one that a person made.",
    "import": "Add a list of terms to bbi.toml.",
    "quarto": "Index a Quarto book.",
    "mdbook": "Run as an mdBook preprocessor.",
}
BAD_INPUT, FAULT, INTERRUPTED = 2, 3, 130


class Commands(click.Group):
    """Imports only the command that runs: `command` in the module of the same name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module = import_module(f"bbi_filter.commands.{name.replace('import', 'import_terms')}")
        command: click.Command = module.command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bbi-filter")
def cli() -> None:
    """Write a book's index.

    As a pandoc filter:  pandoc book.md --filter bbi -o book.pdf
    """


def main() -> None:
    # A book is millions of small objects without cycles, which the collector would only rescan.
    gc.set_threshold(1_000_000)
    handler = logging.StreamHandler()
    log = logging.getLogger("bbi_filter")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        if output_format := _pandoc_format(sys.argv[1:]):
            from bbi_filter.commands.filter import run_filter

            run_filter(output_format)
        else:
            cli(prog_name="bbi")
    except InputError as error:
        log.error("%s", error)
        sys.exit(BAD_INPUT)
    except OSError as error:
        log.error("%s: %s", error.filename or "bbi", error.strerror or error)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        log.debug("%s", traceback.format_exc())
        log.error("bbi: a fault in bbi: %r. Please report it, with what --verbose prints.", error)
        sys.exit(FAULT)


def _pandoc_format(arguments: list[str]) -> str | None:
    """pandoc passes one argument, the output format, and pipes the document in."""
    if len(arguments) != 1 or arguments[0] in COMMANDS or arguments[0].startswith("-"):
        return None
    return None if sys.stdin.isatty() else arguments[0]
