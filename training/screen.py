"""Teach the screen with PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bbi_filter.arrays import Flags, Floats
from bbi_filter.ranking.learned.model import Weights
from bbi_filter.ranking.learned.screening import screen
from training.network import absorb_scale, scale

WIDTH, EPOCHS, BATCH = 48, 4, 1024
# Nearly all candidates are no entry; one in so many of those stands for the rest.
_THINNING = 5


class Sample(NamedTuple):
    features: Floats
    labels: Flags
    offsets: Floats
    weights: Floats


def sample(features: Floats, labels: Flags, offset: float, weight: float) -> Sample:
    """From all of one book's candidates."""
    entry = labels.any(axis=1)
    kept = entry | (np.arange(len(labels)) % _THINNING == 0)
    offsets = np.tile(np.array([offset, 0], np.float32), (kept.sum(), 1))
    weights = np.where(entry, weight, weight * _THINNING)[kept, None]
    return Sample(features[kept].astype(np.float16), labels[kept], offsets, weights)


def teach_screen(samples: Sequence[Sample]) -> Weights:
    torch.manual_seed(0)
    features, labels, offsets, shares = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*samples, strict=True)
    )
    mean, deviation = scale([each.features for each in samples])
    shares = (shares / shares.mean()).float()
    weights = {
        "hidden.features": 0.05 * torch.randn(features.shape[1], WIDTH),
        "hidden": torch.zeros(WIDTH),
        "as_heading.hidden": 0.1 * torch.randn(WIDTH, 2),
        "as_heading": torch.full((2,), -5.0),
    }
    optimizer = torch.optim.AdamW(
        [weight.requires_grad_() for weight in weights.values()], weight_decay=0.1, fused=True
    )
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(labels)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.006, len(batches), pct_start=0.15)
    for rows in batches:
        logits = screen(weights, (features[rows].float() - mean) / deviation) + offsets[rows]
        optimizer.zero_grad()
        cross_entropy(logits, labels[rows].float(), shares[rows]).backward()
        optimizer.step()
        schedule.step()
    absorb_scale(weights, "hidden", "features", mean, deviation)
    return {name: weight.detach().numpy() for name, weight in weights.items()}
