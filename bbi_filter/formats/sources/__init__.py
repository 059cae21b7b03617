"""A book's text files, whatever their syntax: loading them, and changing them safely."""
