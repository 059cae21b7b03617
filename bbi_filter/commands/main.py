"""The `bbi` executable: a pandoc filter when pandoc calls it, else a group of commands."""

import atexit
import gc
import logging
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from bbi_filter.errors import InputError, SafetyError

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
_DETAILS = "what bbi prints under BBI_VERBOSE=1"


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


def main() -> None:
    _tune_process()
    log = logging.getLogger("bbi_filter")
    log.addHandler(logging.StreamHandler())
    # pandoc passes no options to a filter.
    log.setLevel(logging.DEBUG if os.environ.get("BBI_VERBOSE") else logging.INFO)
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
        log.debug("bbi: the fault arose here.", exc_info=True)
        fault = f"{error}, so nothing was written" if type(error) is SafetyError else repr(error)
        log.error("bbi: a fault in bbi: %s. Please report it, with %s.", fault, _DETAILS)
        sys.exit(FAULT)


def _tune_process() -> None:
    # A book is millions of small objects without cycles, which the collector would only rescan,
    # and once more as Python exits.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    # bbi's matrices are small: NumPy's further threads would mostly spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _pandoc_format(arguments: list[str]) -> str | None:
    """pandoc passes one argument, the output format, and pipes the document in."""
    if len(arguments) != 1 or arguments[0] in COMMANDS or arguments[0].startswith("-"):
        return None
    if sys.stdin is None or sys.stdin.isatty():
        return None
    # pandoc sets this for its filters, and may name a custom writer. In anyone else's pipe, a
    # mistyped command must not sit waiting for a document.
    if "PANDOC_READER_OPTIONS" in os.environ or _is_pandoc_format(arguments[0]):
        return arguments[0]
    return None


def _is_pandoc_format(name: str) -> bool:
    import pypandoc

    _, writers = pypandoc.get_pandoc_formats()
    return name in writers


def _hint(name: str) -> str:
    from bbi_filter.validation import suggestion

    if _is_pandoc_format(name):
        return " To use bbi as a filter, let pandoc call it: pandoc book.md --filter bbi"
    if Path(name).suffix and os.path.lexists(name):
        return f" To index that file, run `bbi index {name}`."
    return suggestion(name.lower(), COMMANDS)
