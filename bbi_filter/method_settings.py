"""The parameters of the three published methods."""

from msgspec import Struct


class WuSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class SegmentsSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class SkeeftSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass
