"""`pandoc --filter bbi`: the document comes on standard input and leaves on standard output."""

import sys

import msgspec

from bbi_filter.api import index_document
from bbi_filter.errors import InputError
from bbi_filter.reading.nodes import Node, decode

_OLDEST_API = [1, 22]
_USAGE = "Use `pandoc book.md --filter bbi -o book.pdf`, or see `bbi --help` for the commands."


def run_filter(output_format: str) -> None:
    document = decode_document(sys.stdin.buffer.read())
    sys.stdout.buffer.write(msgspec.json.encode(index_document(document, output_format)))


def decode_document(data: bytes) -> Node:
    if not data.strip():
        raise InputError(f"bbi: no document came in. {_USAGE}")
    try:
        document = decode(data)
    except (ValueError, KeyError, TypeError):
        document = None
    except RecursionError:
        raise InputError("bbi: the document nests lists, quotations or Divs too deeply.") from None
    match document:
        case {"pandoc-api-version": [int(), int(), *_] as api, "meta": dict(), "blocks": list()}:
            if api[:2] < _OLDEST_API:
                raise InputError("bbi: this pandoc is too old. Install pandoc 2.17 or later.")
            if all(isinstance(block, dict) and "t" in block for block in document["blocks"]):
                return dict(document)
    raise InputError(f"bbi: standard input is not pandoc's JSON. {_USAGE}")
