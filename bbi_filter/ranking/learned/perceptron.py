"""A network of one hidden layer, for when there are many rows to score."""

from collections.abc import Mapping

from bbi_filter.analysis.arrays import Array


def perceive(weights: Mapping[str, Array], rows: Array) -> Array:
    """A row of logits for each row of features."""
    hidden = (rows @ weights["hidden.features"] + weights["hidden"]).clip(min=0)
    return hidden @ weights["logits.hidden"] + weights["logits"]
