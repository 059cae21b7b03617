"""Whole processes, timed side by side. docs/speed.md gives the command and the figures."""
