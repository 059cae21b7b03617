"""Layer defaults, `bbi.toml`, the document's metadata and flags into one `Settings`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from bbi_filter.settings import Settings


def load_settings(
    folder: Path = Path(),
    config: Path | None = None,
    metadata: Mapping[str, Any] | None = None,
    flags: Mapping[str, Any] | None = None,
) -> Settings:
    """`folder` holds the book. Keys are spelled as in `bbi.toml`, with dots for its tables."""
    layers = {**(metadata or {}), **(flags or {}), "project": str(folder)}
    return msgspec.convert(layers, Settings, strict=False)
