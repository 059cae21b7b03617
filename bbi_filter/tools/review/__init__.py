"""Putting decisions into `bbi.toml`: from a list of terms, or from the review page."""
