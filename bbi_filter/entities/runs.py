"""Runs of capitalised words, which may be names, and how the book uses each of their words."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Ints, shifted, spread
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.analysis.tags import MODIFIERS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.name_model import USES, NameKnowledge
from bbi_filter.entities.works import in_work_title
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import (
    PARTICLES,
    Name,
    folded,
    is_initials,
    is_numeral,
)

_VECTOR_WIDTH = 8
_OFTEN = 0.4
# Ten times the Zipf frequency.
_ORDINARY = 36


class RunText(NamedTuple):
    """What the runs that read alike have in common: "Sir | John Tarn | III"."""

    words: tuple[str, ...]
    body: int
    """Where the name starts, after any title."""
    end: int
    """Where it ends, before any numeral."""
    title: str
    in_work: bool
    """Whether it is set as the title of a work."""


@dataclass(frozen=True, eq=False)
class NameRuns:
    """Columns with a row for each run, in the book's order."""

    words: Words
    known: NameKnowledge
    lexicon: Lexicon
    first: Ints
    last: Ints
    wording: Ints
    wordings: list[RunText]

    @cached_property
    def counts(self) -> Ints:
        """Of each wording."""
        return np.bincount(self.wording, minlength=len(self.wordings))

    @cached_property
    def example(self) -> Ints:
        """The first word of one run of each wording."""
        example = np.zeros(len(self.wordings), np.int64)
        example[self.wording] = self.first
        return example

    @cached_property
    def context(self) -> Columns:
        """What stands round each run."""
        words, rules, first, last = self.words, self.words.rules, self.first, self.last

        def before(flags: Flags) -> Flags:
            return (shifted(flags, -1) & ~words.opens_passage)[first]

        def after(flags: Flags, by: int = 1) -> Flags:
            return shifted(flags & ~words.opens_passage, by)[last]

        joint, link = words.among({",", rules.conjunction}), words.among(rules.links)
        return {
            "after_article": before(words.among(rules.articles)),
            "after_place_word": before(words.among(rules.place_words)),
            "after_link": before(link),
            "after_name_and_link": before(link & shifted(words.proper, -1)),
            "after_preposition": before(words.tagged(Tag.PREPOSITION)),
            "after_noun": before(words.tagged(Tag.NOUN, Tag.PLURAL)),
            "after_modifier": before(words.tagged(*MODIFIERS)),
            "after_number": before(words.tagged(Tag.NUMBER)),
            "after_verb": before(words.tagged(Tag.VERB)),
            "before_possessive": after(words.tagged(Tag.POSSESSIVE)),
            "before_verb": after(words.tagged(Tag.VERB, Tag.AUXILIARY)),
            "before_noun": after(words.tagged(Tag.NOUN, Tag.PLURAL)),
            "before_link": after(link),
            "before_stop": after(words.among({"."})),
            "before_number": after(words.tagged(Tag.NUMBER)) | after(words.tagged(Tag.NUMBER), 2),
            "listed": before(joint) & after(joint),
            "opens_sentence": words.opens_sentence[first],
            "in_work": in_work_title(words)[last],
            "in_title": words.having(Role.TITLE | Role.CAPTION)[last],
            "in_note": words.having(Role.NOTE)[last],
            "person": words.tag[last] == Tag.PERSON,
            "place": words.tag[last] == Tag.PLACE,
            "organisation": words.tag[last] == Tag.ORG,
        }

    @cached_property
    def says_where(self) -> Flags:
        """Whether a run is the place in "the treaty of Ghent" or "the town of Preston"."""
        words, rules = self.words, self.words.rules
        event = shifted(words.among(rules.named_after_places | rules.kinds_of_place), -2)
        return np.asarray((event & shifted(words.among(rules.name_links), -1))[self.first])

    @cached_property
    def habits(self) -> Columns:
        """For each wording, the share of its runs in each kind of `context`."""
        size = len(self.wordings)
        return {
            n: np.bincount(self.wording, c, size) / self.counts for n, c in self.context.items()
        }

    def count_of(self, words: tuple[str, ...]) -> int:
        """How many runs are just these words."""
        return self._by_words[words]

    @cached_property
    def _by_words(self) -> Counter[tuple[str, ...]]:
        counts: Counter[tuple[str, ...]] = Counter()
        for wording, count in zip(self.wordings, self.counts.tolist(), strict=True):
            counts[wording.words] += count
        return counts

    def acts_alone(self, surname: str) -> bool:
        """Whether the book uses these words alone, or after "Mr.", as it would a surname."""
        return Name(surname).family in self._actors and not self.is_common(surname)

    @cached_property
    def _actors(self) -> set[str]:
        habit = self.habits
        acts = habit["before_verb"] + habit["before_possessive"] >= _OFTEN
        thing = habit["after_article"] + habit["after_place_word"] + habit["before_noun"]
        uses: Counter[str] = Counter()
        for number in np.flatnonzero(acts & (thing < _OFTEN / 2)).tolist():
            uses[Name(" ".join(self.wordings[number].words)).family] += self.counts.item(number)
        courtesy = self.words.rules.courtesy_titles
        titled = (each for each in self.wordings if folded(each.title) in courtesy)
        surnames = {folded(each.words[-1]) for each in titled if len(each.words) == each.body + 1}
        return surnames | {family for family, count in uses.items() if count > 1}

    def is_ordinary(self, word: str) -> bool:
        """Whether it is a word of the language, as opposed to a name."""
        key = np.array([phrase_key(word, self.words.rules)], np.uint64)
        return self.is_common(word) or bool(self.lexicon.frequency.get(key)[0, 0] >= _ORDINARY)

    def is_common(self, word: str) -> bool:
        """Whether the book also has the word in lower case."""
        return bool(self._in_lower_case[self.words.lowers.get(word.lower(), 0)])

    @cached_property
    def _in_lower_case(self) -> Ints:
        return self.words.tally(self.words.where(str.islower))

    def word_features(self, at: Ints, prefix: str) -> Columns:
        """What the book, the language and real indexes say of the words at these places."""
        rows = self._word_rows[self.words.lower[at]]
        return {f"{prefix}.{name}": column[rows] for name, column in self._word_table.items()}

    @cached_property
    def _word_rows(self) -> Ints:
        """For each of `words.lowers` that stands in a run, its row in `_word_table`."""
        rows: Ints = np.cumsum(self._uses > 0) - 1
        return rows

    @cached_property
    def _inside(self) -> Ints:
        return spread(self.first, self.last - self.first + 1)

    @cached_property
    def _uses(self) -> Ints:
        return np.bincount(self.words.lower[self._inside], minlength=len(self.words.lowers))

    @cached_property
    def _word_table(self) -> Columns:
        words, rules, used = self.words, self.words.rules, np.flatnonzero(self._uses)
        example = np.zeros(len(words.lowers), np.int64)
        example[words.lower[self._inside]] = self._inside
        at, uses, single = example[used], self._uses[used], self.first == self.last
        texts = [words.forms[form] for form in words.form[at].tolist()]

        def count(places: Ints) -> Ints:
            return np.bincount(words.lower[places], minlength=len(words.lowers))[used]

        def share(*tags: Tag) -> np.ndarray:
            return np.asarray(words.tally(words.tagged(*tags) & words.capital)[used] / uses)

        spans = np.array([len(wording.words) for wording in self.wordings], np.int64)
        noun = self.lexicon.dictionary.get(words.key[at])
        vector = self.lexicon.vectors.get(words.key[at])[:, :_VECTOR_WIDTH]
        cues = ("after_article", "after_place_word", "before_possessive", "before_noun", "in_work")
        return {
            "uses": uses,
            "alone": count(self.first[single]),
            "alone_share": count(self.first[single]) / uses,
            "opens_wordings": count(self.example[spans > 1]),
            "closes_wordings": count((self.example + spans - 1)[spans > 1]),
            "lower_case": self._in_lower_case[used] / uses,
            **{cue: count(self.first[single & self.context[cue]]) / uses for cue in cues},
            **{tag.name.lower(): share(tag) for tag in (Tag.PERSON, Tag.PLACE, Tag.ORG)},
            "adjective": share(Tag.ADJECTIVE),
            "letters": words.length[at],
            "plural": np.array([text[-1] == "s" for text in texts], bool),
            "initials": np.array([is_initials(text.upper()) for text in texts], bool),
            "numeral": np.array([is_numeral(text.upper()) for text in texts], bool),
            "forename": np.array(list(map(self.known.is_forename, texts)), bool),
            "particle": words.among(PARTICLES)[at],
            "generic": words.among(rules.generic_names | rules.filler)[at],
            "title": words.among(rules.titles)[at],
            "frequency": self.lexicon.frequency.get(words.key[at])[:, 0],
            "noun_class": noun[:, 0],
            "known_name": noun[:, 3],
            **{f"as_{use}": n for use, n in zip(USES, self.known.uses_of(texts).T, strict=True)},
            **{f"vector_{n}": vector[:, n % vector.shape[1]] for n in range(_VECTOR_WIDTH)},
        }
