"""The models that judge each mention, and what their scores say of the term's line."""

from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, changes, in_batches, sigmoid
from bbi_filter.models.mlp import MLP
from bbi_filter.models.trees import Trees
from bbi_filter.ranking.learned.screening import Shortlist

_AT_ONCE = 16_384
# Logits.
_UNLIKELY_HEADING, _USUAL_PASSAGE = -3.2, (4, 1)


class MentionModels(NamedTuple):
    locators: MLP
    senses: Trees
    passages: Trees
    """These two read only the mentions that could become locators."""

    def predict(self, shortlist: Shortlist, heading: Floats) -> tuple[Floats, Floats]:
        """The `locator` and `passage` of `Logits`. `heading` is the trees' logit for each term."""
        term = shortlist.inputs.term

        def locate(part: slice) -> Floats:
            return self.locators.logits(shortlist.locator_features(part))[:, 0]

        locator = in_batches(locate, len(term), _AT_ONCE)
        best = np.maximum.reduceat(locator, np.flatnonzero(changes(term)))[term]
        contends = (heading[term] > _UNLIKELY_HEADING) & (locator > np.minimum(best - 1, -1))
        columns = passage_features(shortlist, rows := np.flatnonzero(contends), heading, locator)
        passage = np.full((len(term), 2), _USUAL_PASSAGE, np.float32)
        passage[rows, 0], passage[rows, 1] = (
            m.logits(columns) for m in (self.senses, self.passages)
        )
        return locator, passage


def passage_features(shortlist: Shortlist, rows: Ints, heading: Floats, locator: Floats) -> Columns:
    """`heading` and `locator` are the logits for all of the shortlist."""
    scores = {"heading": heading[shortlist.inputs.term[rows]], "locator": locator[rows]}
    return shortlist.locator_features(rows) | scores


def line_features(term: Ints, heading: Floats, locator: Floats, passage: Floats) -> Columns:
    """A reader judges a line by the passages that it points to: the likely ones, or the best."""
    starts = np.flatnonzero(changes(term))
    best = np.maximum.reduceat(locator, starts)
    printed, (means_it, tells) = locator >= best.clip(max=0)[term], passage.T
    count = np.bincount(term, printed)
    columns = {
        "heading": heading,
        "best_locator": best,
        "locators": count,
        "expected_locators": np.bincount(term, sigmoid(locator)),
        "most_telling": np.maximum.reduceat(np.where(printed, tells, -np.inf), starts),
        "mean_telling": np.bincount(term, tells * printed) / count,
        "least_meant": np.minimum.reduceat(np.where(printed, means_it, np.inf), starts),
    }
    return {f"line.{name}": column.astype(np.float32) for name, column in columns.items()}
