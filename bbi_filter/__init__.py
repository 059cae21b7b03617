"""bbi writes the index of a book. docs/api.md describes the names exported here."""

from bbi_filter.api import Book, IndexedBook, InputError, SafetyError, import_terms, index_document

__all__ = ["Book", "IndexedBook", "InputError", "SafetyError", "import_terms", "index_document"]
