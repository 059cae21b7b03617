"""Train the reader with PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bbi_filter.analysis.arrays import Flags, Floats, Ints
from bbi_filter.analysis.tags import Tag
from bbi_filter.ranking.learned.reader import REACH, ReaderInput, forward
from bbi_filter.ranking.learned.screening import Shortlist
from training.dataset import LabelledBook
from training.mlp import absorb_scale, scale

WORD_WIDTH, MENTION_WIDTH, TERM_WIDTH = 12, 48, 160
EPOCHS = 4
_DROPOUT, _WORD_DROPOUT, _BOOK_NOISE = 0.1, 0.3, 0.5
_TERMS_PER_PART, _PARTS_PER_STEP = 128, 4
_FEWEST_SUBHEADINGS = 10


@dataclass(frozen=True)
class ShortlistedBook:
    """One book's shortlist, and what its real index says of that."""

    labelled: LabelledBook
    shortlist: Shortlist

    @cached_property
    def heading(self) -> Flags:
        return self.labelled.labels.heading[self.shortlist.terms]

    @cached_property
    def subheading(self) -> Flags:
        return self.labelled.labels.subheading[self.shortlist.terms]

    @cached_property
    def locator(self) -> Floats:
        return self.labelled.labels.locator[self.shortlist.rows]


def train_reader(books: Sequence[ShortlistedBook], words: Floats, seed: int) -> dict[str, Floats]:
    """The reader's weights. `words` are the first vectors of its vocabulary."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    scales = {
        part: scale([getattr(book.shortlist.inputs, part) for book in books])
        for part in ("terms", "mentions")
    }
    of_book = [
        at for at, name in enumerate(books[0].shortlist.term_features) if name.startswith("book.")
    ]
    weights = _initial(books[0].shortlist.inputs, words)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.4, fused=True)
    steps = [step for _ in range(EPOCHS) for step in _steps(books, random)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, len(steps), pct_start=0.15)
    for step in steps:
        parts = [_part(books[book], terms, random) for book, terms in step]
        batch = {key: torch.from_numpy(np.concatenate([p[key] for p in parts])) for key in parts[0]}
        for part, (mean, deviation) in scales.items():
            batch[part] = (batch[part].float() - mean) / deviation
        _add_noise(batch, of_book)
        optimizer.zero_grad()
        _loss(weights, batch).backward()
        optimizer.step()
        schedule.step()
    absorb_scale(weights["term.features"], weights["term"], *scales["terms"])
    absorb_scale(weights["mention.cues"], weights["mention"], *scales["mentions"])
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _add_noise(batch: dict[str, Any], of_book: Any) -> None:
    """There are few books: without noise, the reader learns to tell them apart."""
    terms, words = batch["terms"], batch["words"]
    terms *= (torch.rand(terms.shape) > _DROPOUT) / (1 - _DROPOUT)
    terms[:, of_book] += _BOOK_NOISE * torch.randn(len(terms), len(of_book))
    words *= torch.rand(words.shape) > _WORD_DROPOUT


def _initial(inputs: ReaderInput, words: Floats) -> dict[str, Any]:
    shapes = {
        "mention": {"context": 2 * REACH * WORD_WIDTH, "cues": inputs.mentions.shape[1]},
        "term": {"features": inputs.terms.shape[1], "mean": MENTION_WIDTH, "most": MENTION_WIDTH},
        "judgement": {"term": TERM_WIDTH},
        "as_heading": {"term": TERM_WIDTH // 2},
        "as_locator": {"mention": MENTION_WIDTH},
    }
    widths = (MENTION_WIDTH, TERM_WIDTH, TERM_WIDTH // 2, 3, 1)
    weights = {
        "words": 0.3 * torch.from_numpy(words).float(),
        "tags": 0.2 * torch.randn(2 * len(Tag), WORD_WIDTH),
    }
    for (name, parts), width in zip(shapes.items(), widths, strict=True):
        weights[name] = torch.zeros(width)
        for part, size in parts.items():
            weights[f"{name}.{part}"] = 0.6 * torch.randn(size, width) / sum(parts.values()) ** 0.5
    weights["as_heading"] -= torch.tensor([2.5, 4.0, 5.0])
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _steps(
    books: Sequence[ShortlistedBook], random: np.random.Generator
) -> list[list[tuple[int, Ints]]]:
    """One pass, each step with terms from several books."""
    parts = []
    for number, book in enumerate(books):
        terms = random.permutation(len(book.heading))
        parts += [
            (number, np.sort(t)) for t in np.array_split(terms, len(terms) // _TERMS_PER_PART + 1)
        ]
    parts = [parts[at] for at in random.permutation(len(parts))]
    return [parts[at : at + _PARTS_PER_STEP] for at in range(0, len(parts), _PARTS_PER_STEP)]


def _part(book: ShortlistedBook, terms: Ints, random: np.random.Generator) -> dict[str, Any]:
    inputs, rows = book.shortlist.inputs.sample(terms, random.random(len(terms)))
    # A flat index says nothing of what would make a good subheading.
    divided = book.subheading.sum() >= _FEWEST_SUBHEADINGS
    shares = np.array([1.5, divided, divided], np.float32)
    return {
        "terms": inputs.terms,
        "mentions": inputs.mentions,
        "words": inputs.words.astype(np.int64),
        "tags": inputs.tags.astype(np.int64),
        "counts": np.bincount(inputs.term),
        "labels": np.column_stack([book.heading[terms], book.subheading[terms]]),
        "offset": np.tile(np.array([book.labelled.offset, 0, 0], np.float32), (len(terms), 1)),
        "weight": np.tile(book.labelled.weight * shares, (len(terms), 1)),
        "locator": book.locator[rows],
        "locator_weight": np.float32(book.labelled.weight) * book.heading[terms][inputs.term],
    }


def _loss(weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    counts = batch["counts"]

    def pool(values: Any, _: Any) -> tuple[Any, Any]:
        mean, most = (torch.segment_reduce(values, how, lengths=counts) for how in ("mean", "max"))
        return mean, most

    term = torch.repeat_interleave(counts)
    inputs = ReaderInput(batch["terms"], batch["mentions"], batch["words"], batch["tags"], term)
    headings, mentions = forward(weights, inputs, pool)
    # Another network chooses locators better, but predicting them improves the mentions' vectors.
    locators = (mentions @ weights["as_locator.mention"] + weights["as_locator"])[:, 0]
    return cross_entropy(headings + batch["offset"], batch["labels"].float(), batch["weight"]) + (
        1.5 * cross_entropy(locators, batch["locator"].float(), batch["locator_weight"])
    )
