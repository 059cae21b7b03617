"""A passage as plain text for tools that know no markup."""

import re

from bbi_filter.model.manuscript import OPAQUE, VERBATIM, Passage

OPAQUE_MASK = "…"
_ODD_SPACE = re.compile(r"[^\S ]")


def masked(passage: Passage, mask: str = "x") -> str:
    """The passage's text, offsets kept, with each stretch of code or maths as one word."""
    parts, at = [], 0
    for run in passage.runs:
        if run.role and run.role & VERBATIM:
            parts += [passage.text[at : run.start], mask * (run.end - run.start)]
            at = run.end
    text = ("".join(parts) + passage.text[at:]).replace(OPAQUE, OPAQUE_MASK)
    return text if text.isprintable() else _ODD_SPACE.sub(" ", text)
