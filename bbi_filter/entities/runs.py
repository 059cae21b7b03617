"""Runs of capitalised words, which may be names, and how the book uses each of their words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Ints, changes, numbered, shifted, spread
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.lexicon import Lexicon
from bbi_filter.analysis.tags import MODIFIERS, NOUNS, Tag
from bbi_filter.analysis.words import Words
from bbi_filter.entities.name_model import USES, NameKnowledge
from bbi_filter.entities.works import in_work_title
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import (
    ATTACHED_PARTICLE,
    PARTICLES,
    SUFFIXES,
    Name,
    folded,
    is_initials,
    is_numeral,
)

_VECTOR_WIDTH = 8
_OFTEN = 0.4
_FEWEST_OF_A_HABIT = 4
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


def find_runs(
    words: Words, known: NameKnowledge, lexicon: Lexicon, aliases: Iterable[str] = ()
) -> NameRuns:
    """The author's `aliases` are names, whatever the tagger made of their words."""
    stated, within = _stated(words, aliases)
    part = _name_parts(words, known) | stated
    continues = part & shifted(part, -1) & ~changes(words.passage, in_work_title(words))
    # A numeral, or a stop that no title or forename explains, ends a name. "Mr." opens one.
    rules, stopped = words.rules, part & ~words.alphabetic
    closes = words.where(is_numeral, words.upper & words.alphabetic & part)
    closes |= words.where(lambda w: w[-1] == "." and not _is_shortened(w, rules), stopped)
    opens = words.among(rules.courtesy_titles) & ~shifted(words.among(rules.titles), -1)
    continues = (continues & ~shifted(closes, -1) & ~opens) | within
    first, last = np.flatnonzero(part & ~continues), np.flatnonzero(part & ~shifted(continues, 1))
    lengths = last - first + 1
    at = spread(first, lengths)
    forms = [words.forms[form] for form in words.form[at].tolist()]
    for loud in np.flatnonzero(words.shouted[at]).tolist():
        forms[loud] = _unshouted(forms[loud], rules)
    in_work = in_work_title(words)[last].tolist()
    spans = zip(pairwise([0, *lengths.cumsum().tolist()]), in_work, strict=True)
    texts, wording = numbered([(*forms[start:end], work) for (start, end), work in spans])
    wordings = [_wording(tuple(text), work, rules, known) for *text, work in texts]
    wordings = _with_initial_title(wordings, rules, known)
    return NameRuns(words, known, lexicon, first, last, wording, wordings)


def _stated(words: Words, aliases: Iterable[str]) -> tuple[Flags, Flags]:
    """The words that spell one of these, and those among them that are not its first."""

    def spells(word: str) -> Flags:
        return words.among({word.lower().rstrip(".")})

    stated, within = np.zeros((2, len(words)), bool)
    for first, *rest in filter(None, map(str.split, aliases)):
        starts = spells(first) & words.capital
        if not rest:
            starts &= words.telling_case | words.capital[spells(first)].all()
        for step, word in enumerate(rest, 1):
            same_case = words.capital | word.islower()
            starts &= shifted(spells(word) & same_case & ~words.opens_passage, step)
        stated |= starts
        for step in range(1, len(rest) + 1):
            within |= shifted(starts, -step)
    return stated | within, within


def _with_initial_title(texts: list[RunText], rules: Rules, known: NameKnowledge) -> list[RunText]:
    """ "M." is Monsieur before a forename, and where it opens too many names to be an initial."""
    opened = [text.words[0] for text in texts if text.end == 2 and is_initials(text.words[0])]
    usual = opened.count(rules.initial_title) >= max(_FEWEST_OF_A_HABIT, _OFTEN * len(opened))

    def titled(text: RunText) -> RunText:
        if text.words[0] != rules.initial_title or text.end < 2:
            return text
        sure = usual or (text.end > 2 and known.is_forename(text.words[1]))
        return text._replace(body=1, title=rules.initial_title) if sure else text

    return list(map(titled, texts))


def _is_shortened(word: str, rules: Rules) -> bool:
    return is_initials(word) or word.title() in rules.abbreviations or _is_title(word, rules)


def _is_title(word: str, rules: Rules) -> bool:
    """ "Brevet-Major" is one too."""
    return word.lower().rstrip(".").rpartition("-")[2] in rules.titles


