"""Passages in, tagged `Words` out."""

import zlib
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np

from bbi_filter.analysis.arrays import Flags, Ints, first_uses, numbered, one_of, shifted
from bbi_filter.analysis.cache import cached, digest_of
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.masking import masked
from bbi_filter.analysis.splitting import VERBATIM_MASK, split
from bbi_filter.analysis.tagger import TaggerInput, shipped_tagger, tagger_file
from bbi_filter.analysis.tags import MODIFIERS, NAMES, NOUNS, Tag
from bbi_filter.analysis.words import Tokens, Words
from bbi_filter.model.manuscript import VERBATIM, Manuscript, Passage, Role

_USUAL_BATCH = 80_000
"""In bytes. Each batch works out its vocabulary anew, so small ones would slow the first run."""


def analyse(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str | None = None
) -> Words:
    """Tag the passages with these numbers, by a spaCy pipeline or else by bbi's own tagger."""
    if pipeline:
        words = tagged_by_pipeline(manuscript, numbers, rules, pipeline)
    else:
        words = _tagged_by_own_tagger(manuscript, numbers, rules)
    for correct in (_signs, _possessives, _titles, _names, _verbatim):
        words = words.tagged_as(correct(words))
    return words


def _tagged_by_own_tagger(manuscript: Manuscript, numbers: list[int], rules: Rules) -> Words:
    """Batch by batch, so that the cache can answer for all that an edit has not touched."""
    passages = manuscript.passages

    def content(batch: list[int]) -> bytes:
        return repr([sorted(rules.abbreviations), *(_outline(passages[n]) for n in batch)]).encode()

    batches = list(_batches(passages, numbers))
    answers = cached(
        batches,
        digest_of(tagger_file(rules.code), *sorted(Path(__file__).parent.glob("*.py"))),
        lambda new: (_tag_batch(manuscript, batch, rules) for batch in new),
        content,
    )
    tables = [np.frombuffer(answer, "<i4").reshape(4, -1) for answer in answers]
    start, end, model, tag = np.hstack([np.zeros((4, 0), np.int64), *tables])
    counts = [table.shape[1] for table in tables]
    lengths = [sum(len(passages[number].text) + 1 for number in batch) for batch in batches]
    base, before = (np.cumsum([0, *sizes])[:-1].repeat(counts) for sizes in (lengths, counts))
    tokens = _tokens(manuscript, numbers, rules, start + base, end + base, model + before)
    return tokens.tagged_as(tag)


def _batches(passages: Sequence[Passage], numbers: list[int]) -> Iterator[list[int]]:
    """Whether a passage ends a batch depends on its own text alone."""
    start = 0
    for end, number in enumerate(numbers, 1):
        text = passages[number].text.encode(errors="replace")
        if zlib.crc32(text) % _USUAL_BATCH < len(text) or end == len(numbers):
            yield numbers[start:end]
            start = end


def _outline(passage: Passage) -> tuple[object, ...]:
    """All that the passage's words and tags depend on."""
    runs = [(run.start, run.end, int(run.role)) for run in passage.runs if run.role]
    return passage.text, int(passage.role), runs


def _tag_batch(manuscript: Manuscript, numbers: list[int], rules: Rules) -> bytes:
    """Four rows: each word's start, its end, the first word that is the same, and its `Tag`."""
    tagger = shipped_tagger(rules.code)
    start, end, model = _split(manuscript, numbers, tagger.abbreviations | rules.abbreviations)
    tokens = _tokens(manuscript, numbers, rules, start, end, model)
    tag = tagger.tag(TaggerInput.of(tokens))
    return np.array([start, end, first_uses(tokens.form), tag], "<i4").tobytes()


def tokenize(
    manuscript: Manuscript, numbers: list[int], rules: Rules, abbreviations: Container[str]
) -> Tokens:
    return _tokens(manuscript, numbers, rules, *_split(manuscript, numbers, abbreviations))


def _split(
    manuscript: Manuscript, numbers: list[int], abbreviations: Container[str]
) -> tuple[Ints, Ints, Ints]:
    text = " ".join(masked(manuscript.passages[number], VERBATIM_MASK) for number in numbers)
    return split(text, abbreviations)


