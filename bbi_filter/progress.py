"""Progress on a terminal, silence in a pipe."""

import logging
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `items`, with a bar once the work has taken a second."""
    from tqdm import tqdm

    quiet = not logging.getLogger("bbi_filter").isEnabledFor(logging.INFO)
    return tqdm(items, label, total, leave=False, delay=1, disable=quiet or None)
