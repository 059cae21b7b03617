"""Each part's key terms and key sentences, from Skeeft: sections 3 and 5 of its paper."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, changes
from bbi_filter.analysis.words import Words
from bbi_filter.composing.headings import Speller
from bbi_filter.config.settings import Settings
from bbi_filter.entities.names import find_names
from bbi_filter.model.index import Heading, Piece, Style
from bbi_filter.model.manuscript import OPAQUE, VERBATIM, Role
from bbi_filter.ranking.cells import section_holders
from bbi_filter.ranking.skeeft import select_terms

MOST_TERMS = 6
MOST_SENTENCES = 3
_SENTENCE_WORDS = (5, 80)
_CLOSERS = re.compile(r"(?<=[.!?])[\"'”’“»«)\]]+")
_NOT_PROSE = Role.TITLE | Role.CAPTION | Role.NOTE | Role.TABLE


@dataclass(frozen=True)
class Part:
    title: str
    terms: dict[Heading, float]
    """With their contrasts, highest first."""
    summary: list[list[Piece]]
    """Sentences, in the order of the book."""


def digest(words: Words, settings: Settings) -> list[Part]:
    """The parts in which any term is selected."""
    if not words.is_word.any():
        return []
    selection = select_terms(find_names(words), settings)
    cells = selection.features.cells
    entities, weight = cells.entities, selection.contrast * selection.selected
    speller = Speller(entities, settings.plurals)
    heading = functools.cache(lambda term: speller.heading(entities.mentions(term)))
    terms = _best_of_each(cells.part, weight, MOST_TERMS)

    first = np.flatnonzero(words.opens_sentence)
    last = np.append(first[1:], len(words)) - 1
    score = np.bincount(words.sentence[entities.first], np.repeat(weight, cells.count), len(first))
    length = np.bincount(words.sentence, words.is_word)
    prose = ~words.having(_NOT_PROSE)[first] & (length == np.clip(length, *_SENTENCE_WORDS))
    prose &= ~words.among({":"})[last]  # it leads to a formula or a list
    part = cells.parts[first]
    sentences = _best_of_each(part, at_least_mean(part, score * prose), MOST_SENTENCES)

    titles = _titles(words, cells.parts, settings.skeeft.level)
    return [
        Part(
            titles[number],
            {heading(cells.term[cell]): float(weight[cell]) for cell in own},
            [_sentence(words, first[at], last[at]) for at in sorted(sentences.get(number, []))],
        )
        for number, own in terms.items()
    ]


def at_least_mean(group: Ints, values: Floats) -> Floats:
    """The summary's automatic threshold: values below the mean of their group's become 0."""
    means = np.bincount(group, values) / np.maximum(np.bincount(group, values > 0), 1)
    return np.where(values >= means[group] - 1e-9, values, 0)


def _best_of_each(group: Ints, values: Floats, most: int) -> dict[int, list[int]]:
    """For each group, the rows with the highest values above 0."""
    best: dict[int, list[int]] = {}
    order = np.lexsort((-values, group))
    for row in order[values[order] > 0].tolist():
        if len(own := best.setdefault(int(group[row]), [])) < most:
            own.append(row)
    return best


def _titles(words: Words, parts: Ints, level: int | None) -> list[str]:
    """Each part's section. Where a section has several parts, they are its paragraphs."""
    manuscript = words.manuscript
    holders = section_holders(words, level)[changes(parts)]
    titles = []
    for run in np.split(holders, np.flatnonzero(changes(holders))[1:]):
        section = manuscript.sections[run[0]]
        title = f"{section.number} {section.title}".strip() or manuscript.title
        titles += (
            [f"{title} ¶{n}".strip() for n in range(1, len(run) + 1)] if run[1:].size else [title]
        )
    return [title.replace(OPAQUE, "…") or "¶" for title in titles]


def _sentence(words: Words, first: int, last: int) -> list[Piece]:
    """A closing quote or bracket after a full stop counts as the next sentence's. Mend that."""
    passage = words.manuscript.passages[words.passage[first]]
    text = passage.text.replace(OPAQUE, "…")
    start, end = (_past_closers(text, at) for at in (words.start[first], words.end[last]))
    start += text[start] == " "
    pieces = []
    for run in passage.runs:
        if run.role & VERBATIM and start <= run.start < end:
            style = Style.MATH if Role.MATH in run.role else Style.CODE
            pieces += [Piece(text[start : run.start]), Piece(text[run.start : run.end], style)]
            start = run.end
    return [*pieces, Piece(text[start:end])]


def _past_closers(text: str, at: int) -> int:
    closers = _CLOSERS.match(text, at)
    return closers.end() if closers else at
