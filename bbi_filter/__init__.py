"""bbi writes the index of a book. docs/api.md describes the names exported here."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Book", "IndexedBook", "InputError", "SafetyError", "index_document"]

if TYPE_CHECKING:
    from bbi_filter.api import Book, IndexedBook, InputError, SafetyError, index_document
else:
    # Every command passes through this file, and `bbi --help` should import next to nothing.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("bbi_filter.api"), name)
