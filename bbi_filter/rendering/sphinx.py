"""A mark as an entry of Sphinx's `index` directive or role."""

from bbi_filter.model.index import Kind, Mark, at_most, joined
from bbi_filter.rendering.locators import Text
from bbi_filter.rendering.spelling import as_text

_TYPES = {Kind.SEE: "see", Kind.SEE_ALSO: "seealso"}
# Sphinx has no escape for its separator. This question mark is Greek, and looks the same.
_SEMICOLON = "\u037e"


def index_entry(mark: Mark) -> str:
    if mark.target:
        return f"{_TYPES[mark.kind]}: {_text(joined(mark.levels))}; {_text(joined(mark.target))}"
    levels = "; ".join(_text(level.pieces) for level in at_most(2, mark.levels))
    return f"{'! ' * mark.principal}single: {levels}"


def _text(text: Text) -> str:
    return as_text(text).replace(";", _SEMICOLON)