def _name_parts(words: Words, known: NameKnowledge) -> Flags:
    rules, capital = words.rules, words.capital
    named = words.proper & words.tagged(*NOUNS, *MODIFIERS, Tag.OTHER, Tag.VERB)
    named |= words.where(ATTACHED_PARTICLE.match, ~words.alphabetic & ~words.sign)
    forename = words.where(known.is_forename, capital & ~words.sign)
    dated = shifted(words.tagged(Tag.PREPOSITION, Tag.NUMBER), -1) | ~words.alphabetic
    named &= ~words.among(rules.dates) | (forename & shifted(named, 1) & ~dated)
    named &= ~words.among(SUFFIXES | rules.glue)
    # In "Charles V. Hence", the stop ends the sentence too.
    after_numeral = shifted(words.where(is_numeral, words.upper & ~words.alphabetic), -1)
    named &= ~after_numeral | (words.count_by_word(~capital) <= words.count_by_word(capital))
    title = capital & words.among(rules.titles)
    initials = words.where(is_initials, capital & ~words.alphabetic)
    part = named | title | initials
    part &= ~(_numbering(words) & ~shifted(initials, 1))
    part |= _sentence_openers(words, named, forename | words.among(PARTICLES | rules.place_titles))
    pronoun = (words.length == 1) & shifted(words.tagged(Tag.VERB, Tag.AUXILIARY, Tag.ADVERB), 1)
    pronoun &= words.tagged(Tag.PRONOUN) & ~shifted(forename, -1)
    part |= words.where(is_numeral, words.upper & capital) & shifted(named, -1) & ~pronoun
    particle = words.among(PARTICLES) & ~part
    ahead = shifted(part, 1) | (shifted(particle, 1) & shifted(part, 2))
    behind = shifted(part, -1) | (shifted(particle, -1) & shifted(part, -2))
    # "Earl of Essex", "Bank of England", "Joan of Arc" and "Peter the Great" are one name each.
    lone = forename & part & ~shifted(part & ~title, -1)
    holder = part & words.among(rules.peers | rules.generic_names | rules.named_after_places)
    of = words.among(rules.name_links) & shifted(lone | holder, -1)
    the = words.among(rules.epithet_links) & shifted(lone, -1)
    part |= (particle & ahead & behind) | ((of | the) & shifted(named, 1))
    # So is "Humphrey, Duke of Gloucester".
    styled = shifted(title & words.among(rules.peers - dict(rules.ranks).get("clergy", set())), 1)
    styled &= shifted(of & part, 2) & shifted(named, -1) & ~shifted(words.among(rules.links), -2)
    parts: Flags = part | (
        words.among({","}) & styled & (shifted(forename, -1) | shifted(forename, -2))
    )
    return parts


def _numbering(words: Words) -> Flags:
    """The "X." that numbers a chapter, or one of several paragraphs, and so is no initial."""
    after_label = shifted(words.among({*words.rules.numbered_title.split("|"), "—", "–"}), -1)
    numeral = words.where(is_numeral, words.upper & (after_label | words.opens_passage))
    several = (numeral & words.opens_passage & (words.length > 2)).any()
    return np.asarray(numeral & (after_label | words.having(Role.TITLE) | several))


def _sentence_openers(words: Words, named: Flags, likely: Flags) -> Flags:
    """A first word's capital tells nothing, but "New" opens "New York" wherever it stands."""
    particle = words.among(PARTICLES)
    before_name = shifted(named, 1) | (particle & shifted(particle, 1) & shifted(named, 2))
    before_name &= words.capital
    doubted = np.flatnonzero(before_name & ~named & ~words.telling_case)
    pair = words.lower * len(words.lowers) + shifted(words.lower, 1)
    known = np.isin(pair[doubted], pair[before_name & named & words.telling_case])
    openers = np.zeros(len(words), bool)
    openers[doubted] = (
        known | (likely & ~words.tagged(Tag.AUXILIARY) & ~words.among(words.rules.dates))[doubted]
    )
    return openers


def _unshouted(word: str, rules: Rules) -> str:
    return (
        word
        if is_numeral(word)
        else word.lower()
        if word.lower() in PARTICLES | rules.glue
        else word.title()
    )


def _singular(title: str, rules: Rules) -> str:
    """Of "Professors Tarn and Weir", each is a professor."""
    one = title.replace("Messrs", "Mr").replace("Misses", "Miss")
    several = rules.rank_of(one) in ("doctor", "officer") and one.rstrip(".").endswith("s")
    return one.replace("s.", ".").removesuffix("s") if several else one


def _wording(words: tuple[str, ...], in_work: bool, rules: Rules, known: NameKnowledge) -> RunText:
    end = len(words) - (len(words) > 1 and is_numeral(words[-1]))
    for at in range(1, end - 2):
        styled = words[at].lower() in rules.peers and words[at + 1] in rules.name_links
        if styled and (words[at - 1] == "," or known.is_forename(words[at - 1])):
            return RunText(words, at + 2, end, " ".join(words[at : at + 2]), in_work)
    body = 0
    for at, word in enumerate(words[: end - 1]):
        if is_initials(word):
            break
        if _is_title(word, rules):
            body = at + 1
        elif known.is_forename(word):
            break
    title = _singular(words[body - 1], rules) if body else ""
    if body and folded(words[body]) in rules.name_links and body + 1 < end:
        title, body = f"{title} {words[body].lower()}", body + 1
    return RunText(words, body, end, title, in_work)
