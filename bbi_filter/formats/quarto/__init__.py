"""Quarto renders the chapters of a web book one at a time; the index must cover them all."""
