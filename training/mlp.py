"""Train an `MLP` with PyTorch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bbi_filter.analysis.arrays import Flags, Floats
from bbi_filter.models.mlp import MLP

WIDTH, BATCH = 64, 1024


class Examples(NamedTuple):
    rows: Floats
    labels: Flags | Floats
    offsets: Floats
    """Added to the logits in training, for what the model need not learn."""
    weights: Floats


def train_mlp(features: Sequence[str], books: Sequence[Examples], epochs: int) -> MLP:
    torch.manual_seed(0)
    rows, labels, offsets, weights = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*books, strict=True)
    )
    mean, deviation = scale([book.rows for book in books])
    weights = (weights / weights.mean()).float()
    parameters = [
        0.05 * torch.randn(len(features), WIDTH),
        torch.zeros(WIDTH),
        0.1 * torch.randn(WIDTH, labels.shape[1]),
        torch.logit((labels * weights).mean(0), eps=1e-4),
    ]
    mlp = MLP(features, *(parameter.requires_grad_() for parameter in parameters))
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.1, fused=True)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(rows)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.006, len(batches), pct_start=0.15)
    for batch in batches:
        logits = mlp.predict((rows[batch].float() - mean) / deviation) + offsets[batch]
        optimizer.zero_grad()
        cross_entropy(logits, labels[batch].float(), weights[batch]).backward()
        optimizer.step()
        schedule.step()
    absorb_scale(mlp.hidden_weights, mlp.hidden_bias, mean, deviation)
    return MLP(features, *(parameter.detach().numpy() for parameter in parameters))


def scale(blocks: list[Floats]) -> tuple[Any, Any]:
    """The mean of each column, and what to divide it by."""
    sample = torch.from_numpy(np.concatenate([block[::7] for block in blocks])).float()
    return sample.mean(0), sample.std(0) + 0.15


def absorb_scale(weights: Any, bias: Any, mean: Any, deviation: Any) -> None:
    """Make a layer that was trained on scaled columns take them as they are."""
    with torch.no_grad():
        weights /= deviation[:, None]
        bias -= mean @ weights
