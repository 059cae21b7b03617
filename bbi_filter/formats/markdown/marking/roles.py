"""A mark as MyST's `{index}` role, which Sphinx and mystmd index by themselves."""

import re

from bbi_filter.formats.markdown.chapters import MarkdownBook
from bbi_filter.formats.markdown.marking.gaps import Gap
from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.sources.edits import Insertion
from bbi_filter.model.index import Kind, Mark
from bbi_filter.model.manuscript import Role
from bbi_filter.rendering.sphinx import index_entry

_TO_THE_SPACE = re.compile(r"(?:[^\s`$\[{<|\\]|\[\^[^\]\s]+\])*")
# mystmd takes these for the role's own syntax, and can escape one colon at most.
_LOOK_ALIKES = str.maketrans(":<>", "\ua789\u02c2\u02c3")


def spell_role(book: MarkdownBook, mark: Mark, gap: Gap, free_from: int) -> Insertion:
    """A role must print something. This prints a space, and stands where a space follows."""
    entry = index_entry(mark)
    if book.project.flavour is Flavour.MYST:
        kind, _, words = entry.removeprefix("! ").partition(": ")
        bold = mark.principal and mark.kind not in (Kind.SEE, Kind.SEE_ALSO)
        entry = f"{kind}: {'!' * bold}" + re.sub("^!", r"\\!", words.translate(_LOOK_ALIKES))
    if Role.TABLE in book.manuscript.passages[gap.place.passage].role:
        entry = entry.replace("|", "\\|")
    ticks = "`" * (1 + max(map(len, re.findall("`*", entry))))
    rest = _TO_THE_SPACE.match(book.files[gap.file].text, gap.offset)
    return Insertion(rest.end() if rest else gap.offset, f"{{index}}{ticks} <{entry}>{ticks}", mark)
