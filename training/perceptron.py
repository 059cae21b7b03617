"""Teach a perceptron with PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bbi_filter.analysis.arrays import Flags, Floats
from bbi_filter.ranking.learned.model import Weights
from bbi_filter.ranking.learned.perceptron import perceive
from training.network import absorb_scale, scale

WIDTH, BATCH = 48, 1024


class Sample(NamedTuple):
    features: Floats
    labels: Flags
    offsets: Floats
    weights: Floats


def teach_perceptron(samples: Sequence[Sample], epochs: int) -> Weights:
    torch.manual_seed(0)
    features, labels, offsets, shares = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*samples, strict=True)
    )
    mean, deviation = scale([each.features for each in samples])
    shares = (shares / shares.mean()).float()
    weights = {
        "hidden.features": 0.05 * torch.randn(features.shape[1], WIDTH),
        "hidden": torch.zeros(WIDTH),
        "logits.hidden": 0.1 * torch.randn(WIDTH, labels.shape[1]),
        "logits": torch.logit((labels * shares).mean(0)),
    }
    optimizer = torch.optim.AdamW(
        [weight.requires_grad_() for weight in weights.values()], weight_decay=0.1, fused=True
    )
    batches = [rows for _ in range(epochs) for rows in torch.randperm(len(labels)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.006, len(batches), pct_start=0.15)
    for rows in batches:
        logits = perceive(weights, (features[rows].float() - mean) / deviation) + offsets[rows]
        optimizer.zero_grad()
        cross_entropy(logits, labels[rows].float(), shares[rows]).backward()
        optimizer.step()
        schedule.step()
    absorb_scale(weights, "hidden", "features", mean, deviation)
    return {name: weight.detach().numpy() for name, weight in weights.items()}
