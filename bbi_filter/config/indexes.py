"""The indexes that the author names, what goes into each, and how long it may be."""

import re
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Meta, Struct

from bbi_filter.model.index import SUBJECTS

Contents = Literal["people", "places", "organizations", "works", "code", "subjects", "authors"]
Size = Annotated[int, Meta(ge=1)] | str | None
"""Main headings, or a length such as `600 lines`."""

LENGTH = re.compile(r"\s*0*([1-9]\d{0,5})\s*(line|page)s?\s*", re.IGNORECASE)
MAIN = "subjects"
"""What `bbi.toml` calls the main index."""
NAMES = "names"
INDEX_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
"""A name becomes that of a file, and an identifier in TeX and HTML."""


class IndexSettings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    kinds: tuple[Contents, ...] | None = None
    title: str = ""
    size: Size = None


class IndexSpec(NamedTuple):
    name: str
    kinds: tuple[Contents, ...]
    size: Size
    """None for an index that shares the main one's."""
    title: str = ""


def internal_name(name: str) -> str:
    return SUBJECTS if name == MAIN else name


def index_specs(
    tables: dict[str, IndexSettings], names_index: bool, size: Size, title: str
) -> dict[str, IndexSpec]:
    """By name, the main index first. Without `kinds`, an index holds what its name says."""
    tables = (
        {MAIN: IndexSettings()}
        | tables
        | ({NAMES: tables.get(NAMES, IndexSettings())} if names_index else {})
    )
    main = tables.pop(MAIN)
    specs = {
        SUBJECTS: IndexSpec(SUBJECTS, main.kinds or (), main.size or size, main.title or title)
    }
    for name, table in tables.items():
        said = "people" if name == NAMES else name
        implied = tuple(kind for kind in get_args(Contents) if kind == said)
        kinds = implied if table.kinds is None else table.kinds
        specs[name] = IndexSpec(name, kinds, table.size, table.title)
    return specs


def index_for(kind: Contents, specs: dict[str, IndexSpec]) -> str | None:
    """The first index that takes this kind."""
    return next((spec.name for spec in specs.values() if kind in spec.kinds), None)
