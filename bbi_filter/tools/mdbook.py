"""The mdBook preprocessor: mdBook's JSON in, the same book with an index out."""

from typing import Any

import msgspec

from bbi_filter.config.loading import load_settings
from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.marking.mdbook import Preprocessor
from bbi_filter.pipeline import build_index

_HOW = 'mdBook runs this; in book.toml, put command = "bbi mdbook" under [preprocessor.bbi]'


def preprocess(given: bytes) -> bytes:
    try:
        context, contents = msgspec.json.decode(given, type=tuple[dict[str, Any], dict[str, Any]])
        preprocessor = Preprocessor(context, contents)
    except (msgspec.DecodeError, KeyError, TypeError):
        raise InputError(f"standard input is not a book from mdBook. {_HOW}") from None
    settings = load_settings(preprocessor.root, metadata=preprocessor.about["bbi"])
    book = preprocessor.read(settings)
    preprocessor.add_index(book, build_index(book.manuscript, settings), settings)
    return msgspec.json.encode(contents)
