"""What `training/` makes, and how it is stored. NOTICE.md credits the data."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

MODELS = Path(__file__).parent
VERSION = 2
"""Rises when a file's layout changes, or the keys by which its tables know words."""


class ModelError(Exception):
    """A model does not fit the code that reads it."""


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, allow_pickle=False, version=VERSION, **arrays)


def load_arrays(path: Path) -> dict[str, Any]:
    with np.load(path) as stored:
        arrays = dict(stored)
    if (version := arrays.pop("version", 1)) != VERSION:
        raise ModelError(f"{path} has version {version}, not {VERSION}: reinstall bbi, or retrain")
    return arrays


def part_of(arrays: Mapping[str, Any], part: str) -> dict[str, Any]:
    """The arrays whose names start with `part/`, without that."""
    names = (name.partition("/") for name in arrays)
    return {rest: arrays[f"{part}/{rest}"] for first, _, rest in names if first == part}


def as_part(arrays: Mapping[str, Any], part: str) -> dict[str, Any]:
    return {f"{part}/{name}": array for name, array in arrays.items()}


def require_features(trained: Iterable[str], given: Iterable[str]) -> None:
    trained, given = list(trained), list(given)
    if trained != given:
        odd = ", ".join(sorted({*trained} ^ {*given})) or "their order"
        raise ModelError(f"the model was trained on other features ({odd}): retrain it")
