"""Progress on a terminal, silence in a pipe."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `items`, with a bar once the work has taken a second."""
    if not (sys.stderr.isatty() and logging.getLogger("bbi_filter").isEnabledFor(logging.INFO)):
        return items
    from tqdm import tqdm

    return tqdm(items, label, total, leave=False, delay=1)
