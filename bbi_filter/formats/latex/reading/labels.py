"""A section's title as an index can print it, outside the book and without its macros."""

import re
from collections.abc import Mapping, Sequence

from bbi_filter.formats.latex.reading.cursor import COMMAND, Call, Cursor, Macro
from bbi_filter.formats.latex.reading.literal import macro_arguments
from bbi_filter.formats.latex.reading.prose import PassageDraft
from bbi_filter.model.index import Piece, Style
from bbi_filter.model.manuscript import OPAQUE, Role
from bbi_filter.tex.text import merged

_MOST_EXPANSIONS = 50
_LONGEST_MATHS = 1000
_IDLE = re.compile(r"\\(ensuremath|xspace|protect|relax)(?![a-zA-Z])|(?<!\\)\$")


def label(drafts: Sequence[PassageDraft], macros: Mapping[str, Macro]) -> tuple[Piece, ...]:
    """Empty for a title without maths, whose text is its label."""
    if not any(run.role & Role.MATH for draft in drafts for run in draft.runs):
        return ()
    pieces = []
    for draft in drafts:
        text, done = "".join(draft.parts), 0
        for run in draft.runs:
            pieces.append(Piece(text[done : run.start]))
            words, done = text[run.start : run.end].replace(OPAQUE, ""), run.end
            if run.role & Role.MATH:
                pieces.append(Piece(_expanded(words, macros), Style.MATH))
            else:
                pieces.append(Piece(words, Style.CODE if run.role & Role.CODE else Style.PLAIN))
        pieces.append(Piece(" "))
    return merged([piece for piece in pieces if piece.text])


def _expanded(tex: str, macros: Mapping[str, Macro]) -> str:
    for _ in range(_MOST_EXPANSIONS):
        found = next((found for found in COMMAND.finditer(tex) if found[1] in macros), None)
        if not found or len(tex) > _LONGEST_MATHS:
            break
        macro, rest = macros[found[1]], Cursor(tex, found.end(), len(tex))
        if "@" in macro.body or "\\if" in macro.body:  # Too complex to expand, so show its name.
            body = f"\\mathrm{{{found[1]}}}"
        else:
            call = Call(macro, macro_arguments(rest, macro.signature))
            body = Cursor(macro.body, 0, len(macro.body), call=call).tex()
        tex = f"{tex[: found.start()]} {body} {tex[rest.at :]}"
    return " ".join(_IDLE.sub("", tex).split())
