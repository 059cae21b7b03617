"""What the author has decided about the index. Decisions name headings and quote the book."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from msgspec import Struct, field, structs

LEVEL_SEPARATOR = " > "


class Decision(NamedTuple):
    """One line's worth of `[decisions]`: `rename.key = value`, or an item of `remove`."""

    kind: str
    key: str
    value: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        return ("decisions", *filter(None, self))

    def __str__(self) -> str:
        return f"{self.kind} “{self.key}”" + (f" = “{self.value}”" if self.value else "")


class Decisions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Every key of a table is a heading; a subheading is written `heading > subheading`."""

    SINGLE: ClassVar = ("rename", "merge", "under", "see", "sort", "move")
    """The kinds that hold one value for a heading."""
    TARGETED: ClassVar = ("merge", "under", "see", "see-also", "drop-see-also")
    """The kinds whose value is another heading."""

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    split: tuple[str, ...] = ()
    """Headings such as "bank (river)" that stand apart from the term which they seem to name."""
    leave_out: tuple[str, ...] = ()
    """Sections, by title or `#identifier`."""

    phrases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    sections: dict[str, tuple[str, ...]] = field(default_factory=dict)

    rename: dict[str, str] = field(default_factory=dict)
    merge: dict[str, str] = field(default_factory=dict)
    under: dict[str, str] = field(default_factory=dict)
    see: dict[str, str] = field(default_factory=dict)
    see_also: dict[str, tuple[str, ...]] = field(default_factory=dict)
    drop_see_also: dict[str, tuple[str, ...]] = field(default_factory=dict)
    sort: dict[str, str] = field(default_factory=dict)
    move: dict[str, str] = field(default_factory=dict)
    """To the index of this name."""

    # A locator is named by a few words quoted from the book.
    add_locator: dict[str, tuple[str, ...]] = field(default_factory=dict)
    drop_locator: dict[str, tuple[str, ...]] = field(default_factory=dict)
    bold_locator: dict[str, tuple[str, ...]] = field(default_factory=dict)
    plain_locator: dict[str, tuple[str, ...]] = field(default_factory=dict)

    # The headings as they stood when `freeze` was turned on.
    frozen: tuple[str, ...] = ()
    frozen_see: dict[str, tuple[str, ...]] = field(default_factory=dict)
    frozen_see_also: dict[str, tuple[str, ...]] = field(default_factory=dict)

    file: str = ""
    """Where they are written down, for messages. No file or metadata sets it."""

    def of(self, *kinds: str) -> Iterator[Decision]:
        """The decisions of these kinds, spelled as in `bbi.toml`, in the order written."""
        for kind in kinds:
            table = getattr(self, kind.replace("-", "_"))
            for key in table:
                values = table[key] if isinstance(table, dict) else ""
                for value in [values] if isinstance(values, str) else values:
                    yield Decision(kind, key, value)

    def all(self) -> list[Decision]:
        return list(self.of(*KINDS))


KINDS = tuple(kind.encode_name for kind in structs.fields(Decisions) if kind.name != "file")


class Person(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """One of the cast. The key of the table is the heading."""

    gloss: str = ""
    aliases: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    """Maiden names and pen names, written as headings."""
    sections: tuple[str, ...] = ()
    passages: tuple[str, ...] = ()
    """Quotations. With these or `sections`, the names mean this person only there."""

    @property
    def is_confined(self) -> bool:
        return bool(self.sections or self.passages)

    def glossed(self, heading: str) -> str:
        return f"{heading} ({self.gloss})" if self.gloss else heading
