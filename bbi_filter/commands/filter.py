"""`pandoc --filter bbi`: the document comes on standard input and leaves on standard output."""

import codecs
import os
import sys
from pathlib import Path

import msgspec

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.joining import JoinedJson
from bbi_filter.formats.pandoc.latex_input import complete

_OLDEST_API = [1, 22]
_USAGE = "Use `pandoc book.md --filter bbi -o book.pdf`, or see `bbi --help` for the commands."


def run_filter(output_format: str) -> None:
    from bbi_filter.tools.filter import index_document  # first, while pandoc is still writing

    given = decode_document(sys.stdin.buffer.read())
    options = msgspec.json.decode(os.environ.get("PANDOC_READER_OPTIONS", "{}"))
    complete(given.document, options.get("extensions", ()), Path())
    index_document(given.document, output_format)
    sys.stdout.buffer.write(given.encode())


def decode_document(data: bytes) -> JoinedJson:
    if not data.strip():
        raise InputError(f"bbi: no document came in. {_USAGE}")
    try:
        given = JoinedJson(data.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeError):
        given = None
    except RecursionError:
        raise InputError("bbi: the document nests lists, quotations or Divs too deeply.") from None
    match given and given.document:
        case {"pandoc-api-version": [_, _, *_] as api, "blocks": blocks}:
            if api[:2] < _OLDEST_API:
                raise InputError("bbi: this pandoc is too old. Install pandoc 2.17 or later.")
            if given and all(isinstance(block, dict) and "t" in block for block in blocks):
                return given
    raise InputError(f"bbi: standard input is not pandoc's JSON. {_USAGE}")
