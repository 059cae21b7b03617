"""Teach the reader with PyTorch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bbi_filter.analysis.arrays import Flags, Floats, Ints
from bbi_filter.analysis.tags import Tag
from bbi_filter.ranking.learned.reader import REACH, Reading, forward

WORD_WIDTH, MENTION_WIDTH, TERM_WIDTH = 12, 48, 160
EPOCHS = 4
_DROPOUT, _WORD_DROPOUT, _BOOK_NOISE = 0.1, 0.3, 0.7
_TERMS_PER_PART, _PARTS_PER_STEP = 128, 4
_FEWEST_SUBHEADINGS = 10


class Lesson(NamedTuple):
    """One book's shortlist and what its real index says of it."""

    reading: Reading
    names: list[str]
    heading: Flags
    subheading: Flags
    locator: Flags
    offset: float
    """How much denser this index is than most, as a logit, which the reader need not learn."""
    weight: float


def teach(lessons: Sequence[Lesson], words: Floats, seed: int) -> dict[str, Floats]:
    """The reader's weights. `words` are the first vectors of its vocabulary."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    scales = {
        part: scale([getattr(lesson.reading, part) for lesson in lessons])
        for part in ("terms", "mentions")
    }
    of_book = [at for at, name in enumerate(lessons[0].names) if name.startswith("book.")]
    weights = _initial(lessons[0].reading, words)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.4, fused=True)
    steps = [step for _ in range(EPOCHS) for step in _steps(lessons, random)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, len(steps), pct_start=0.15)
    for step in steps:
        parts = [_part(lessons[book], terms, random) for book, terms in step]
        batch = {key: torch.from_numpy(np.concatenate([p[key] for p in parts])) for key in parts[0]}
        for part, (mean, deviation) in scales.items():
            batch[part] = (batch[part].float() - mean) / deviation
        _blur(batch, of_book)
        optimizer.zero_grad()
        _loss(weights, batch).backward()
        optimizer.step()
        schedule.step()
    absorb_scale(weights, "term", "features", *scales["terms"])
    absorb_scale(weights, "mention", "cues", *scales["mentions"])
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _blur(batch: dict[str, Any], of_book: Any) -> None:
    """There are few books: without noise, the reader learns to tell them apart."""
    terms, words = batch["terms"], batch["words"]
    terms *= (torch.rand(terms.shape) > _DROPOUT) / (1 - _DROPOUT)
    terms[:, of_book] += _BOOK_NOISE * torch.randn(len(terms), len(of_book))
    words *= torch.rand(words.shape) > _WORD_DROPOUT


def scale(blocks: list[Floats]) -> tuple[Any, Any]:
    """The mean of each column, and what to divide it by."""
    sample = torch.from_numpy(np.concatenate([block[::7] for block in blocks])).float()
    return sample.mean(0), sample.std(0) + 0.15


def absorb_scale(weights: dict[str, Any], layer: str, part: str, mean: Any, deviation: Any) -> None:
    """Make a layer that learned from scaled columns take them as they are."""
    with torch.no_grad():
        weights[f"{layer}.{part}"] /= deviation[:, None]
        weights[layer] -= mean @ weights[f"{layer}.{part}"]


def _initial(reading: Reading, words: Floats) -> dict[str, Any]:
    shapes = {
        "mention": {"context": 2 * REACH * WORD_WIDTH, "cues": reading.mentions.shape[1]},
        "term": {"features": reading.terms.shape[1], "mean": MENTION_WIDTH, "most": MENTION_WIDTH},
        "judgement": {"term": TERM_WIDTH},
        "as_heading": {"term": TERM_WIDTH // 2},
        "as_locator": {"mention": MENTION_WIDTH},
    }
    widths = (MENTION_WIDTH, TERM_WIDTH, TERM_WIDTH // 2, 3, 1)
    weights = {
        "words": 0.3 * torch.from_numpy(words).float(),
        "tags": 0.2 * torch.randn(2 * len(Tag), WORD_WIDTH),
    }
    for (name, inputs), width in zip(shapes.items(), widths, strict=True):
        weights[name] = torch.zeros(width)
        for part, size in inputs.items():
            weights[f"{name}.{part}"] = 0.6 * torch.randn(size, width) / sum(inputs.values()) ** 0.5
    weights["as_heading"] -= torch.tensor([2.5, 4.0, 5.0])
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _steps(lessons: Sequence[Lesson], random: np.random.Generator) -> list[list[tuple[int, Ints]]]:
    """One pass, each step with terms from several books."""
    parts = []
    for book, lesson in enumerate(lessons):
        terms = random.permutation(len(lesson.heading))
        parts += [
            (book, np.sort(t)) for t in np.array_split(terms, len(terms) // _TERMS_PER_PART + 1)
        ]
    parts = [parts[at] for at in random.permutation(len(parts))]
    return [parts[at : at + _PARTS_PER_STEP] for at in range(0, len(parts), _PARTS_PER_STEP)]


def _part(lesson: Lesson, terms: Ints, random: np.random.Generator) -> dict[str, Any]:
    reading, rows = lesson.reading.sample(terms, random.random(len(terms)))
    # A flat index says nothing of what would make a good subheading.
    divided = lesson.subheading.sum() >= _FEWEST_SUBHEADINGS
    shares = np.array([1.5, divided, divided], np.float32)
    return {
        "terms": reading.terms,
        "mentions": reading.mentions,
        "words": reading.words.astype(np.int64),
        "tags": reading.tags.astype(np.int64),
        "counts": np.bincount(reading.term),
        "labels": np.column_stack([lesson.heading[terms], lesson.subheading[terms]]),
        "offset": np.tile(np.array([lesson.offset, 0, 0], np.float32), (len(terms), 1)),
        "weight": np.tile(lesson.weight * shares, (len(terms), 1)),
        "locator": lesson.locator[rows],
        "locator_weight": np.float32(lesson.weight) * lesson.heading[terms][reading.term],
    }


def _loss(weights: dict[str, Any], batch: dict[str, Any]) -> Any:
    counts = batch["counts"]

    def pool(values: Any, _: Any) -> tuple[Any, Any]:
        mean, most = (torch.segment_reduce(values, how, lengths=counts) for how in ("mean", "max"))
        return mean, most

    term = torch.repeat_interleave(counts)
    reading = Reading(batch["terms"], batch["mentions"], batch["words"], batch["tags"], term)
    headings, mentions = forward(weights, reading, pool)
    # Another network chooses locators better, but guessing at them teaches the reader to read.
    locators = (mentions @ weights["as_locator.mention"] + weights["as_locator"])[:, 0]
    return cross_entropy(headings + batch["offset"], batch["labels"].float(), batch["weight"]) + (
        1.5 * cross_entropy(locators, batch["locator"].float(), batch["locator_weight"])
    )
