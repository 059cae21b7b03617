"""Jinja2 templates and the files that go with them."""
