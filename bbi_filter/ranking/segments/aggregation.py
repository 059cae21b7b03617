"""From scores within segments to one score for each term: section 3.2.4 of the thesis."""

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints
from bbi_filter.config.methods import Aggregation
from bbi_filter.ranking.cells import Cells


def aggregate(cells: Cells, scores: Floats, method: Aggregation) -> Floats:
    if method == "max":
        return cells.best(scores)
    if method == "sum":
        return cells.total(scores)
    within_layer = -scores if method == "top-score" else cells.part
    order = np.lexsort((cells.part, within_layer, layers(cells, scores)))
    places = np.empty(len(order))
    places[order] = np.arange(len(order), 0, -1)
    return cells.best(places)


def layers(cells: Cells, scores: Floats) -> Ints:
    """Each cell's rank in its segment, from 0. Of equal scores, the earlier mention leads."""
    order = np.lexsort((cells.entities.first[cells.row], -scores, cells.part))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(cells.part[order], cells.part[order])
    return ranks