def tagged_by_pipeline(
    manuscript: Manuscript, numbers: list[int], rules: Rules, pipeline: str
) -> Words:
    """spaCy cuts "well-known" in three, which bbi joins again."""
    from bbi_filter.analysis.pipelines import tag_passages

    start, end, tag = tag_passages([manuscript.passages[n] for n in numbers], pipeline)
    pieces = _tokens(manuscript, numbers, rules, start, end)
    lettered, touching = pieces.where(lambda form: form[0].isalnum()), start == shifted(end, -1)
    capitals = shifted(pieces.capital, -1) & shifted(pieces.capital, 1)
    joint = pieces.among(set("-‐‑")) | (pieces.among(set("/–")) & capitals)
    joint &= touching & shifted(lettered, -1) & shifted(touching & lettered, 1)
    first, last = (np.flatnonzero(~joint & ~shifted(joint, side)) for side in (-1, 1))
    keeps_class = (first == last) | one_of(tag[last], (*NOUNS, *MODIFIERS, Tag.NUMBER))
    tokens = _tokens(manuscript, numbers, rules, start[first], end[last])
    return tokens.tagged_as(np.where(keeps_class, tag[last], Tag.NOUN))


def _tokens(
    manuscript: Manuscript,
    numbers: list[int],
    rules: Rules,
    start: Ints,
    end: Ints,
    model: Ints | None = None,
) -> Tokens:
    """`start` and `end` count through the passages, joined by spaces.

    `model` names for each word one that is known to be the same, which spares reading it.
    """
    passages = [manuscript.passages[number] for number in numbers]
    lengths = [len(passage.text) + 1 for passage in passages]
    bases = np.cumsum([0, *lengths])
    roles = np.array([passage.role for passage in passages], np.int32).repeat(lengths)
    for base, passage in zip(bases.tolist(), passages, strict=False):
        for run in passage.runs:
            if run.role:
                roles[base + run.start : base + run.end] |= int(run.role)
    text = " ".join(passage.text for passage in passages)
    model = np.arange(len(start)) if model is None else model
    read = model == np.arange(len(start))
    spans = zip(start[read].tolist(), end[read].tolist(), strict=True)
    forms, form = numbered([text[a:b] for a, b in spans])
    form = form[(read.cumsum() - 1)[model]]
    counts = np.diff(start.searchsorted(bases))
    base, owner = bases[:-1].repeat(counts), np.array(numbers, np.int64).repeat(counts)
    return Tokens(manuscript, rules, owner, start - base, end - base, roles[end - 1], form, forms)


def _retagged(words: Words, where: Flags, tag: Tag) -> Ints:
    return np.where(where, np.int8(tag), words.tag)


def _signs(words: Words) -> Ints:
    return _retagged(words, words.sign, Tag.PUNCTUATION)


def _possessives(words: Words) -> Ints:
    """ "Ship's" and "ships' sails", but not "let's"."""
    apostrophe = words.among({"'", "’"}) & shifted(words.tagged(*NOUNS, *MODIFIERS), 1)
    apostrophe &= shifted(words.where(lambda form: form.endswith("s"), shifted(apostrophe, 1)), -1)
    clitic, owner = words.among({"'s", "’s"}), shifted(words.tagged(*NOUNS), -1)
    tag = _retagged(words, clitic & ~words.tagged(Tag.POSSESSIVE), Tag.AUXILIARY)
    return np.where((clitic | apostrophe) & owner, np.int8(Tag.POSSESSIVE), tag)


def _titles(words: Words) -> Ints:
    """Capitals mislead a tagger, so a word in a title gets its commonest tag in the prose."""
    title = words.having(Role.TITLE) | (words.upper & ~words.telling_case)
    ballots = (words.lower * len(Tag) + words.tag).compress(~title & ~words.having(VERBATIM))
    votes = np.bincount(ballots, minlength=len(words.lowers) * len(Tag)).reshape(-1, len(Tag))
    doubted = title & words.capital
    votes = votes[words.lower[doubted]]
    tag = _retagged(words, doubted & words.tagged(Tag.VERB) & ~words.opens_passage, Tag.NOUN)
    tag[doubted] = np.where(votes.any(axis=1), votes.argmax(axis=1), tag[doubted])
    return tag


def _names(words: Words) -> Ints:
    """A capitalised word that follows a name is part of it."""
    odd = words.capital & words.telling_case & ~words.tagged(*NOUNS, *MODIFIERS)
    return _retagged(
        words, odd & shifted(words.tagged(*NAMES), -1) & (words.length > 4), Tag.PROPER
    )


def _verbatim(words: Words) -> Ints:
    code = _retagged(words, words.having(Role.CODE), Tag.CODE)
    return np.where(words.having(Role.MATH), np.int8(Tag.MATH), code)
