"""How likely each offered wording is to be a real index's, and to be fit to print."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from bbi_filter.analysis.arrays import (
    Columns,
    Floats,
    Ints,
    Keys,
    distinct,
    look_up,
    numbered,
    shifted,
    sigmoid,
)
from bbi_filter.analysis.keys import bag_key, text_key
from bbi_filter.analysis.lexicon import Table, shipped_lexicon
from bbi_filter.analysis.tags import Tag
from bbi_filter.composing.subheadings.offers import Offers, Pattern, Verb
from bbi_filter.composing.subheadings.sentences import SentenceReader
from bbi_filter.entities.phrases import MARKED
from bbi_filter.model.manuscript import Role
from bbi_filter.model.pagination import PAGE
from bbi_filter.models import MODELS, as_part, load_arrays, part_of, save_arrays
from bbi_filter.models.trees import Trees
from bbi_filter.ranking.result import Ranking

USES = ("wording", "word", "linked", "offered", "taken")
"""The columns of `SubheadingModel.uses`: how many authors have a subheading of just these words,
with this word, with this word before this preposition; and for how many it is offered, and right.
"""
_VECTOR_WIDTH = 6


@dataclass(frozen=True)
class SubheadingModel:
    verbs: dict[str, Verb]
    uses: Table
    real: Trees
    """Whether a real index has the wording under that heading."""
    sound: Trees
    """Whether it tells a reader truly what the passage says of the heading."""

    def predict(self, features: Columns, least: Floats | float = 0) -> tuple[Floats, Floats]:
        """Both probabilities. An offer that is less likely than `least` is not read further."""
        real = self.real.logits(features)
        kept, sound = np.flatnonzero(sigmoid(real) >= least), np.zeros(len(real))
        columns = {name: column[kept] for name, column in (features | {"real": real}).items()}
        sound[kept] = sigmoid(self.sound.logits(columns))
        return sigmoid(real), sound

    @classmethod
    def load(cls, path: Path) -> SubheadingModel:
        arrays = load_arrays(path)
        return cls(
            msgspec.json.decode(arrays["verbs"].tobytes(), type=dict[str, Verb]),
            Table(arrays["keys"].astype(np.uint64), arrays["uses"]),
            *(Trees(**part_of(arrays, name)) for name in ("real", "sound")),
        )

    def save(self, path: Path) -> None:
        known = {
            "verbs": np.frombuffer(msgspec.json.encode(self.verbs), np.uint8),
            "keys": self.uses.keys.astype(np.uint32),
            "uses": self.uses.rows,
        }
        trees = as_part(self.real._asdict(), "real") | as_part(self.sound._asdict(), "sound")
        save_arrays(path, known | trees)


@functools.cache
def shipped_subheading_model() -> SubheadingModel:
    return SubheadingModel.load(MODELS / "en" / "subheadings.npz")


def linked_key(word: Keys, link: Keys) -> Keys:
    return word * np.uint64(3) + link


@dataclass(frozen=True)
class WordingKeys:
    """Columns beside `Offers`."""

    bag: Keys
    head: Keys
    """Of the word that says most: a verb, or else the last noun."""
    linked: Keys
    """Of that word with its preposition."""

    @classmethod
    def of(cls, offers: Offers, reader: SentenceReader) -> WordingKeys:
        words, rules, spanned = reader.entities.words, reader.entities.words.rules, offers.last >= 0
        texts, which = numbered([*offers.before.tolist(), *offers.after.tolist()])
        bags = np.array([bag_key(text, rules) for text in texts], np.uint64)[which].reshape(2, -1)
        ends = [
            [text_key(text.partition(" ")[0]), text_key(text.rpartition(" ")[2])] for text in texts
        ]
        opening, closing = np.array(ends, np.uint64).reshape(-1, 2)[which].T.reshape(2, 2, -1)
        verb, link = opening[0], np.where(offers.after != "", closing[1], closing[0])
        sums = np.append(np.uint64(0), np.cumsum(reader.bags))
        span = (sums[offers.last + 1] - sums[offers.first.clip(0)]) * spanned
        verbal = np.isin(offers.pattern, (Pattern.DEED, Pattern.UNDERGONE)) | ~spanned
        head = np.where(verbal, np.where(spanned, verb, bags[0]), words.key[offers.last])
        return cls(span + bags[0] + bags[1], head, linked_key(head, link))


def family_scores(offers: Offers, longer: Ints, ranking: Ranking) -> Floats:
    """The ranker's own probability that a longer term stands as a subheading under its part."""
    if ranking.subheading_scores is None:
        return np.zeros(len(longer))
    scores: Floats = ranking.subheading_scores[longer, (offers.pattern == Pattern.ASPECT) * 1]
    return scores * (longer >= 0)


