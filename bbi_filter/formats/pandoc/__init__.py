"""pandoc's AST: a manuscript read from it, and `writers` that put marks and an index into it."""
