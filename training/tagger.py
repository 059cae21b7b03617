"""Distil a full spaCy pipeline into bbi's small tagger."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy, embedding_bag

from bbi_filter.analysis.arrays import Floats, Ints, distinct
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.pipelines import load_pipeline
from bbi_filter.analysis.tagger import (
    REACH,
    WINDOW,
    Tagger,
    TaggerInput,
    embed,
    features_of,
    forward,
)
from bbi_filter.analysis.tagging import tagged_by_pipeline, tokenize
from bbi_filter.analysis.tags import Tag
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Passage, Role, Section

WORDS = {"en": 6_000_000, "de": 900_000}
EMBEDDING_WIDTH, FORM_WIDTH, WIDTH = 24, 64, 32
EPOCHS = 5
_WORDS_PER_STEP, _MOST_HELD_OUT = 2048, 60_000
_LONGEST_PASSAGE = 3000
# It must not learn each book's names by heart, or the ranker would trust it too far on a new book.
_FEWEST_BOOKS, _HIDING = 3, 1.0
_UNLABELLED = -100


def sample(books: Sequence[Manuscript], language: str) -> list[Passage]:
    """An equal share of words from each book, shuffled. A passage's `section` numbers its book."""
    generator, chosen = random.Random(0), []
    for number, book in enumerate(books):
        wanted = WORDS[language] // len(books)
        for passage in generator.sample(book.passages, len(book.passages)):
            usable = 3 < len(passage.text) < _LONGEST_PASSAGE and not passage.role & Role.EXCLUDED
            if wanted > 0 and usable:
                chosen.append(replace(passage, section=number))
                wanted -= passage.text.count(" ") + 1
    generator.shuffle(chosen)
    return chosen


def train_tagger(passages: Sequence[Passage], teacher: str) -> tuple[Tagger, float]:
    """The tagger, and its agreement with the teacher on text that it was not trained on."""
    abbreviations = _abbreviations(teacher)
    text, labels, book = _examples(passages, teacher, abbreviations)
    features = np.column_stack(features_of(text.forms))
    keys, which = distinct(features.ravel())
    which = which.reshape(features.shape)
    books = _books_with(which, text.form[text.places], book)
    known = books >= min(_FEWEST_BOOKS, (book.max() + 1) // 2)
    rows = np.where(known, known.cumsum() - 1, known.sum())[which]
    hidden = _HIDING / (_HIDING + np.append(books[known], 0))
    trained = len(text.form) - min(_MOST_HELD_OUT, len(text.form) // 10)
    keys, weights = keys[known], _train(rows, text.form[:trained], labels, hidden)
    tagger = Tagger(abbreviations, keys, _in_bytes(weights))
    held_out = (text.places >= trained) & (labels[text.places] != _UNLABELLED)
    return tagger, float(np.mean((tagger.tag(text) == labels[text.places])[held_out]))


def _books_with(features: Ints, form: Ints, book: Ints) -> Ints:
    """For each feature, in how many books it occurs."""
    found = [np.unique(features[np.unique(form[book == number])]) for number in np.unique(book)]
    return np.bincount(np.concatenate(found), minlength=features.max() + 1)


def _abbreviations(teacher: str) -> frozenset[str]:
    """The words that keep their full stop, by the teacher's tokenizer."""
    tokenizer: Any = load_pipeline(teacher).tokenizer
    whole = (text for text, tokens in tokenizer.rules.items() if len(tokens) == 1)
    return frozenset(text for text in whole if text.endswith(".") and text[:-1].isalpha())


def _examples(
    passages: Sequence[Passage], teacher: str, abbreviations: frozenset[str]
) -> tuple[TaggerInput, Ints, Ints]:
    """The text, the label of each place in it, and each word's book.

    A word is labelled as the teacher's word in which it starts.
    """
    manuscript, numbers = Manuscript([Section("", 0)], list(passages)), list(range(len(passages)))
    words = tokenize(manuscript, numbers, Rules(""), abbreviations)
    tagged = tagged_by_pipeline(manuscript, numbers, Rules(""), teacher)
    own, theirs = (each.passage * _LONGEST_PASSAGE + each.start for each in (words, tagged))
    text = TaggerInput.of(words)
    labels = np.full(len(text.form), _UNLABELLED)
    labels[text.places] = tagged.tag[theirs.searchsorted(own, "right") - 1]
    labels[text.places[words.having(VERBATIM)]] = _UNLABELLED
    return text, labels, words.section


def _train(rows: Ints, form: Ints, labels: Ints, hidden: Floats) -> dict[str, Any]:
    """`rows` are each form's features, `hidden` how often each is withheld; the last is none."""
    known = len(hidden) - 1
    torch.manual_seed(0)
    generator = np.random.default_rng(0)
    weights = _initial(known)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    starts = np.arange(0, len(form) - _WORDS_PER_STEP, _WORDS_PER_STEP)
    steps = np.concatenate([generator.permutation(starts) for _ in range(EPOCHS)])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, len(steps), pct_start=0.1)
    for start in steps:
        seen = rows[form[start : start + _WORDS_PER_STEP]]
        seen[generator.random(seen.shape) < hidden[seen]] = known
        features = embedding_bag(
            torch.from_numpy(seen), weights["embeddings"], mode="sum", padding_idx=known
        )
        wanted = torch.from_numpy(labels[start + REACH : start + _WORDS_PER_STEP - REACH])
        embedded = embed(weights, features)
        logits = forward(weights, (embedded[at, at:][: len(wanted)] for at in range(WINDOW)))
        optimizer.zero_grad()
        cross_entropy(logits, wanted, ignore_index=_UNLABELLED).backward()
        optimizer.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _initial(known: int) -> dict[str, Any]:
    def layer(*shape: int) -> Any:
        return torch.randn(shape) / np.prod(shape[:-1]) ** 0.5

    weights = {
        "embeddings": torch.cat(
            [0.05 * torch.randn(known, EMBEDDING_WIDTH), torch.zeros(1, EMBEDDING_WIDTH)]
        ),
        "form.embeddings": layer(EMBEDDING_WIDTH, FORM_WIDTH),
        "form": torch.zeros(FORM_WIDTH),
        "window.form": layer(WINDOW, FORM_WIDTH, WIDTH),
        "window": torch.zeros(WIDTH),
        "tag.window": layer(WIDTH, len(Tag)),
        "tag": torch.zeros(len(Tag)),
    }
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _in_bytes(weights: dict[str, Any]) -> dict[str, Any]:
    """The table of embeddings is nearly all of the file."""
    step = abs(weights["embeddings"]).max() / 127
    features = np.round(weights["embeddings"] / step).astype(np.int8)
    return weights | {"embeddings": features, "form.embeddings": weights["form.embeddings"] * step}
