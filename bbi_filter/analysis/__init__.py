"""A `Manuscript` in; its words and candidate terms out."""
