"""The book as a sequence of contexts, and the weight of each: section 3.3 of the paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbi_filter.analysis.arrays import Floats, Ints, changes
from bbi_filter.analysis.words import Words
from bbi_filter.config.methods import WuSettings
from bbi_filter.entities.table import Entities
from bbi_filter.model.manuscript import Role
from bbi_filter.ranking.cells import numbered


@dataclass
class Contexts:
    """Sentences or paragraphs. A section's title is one context."""

    words: Words
    unit: str = "sentence"

    def __len__(self) -> int:
        return len(self._starts)

    @cached_property
    def of_word(self) -> Ints:
        whole = self.words.having(Role.TITLE) | (self.unit == "paragraph")
        return numbered(self.words.passage, np.where(whole, -1, self.words.sentence))

    @cached_property
    def _starts(self) -> Ints:
        return np.flatnonzero(changes(self.of_word))

    @cached_property
    def titles(self) -> Ints:
        section = self.words.section[self._starts]
        opening = np.unique(section, return_index=True)[1]
        titled = self.words.having(Role.TITLE)[self._starts[opening]] & (section[opening] > 0)
        return opening[titled]

    @cached_property
    def _extents(self) -> Ints:
        """For each title, the contexts from it to the next title of its level or a higher one."""
        sections = self.words.manuscript.sections
        levels = [
            sections[number].level for number in self.words.section[self._starts[self.titles]]
        ]
        ends: Ints = np.full(len(levels), len(self))
        unclosed: list[int] = []
        for number, level in enumerate(levels):
            while unclosed and levels[unclosed[-1]] >= level:
                ends[unclosed.pop()] = self.titles[number]
            unclosed.append(number)
        return ends - self.titles

    def shortest_section(self) -> int:
        """The paper's σ0. A title with no text under it is no section."""
        return int(self._extents[self._extents > 1].min(initial=len(self)))

    def title_weights(self) -> Floats:
        """ω_t: 1 for a title."""
        return np.isin(np.arange(len(self)), self.titles).astype(float)

    def distance_weights(self) -> Floats:
        """ω_d: 1 at a title, falling towards the end of its section; 0 before the first title."""
        weights = np.zeros(len(self))
        under = np.arange(self.titles.min(initial=len(self)), len(self))
        title = np.searchsorted(self.titles, under, "right") - 1
        weights[under] = 1 - (under - self.titles[title]) / self._extents[title]
        return weights

    def length_weights(self, entities: Entities) -> Floats:
        """ω_e: the share of a context's words that belong to a candidate."""
        size = len(self.words) + 1
        opened = np.bincount(entities.first, minlength=size)
        closed = np.bincount(entities.last + 1, minlength=size)
        covered = np.bincount(self.of_word, np.cumsum(opened - closed)[:-1] > 0)
        shares: Floats = covered / np.maximum(np.bincount(self.of_word, self.words.is_word), 1)
        return shares

    def weights(self, entities: Entities, settings: WuSettings) -> Floats:
        """ω of equation 8."""
        weights: Floats = (
            settings.title_weight * self.title_weights()
            + settings.distance_weight * self.distance_weights()
            + settings.length_weight * self.length_weights(entities)
        )
        return weights
