"""Rebuilds every shipped model from a corpus folder. See docs/training.md."""
