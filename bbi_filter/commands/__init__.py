"""Thin shells around the API: the filter and the commands."""
