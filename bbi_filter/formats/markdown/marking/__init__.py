"""Marks in Markdown sources."""

from bbi_filter.formats.markdown.marking.marker import mark_markdown

__all__ = ["mark_markdown"]