def offer_features(
    offers: Offers,
    keys: WordingKeys,
    topic: Ints,
    reader: SentenceReader,
    ranking: Ranking,
    uses: Table,
) -> Columns:
    """`topic` numbers the topic of each offer."""
    entities, words, chunks = ranking.entities, ranking.entities.words, reader.chunks
    row, first, last, spanned = offers.row, offers.first, offers.last, offers.last >= 0
    term, at, lexicon = entities.term[row], entities.last[row], shipped_lexicon(words.rules)
    group = distinct(keys.bag + topic.astype(np.uint64))[1]
    pages = distinct(group * len(words) + words.position[at] // PAGE)[0] // len(words)
    in_section = distinct(term * len(words.manuscript.sections) + words.section[at])[1]
    section_size = np.bincount(words.section)[words.section[at]]
    spelled = entities.term_at(first, last)
    longer, counts = offers.longer_terms(entities), np.append(entities.counts, 0)
    is_topic = np.append(
        entities.most(reader.subjects[entities.last] == np.arange(len(entities.term))), False
    )
    noun, vector = lexicon.dictionary.get(keys.head), lexicon.vectors.get(keys.head)
    wording, word, linked = uses.get(keys.bag), uses.get(keys.head), uses.get(keys.linked)
    link = words.among(words.rules.links)
    prepositions = np.where(offers.after != "", offers.after, offers.before)

    usually_lower = words.count_by_word(~words.capital) > words.count_by_word(words.capital)
    capitals = np.append(0, np.cumsum(words.proper & usually_lower))

    in_titles = np.bincount(
        words.vocabulary[1], words.having(Role.TITLE | MARKED), len(words.vocabulary[0])
    )
    known = look_up(words.vocabulary[0], keys.head)
    wording_number = distinct(keys.bag)[1]
    first_of_group = np.unique(group, return_index=True)[1]
    kinds = distinct(group * len(Pattern) + offers.pattern - 1)[0] // len(Pattern)

    def at_span(flags: np.ndarray, by: int = 0) -> np.ndarray:
        return np.asarray(shifted(flags, by)[last] * spanned)

    return {
        **{f"is_{each.name.lower()}": offers.pattern == each for each in Pattern},
        "words": (last - first + 1) * spanned,
        "cut": spanned & (chunks.start[first] < first),
        "goes_on": at_span(link, 1) & (offers.after == ""),
        "goes_on_listing": at_span(words.among({words.rules.conjunction, ","}), 1),
        "after_link": shifted(link, -1)[first] & spanned,
        "after_verb": words.tagged(Tag.VERB, Tag.PARTICIPLE, Tag.GERUND)[
            chunks.before_determiner(first.clip(0))
        ]
        & spanned,
        "indefinite": shifted(words.among({"a", "an"}), -1)[first] & spanned,
        "odd_capitals": capitals[last + 1] > capitals[first.clip(0)],
        "first_tag": words.tag[first] * spanned,
        "proper": at_span(words.proper),
        "person": at_span(entities.names.is_person),
        "place": at_span(words.tagged(Tag.PLACE)),
        "plural": at_span(words.tagged(Tag.PLURAL)),
        "marked": at_span(words.having(MARKED)),
        "filler": at_span(words.among(words.rules.filler | words.rules.partitives)),
        "by_link": np.isin(prepositions, list(words.rules.links)),
        "by_place_word": np.isin(prepositions, list(words.rules.place_words)),
        "distance": abs(last - at) * spanned,
        "is_topic": is_topic[spelled],
        "count": counts[spelled],
        "share": np.bincount(group)[group] / counts[spelled].clip(1),
        "between": abs(reader.verbs_before[last] - reader.verbs_before[at]) * spanned,
        "follows": last > at,
        "longer.is_topic": is_topic[longer],
        "longer.count": counts[longer],
        "longer.subheading": family_scores(offers, longer, ranking),
        "longer.locator": np.append(entities.most(ranking.mention_scores), 0)[longer],
        "support": np.bincount(group)[group],
        "pages": np.bincount(pages)[group],
        "patterns": np.bincount(kinds)[group],
        "total_score": np.bincount(group, ranking.mention_scores[row])[group],
        "other_topics": np.bincount(wording_number[first_of_group])[wording_number],
        "head_in_titles": np.append(in_titles, 0)[known],
        "topic.rank": np.sort(-ranking.scores).searchsorted(-ranking.scores[term]) / len(words),
        "rivals": np.bincount(topic)[topic],
        "frequency": lexicon.frequency.get(keys.head)[:, 0],
        "noun_class": noun[:, 0],
        "depth": noun[:, 2],
        **{f"vector_{n}": vector[:, n % vector.shape[1]] for n in range(_VECTOR_WIDTH)},
        "authors": wording[:, 0],
        "authors_of_word": word[:, 1],
        "authors_of_word_alone": word[:, 0],
        "authors_of_linked": linked[:, 2],
        "share_linked": linked[:, 2] / (word[:, 1] + 1),
        "offered": wording[:, 3],
        "taken": (wording[:, 4] + 0.1) / (wording[:, 3] + 5),
        "mention.score": ranking.mention_scores[row],
        "mention.role": words.having(Role.TITLE | Role.CAPTION)[at]
        + 2 * words.having(Role.NOTE)[at],
        "mention.quoted": words.having(Role.QUOTATION | Role.EXERCISE | Role.TABLE)[at],
        "mention.marked": words.having(MARKED)[at],
        "mention.goes_on": shifted(link | words.among({words.rules.conjunction}), 1)[at],
        "mention.indefinite": shifted(words.among({"a", "an"}), -1)[entities.first[row]],
        "section.size": section_size,
        "section.density": np.bincount(in_section, offers.pattern == Pattern.TITLE)[in_section]
        / section_size,
        "section.named": np.bincount(in_section, words.having(Role.TITLE)[at])[in_section] > 0,
        "topic.kind": entities.kinds[term],
        "topic.words": at - entities.first[row],
        "topic.count": entities.counts[term],
        "topic.locators": entities.total(ranking.mention_scores >= 0.5)[term],
    }
