"""makeindex's special characters, which a book's style file may change."""

import re
from typing import NamedTuple


class Syntax(NamedTuple):
    """Marks are converted to `USUAL` when read, and back to the book's own when written."""

    actual: str = "@"
    level: str = "!"
    encap: str = "|"
    quote: str = '"'
    escape: str = "\\"
    range_open: str = "("
    range_close: str = ")"

    def respelled(self, entry: str, other: "Syntax") -> str:
        """An entry in this syntax, as the other spells it."""
        if self == other:
            return entry
        actual, level, encap, quote, escape, opening, closing = map(re.escape, self)
        tokens = rf"{quote}(.)|({encap}[{opening}{closing}]?|{actual}|{level})|{escape}{quote}|."
        counterparts, specials = dict(zip(self, other, strict=True)), other[:4]
        text = ""
        for token in re.finditer(tokens, entry, re.DOTALL):
            if token[2]:
                text += "".join(map(counterparts.__getitem__, token[2]))
                continue
            for character in token[1] or token[0]:
                if character not in specials:
                    text += character
                elif not text.endswith(other.escape):
                    text += other.quote + character
                elif character == other.quote:
                    text += character
                else:  # A quote after the escape character would be printed.
                    text = text[:-1] + other.quote + other.escape + other.quote + character
        return text


USUAL = Syntax()
