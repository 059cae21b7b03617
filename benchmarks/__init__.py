"""Measurements of bbi, each run as `python -m benchmarks.NAME`."""
