"""bbi writes the index of a book."""
