"""Which index a topic belongs in."""

from functools import cached_property

from bbi_filter.analysis.arrays import Flags, Ints, shifted
from bbi_filter.config.indexes import Contents, IndexSpec, index_for
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.index import SUBJECTS, Heading, Style
from bbi_filter.model.manuscript import Role

_OF_ENTITY: dict[EntityKind, Contents] = {
    EntityKind.PLACE: "places",
    EntityKind.ORG: "organizations",
}
_OPENING, _CLOSING = set('“‘„«»"'), set('”’“«»",.')
# A ship's name is in italics too.
_BEFORE_SHIP = {"hms", "h.m.s.", "uss", "rms", "ss", "ship", "aboard", "board", "schiff"}


class Shelving:
    def __init__(self, entities: Entities, specs: dict[str, IndexSpec]) -> None:
        self._entities, self._specs = entities, specs

    def index_of(self, heading: Heading, kind: EntityKind, rows: Ints) -> str:
        if len(self._specs) == 1:
            return SUBJECTS
        return index_for(self._contents(heading, kind, rows), self._specs) or SUBJECTS

    def _contents(self, heading: Heading, kind: EntityKind, rows: Ints) -> Contents:
        if any(piece.style is Style.CODE for piece in heading.pieces):
            return "code"
        if kind is EntityKind.PERSON:
            return "people"
        as_title = 2 * self._as_title[rows].sum() > len(rows)
        if as_title and not self._as_ship[rows].any():
            return "works"
        return _OF_ENTITY.get(kind, "subjects")

    @cached_property
    def _as_title(self) -> Flags:
        """For each mention: has it capitals at both ends, and italics or quotation marks?"""
        words, first, last = self._entities.words, self._entities.first, self._entities.last
        italic = words.having(Role.EMPHASIS)
        opened, closed = shifted(words.among(_OPENING), -1), shifted(words.among(_CLOSING), 1)
        set_off = (italic[first] & italic[last]) | (opened[first] & closed[last])
        titled: Flags = set_off & words.capital[first] & words.capital[last]
        return titled

    @cached_property
    def _as_ship(self) -> Flags:
        cue, first = self._entities.words.among(_BEFORE_SHIP), self._entities.first
        near: Flags = (cue | shifted(cue, -1) | shifted(cue, -2))[first]
        return near
