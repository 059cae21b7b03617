"""What the author has decided about the index."""

from msgspec import Struct


class Decisions(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass
