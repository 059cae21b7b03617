"""Marks in Markdown sources."""

from bbi_filter.writing.markdown.marker import mark_markdown

__all__ = ["mark_markdown"]
