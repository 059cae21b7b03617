"""Array work on several cores. NumPy lets other threads run while it computes."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bbi_filter.analysis.arrays import Scalar

Result = TypeVar("Result")

_MOST_HELPERS = 3


def together(*jobs: Callable[[], Result]) -> list[Result]:
    """The jobs' results. This thread helps, since each further one keeps a heap of its own."""
    with ThreadPoolExecutor(min((os.cpu_count() or 1) - 1, _MOST_HELPERS) or 1) as pool:
        futures = [pool.submit(job) for job in jobs]
        own = {at: jobs[at]() for at in reversed(range(len(jobs))) if futures[at].cancel()}
        return [own[at] if at in own else future.result() for at, future in enumerate(futures)]


def in_parts(work: Callable[[slice], NDArray[Scalar]], rows: int, most: int) -> NDArray[Scalar]:
    """`work`'s results for slices of so many rows, joined. The slices are alike on any machine."""
    parts = (slice(at, min(at + most, rows)) for at in range(0, max(rows, 1), most))
    return np.concatenate(together(*(partial(work, part) for part in parts)))
