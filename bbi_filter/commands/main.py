"""The `bbi` executable: a pandoc filter when pandoc calls it, else a group of commands."""

import atexit
import gc
import io
import logging
import os
import sys

from bbi_filter.commands import BAD_INPUT, COMMANDS, FAULT, INTERRUPTED, is_pandoc_format
from bbi_filter.errors import InputError, SafetyError

_DETAILS = "what bbi prints under BBI_VERBOSE=1"


def main() -> None:
    _tune_process()
    # Windows gives a pipe or a file its legacy code page, which cannot hold every heading.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("bbi_filter")
    log.addHandler(logging.StreamHandler())
    # pandoc passes no options to a filter.
    log.setLevel(logging.DEBUG if os.environ.get("BBI_VERBOSE") else logging.INFO)
    try:
        if output_format := _pandoc_format(sys.argv[1:]):
            from bbi_filter.commands.filter import run_filter

            run_filter(output_format)
            sys.stdout.flush()
        else:
            from bbi_filter.commands.group import cli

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
    if "PANDOC_READER_OPTIONS" in os.environ or is_pandoc_format(arguments[0]):
        return arguments[0]
    return None
