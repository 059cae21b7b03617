"""A multilayer perceptron with one hidden layer, for when there are many rows to score."""

from collections.abc import Sequence
from typing import NamedTuple

from bbi_filter.analysis.arrays import Array, Columns, Floats, as_rows, in_batches
from bbi_filter.models import require_features

_ROWS_AT_ONCE = 4096


class MLP(NamedTuple):
    features: Sequence[str]
    hidden_weights: Array
    hidden_bias: Array
    output_weights: Array
    output_bias: Array

    def logits(self, columns: Columns) -> Floats:
        """A row of logits for each row of the columns."""
        require_features(self.features, columns)
        count = len(next(iter(columns.values())))
        return in_batches(lambda part: self.predict(as_rows(columns, part)), count, _ROWS_AT_ONCE)

    def predict(self, rows: Array) -> Array:
        hidden = (rows @ self.hidden_weights + self.hidden_bias).clip(min=0)
        return hidden @ self.output_weights + self.output_bias
