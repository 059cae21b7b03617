"""Compare an index with one that a person made. Training and `bbi evaluate` both score here."""
