"""Sources and pandoc documents in, a `Manuscript` out."""
