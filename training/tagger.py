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
from bbi_filter.analysis.tagger import REACH, WINDOW, Line, Tagger, embed, forward, traits_of
from bbi_filter.analysis.tagging import tagged_by_pipeline, untagged
from bbi_filter.analysis.tags import Tag
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Passage, Role, Section

WORDS = {"en": 6_000_000, "de": 900_000}
TRAIT_WIDTH, FORM_WIDTH, WIDTH = 24, 64, 32
EPOCHS = 5
_WORDS_PER_STEP, _HELD_OUT = 2048, 60_000
_LONGEST_PASSAGE = 3000
# It must not learn each book's names by heart, or the ranker would trust it too far on a new book.
_FEWEST_BOOKS, _HIDING = 3, 1.0
_NO_LESSON = -100


def sample(books: Sequence[Manuscript], language: str) -> list[Passage]:
    """An equal share of words from each book, shuffled. A passage's `section` numbers its book."""
    chance, chosen = random.Random(0), []
    for number, book in enumerate(books):
        wanted = WORDS[language] // len(books)
        for passage in chance.sample(book.passages, len(book.passages)):
            usable = 3 < len(passage.text) < _LONGEST_PASSAGE and not passage.role & Role.EXCLUDED
            if wanted > 0 and usable:
                chosen.append(replace(passage, section=number))
                wanted -= passage.text.count(" ") + 1
    chance.shuffle(chosen)
    return chosen


def train_tagger(passages: Sequence[Passage], teacher: str) -> tuple[Tagger, float]:
    """The tagger, and its agreement with the teacher on text that it was not taught."""
    abbreviations = _abbreviations(teacher)
    line, labels, book = _lesson(passages, teacher, abbreviations)
    traits = np.column_stack(traits_of(line.forms))
    keys, which = distinct(traits.ravel())
    which = which.reshape(traits.shape)
    books = _books_with(which, line.form[line.places], book)
    known = books >= min(_FEWEST_BOOKS, (book.max() + 1) // 2)
    rows = np.where(known, known.cumsum() - 1, known.sum())[which]
    hidden = _HIDING / (_HIDING + np.append(books[known], 0))
    keys, weights = keys[known], _teach(rows, line.form[:-_HELD_OUT], labels, hidden)
    tagger = Tagger(abbreviations, keys, _in_bytes(weights))
    held_out = (line.places >= len(line.form) - _HELD_OUT) & (labels[line.places] != _NO_LESSON)
    return tagger, float(np.mean((tagger.tag(line) == labels[line.places])[held_out]))


def _books_with(traits: Ints, form: Ints, book: Ints) -> Ints:
    """For each trait, in how many books it occurs."""
    found = [np.unique(traits[np.unique(form[book == number])]) for number in np.unique(book)]
    return np.bincount(np.concatenate(found), minlength=traits.max() + 1)


def _abbreviations(teacher: str) -> frozenset[str]:
    """The words that keep their full stop, by the teacher's tokenizer."""
    tokenizer: Any = load_pipeline(teacher).tokenizer
    whole = (text for text, tokens in tokenizer.rules.items() if len(tokens) == 1)
    return frozenset(text for text in whole if text.endswith(".") and text[:-1].isalpha())


def _lesson(
    passages: Sequence[Passage], teacher: str, abbreviations: frozenset[str]
) -> tuple[Line, Ints, Ints]:
    """The line, the label of each place in it, and each word's book.

    A word is labelled as the teacher's word in which it starts.
    """
    manuscript, numbers = Manuscript([Section("", 0)], list(passages)), list(range(len(passages)))
    words = untagged(manuscript, numbers, Rules(""), abbreviations)
    taught = tagged_by_pipeline(manuscript, numbers, Rules(""), teacher)
    own, theirs = (each.passage * _LONGEST_PASSAGE + each.start for each in (words, taught))
    line = Line.of(words)
    labels = np.full(len(line.form), _NO_LESSON)
    labels[line.places] = taught.tag[theirs.searchsorted(own, "right") - 1]
    labels[line.places[words.having(VERBATIM)]] = _NO_LESSON
    return line, labels, words.section


def _teach(rows: Ints, form: Ints, labels: Ints, hidden: Floats) -> dict[str, Any]:
    """`rows` are each form's traits, and `hidden` how often each is withheld; the last is none."""
    known = len(hidden) - 1
    torch.manual_seed(0)
    chance = np.random.default_rng(0)
    weights = _initial(known)
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    starts = np.arange(0, len(form) - _WORDS_PER_STEP, _WORDS_PER_STEP)
    steps = np.concatenate([chance.permutation(starts) for _ in range(EPOCHS)])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, len(steps), pct_start=0.1)
    for start in steps:
        seen = rows[form[start : start + _WORDS_PER_STEP]]
        seen[chance.random(seen.shape) < hidden[seen]] = known
        traits = embedding_bag(
            torch.from_numpy(seen), weights["traits"], mode="sum", padding_idx=known
        )
        wanted = torch.from_numpy(labels[start + REACH : start + _WORDS_PER_STEP - REACH])
        says = embed(weights, traits)
        logits = forward(weights, (says[at, at:][: len(wanted)] for at in range(WINDOW)))
        optimizer.zero_grad()
        cross_entropy(logits, wanted, ignore_index=_NO_LESSON).backward()
        optimizer.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _initial(known: int) -> dict[str, Any]:
    def layer(*shape: int) -> Any:
        return torch.randn(shape) / np.prod(shape[:-1]) ** 0.5

    weights = {
        "traits": torch.cat([0.05 * torch.randn(known, TRAIT_WIDTH), torch.zeros(1, TRAIT_WIDTH)]),
        "form.traits": layer(TRAIT_WIDTH, FORM_WIDTH),
        "form": torch.zeros(FORM_WIDTH),
        "window.form": layer(WINDOW, FORM_WIDTH, WIDTH),
        "window": torch.zeros(WIDTH),
        "tag.window": layer(WIDTH, len(Tag)),
        "tag": torch.zeros(len(Tag)),
    }
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _in_bytes(weights: dict[str, Any]) -> dict[str, Any]:
    """The table of traits is nearly all of the file."""
    step = abs(weights["traits"]).max() / 127
    traits = np.round(weights["traits"] / step).astype(np.int8)
    return weights | {"traits": traits, "form.traits": weights["form.traits"] * step}
