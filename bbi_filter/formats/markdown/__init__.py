"""Markdown sources and book projects: their files, and where each word stands in them."""
