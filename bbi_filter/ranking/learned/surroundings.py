"""What stands around each mention: whether the passage tells of the term, and means that term."""

import numpy as np

from bbi_filter.analysis.arrays import (
    Columns,
    Flags,
    Floats,
    Ints,
    changes,
    count_between,
    run_numbers,
    runs_of,
    shifted,
    sigmoid,
)
from bbi_filter.analysis.tags import Tag
from bbi_filter.entities.table import Entities
from bbi_filter.entities.works import in_work_title, within_longer_title
from bbi_filter.model.manuscript import Role
from bbi_filter.ranking.learned.cues import count_byte, distance, in_runs, mention_line

_NEAR = 200


def surroundings(listed: Entities, cues: Columns, longer: Columns) -> Columns:
    """A byte for each mention and fact. `longer` are the mentions' `longer_terms`."""
    counts = _in_sentence(listed) | _in_neighbourhood(listed, cues)
    shares = _kind_of_passage(listed) | _density(listed) | _oddness(listed) | longer
    return {f"around.{name}": count_byte(count) for name, count in counts.items()} | {
        f"around.{name}": (share * np.float32(255)).astype(np.uint8)
        for name, share in shares.items()
    }


def longer_terms(entities: Entities, screened: Floats, rows: Ints) -> Columns:
    """For these mentions, how good a heading the best longer term there is, on either side."""
    likely, columns = sigmoid(screened)[entities.term], {}
    sides = {
        "left": (entities.by_last, entities.last),
        "right": (entities.by_first, entities.first),
    }
    for side, (order, end) in sides.items():
        opens = changes(end[order])
        # Each group is lifted above those after it, so that one running maximum serves all.
        lift = 2.0 * run_numbers(opens)
        best = np.maximum.accumulate((likely[order] - lift)[::-1])[::-1] + lift
        found = np.empty(len(order), np.float32)
        found[order] = shifted(best * ~opens, 1)
        columns[f"longer_{side}"] = found[rows]
    return columns


def _in_sentence(listed: Entities) -> Columns:
    words, first, last = listed.words, listed.first, listed.last
    rules, sentence = words.rules, words.sentence[last]
    starts, lengths = runs_of(words.opens_sentence)
    opening = runs_of(words.opens_passage)[0][run_numbers(words.opens_passage)[last]]

    def enclosed(opener: str, closer: str) -> Flags:
        return count_between(words.among({opener}), opening, last) > count_between(
            words.among({closer}), opening, last
        )

    comma = words.among({",", ";"})
    pronoun = words.among(rules.male_pronouns | rules.female_pronouns)
    explained = shifted(comma, 1) & shifted(words.tagged(Tag.DETERMINER, Tag.PRONOUN), 2)
    return {
        "into_sentence": (first - starts[sentence]).clip(0),
        "sentence_length": lengths[sentence],
        "commas": count_between(comma, starts[sentence], (starts + lengths)[sentence]),
        "names": count_between(words.proper & ~shifted(words.proper, 1), last - 8, last + 9),
        "pronouns": count_between(pronoun, last + 1, last + 40),
        "explained": explained[last],
        "in_quotation": enclosed("“", "”"),
        "in_brackets": enclosed("(", ")"),
    }


def _in_neighbourhood(listed: Entities, cues: Columns) -> Columns:
    words, line = listed.words, mention_line(listed)
    start, end = line.searchsorted([line - _NEAR, line + _NEAR])
    chapter = np.array(words.manuscript.chapters())[words.section[listed.last]]
    word = words.vocabulary[1] * (len(words) + 2 * _NEAR) + np.arange(len(words))
    uses, own = np.sort(word), word[listed.last]
    columns = {
        "nth_in_chapter": in_runs(changes(listed.term, chapter))[0],
        "same_word": uses.searchsorted(own + _NEAR) - uses.searchsorted(own - _NEAR),
        "since_full": distance(line, line[~listed.is_short], -1) * listed.is_short,
        "until_full": distance(line, line[~listed.is_short], 0),
    }
    for cue in ("structure.title", "markup.inside", "syntax.before_verb"):
        before = np.append(0, cues[cue].cumsum())
        columns[f"near_{cue}"] = before[end] - before[start]
    return columns


def _kind_of_passage(listed: Entities) -> Columns:
    """Lists, tables and citations have many names and numbers, and few verbs."""
    words, last = listed.words, listed.last
    flags = {
        "names": words.proper,
        "numbers": words.tagged(Tag.NUMBER),
        "verbs": words.tagged(Tag.VERB, Tag.AUXILIARY),
        "pronouns": words.tagged(Tag.PRONOUN),
        "italics": words.having(Role.EMPHASIS),
    }
    return {
        f"{unit}_{name}": (np.bincount(part, flag) / np.bincount(part).clip(1))[part[last]]
        for unit, part in (("passage", words.passage), ("section", words.section))
        for name, flag in flags.items()
    }


def _density(listed: Entities) -> Columns:
    """How thickly the term stands here, beside its thickest place."""
    line, term = mention_line(listed), listed.term
    chapter = np.array(listed.words.manuscript.chapters())[listed.words.section[listed.last]]
    columns = {"chapter_share": in_runs(changes(term, chapter))[1] / listed.counts[term]}
    for reach in (100, 300, 1500):
        count = line.searchsorted(line + reach) - line.searchsorted(line - reach)
        columns[f"density_{reach}"] = count / listed.most(count)[term]
    return columns


def _oddness(listed: Entities) -> Columns:
    """Signs of another sense: the mention is set or tagged unlike the term's others."""
    words, first, last = listed.words, listed.first, listed.last
    capital = words.capital & words.telling_case
    habits = {
        "work": in_work_title(words)[last],
        "capital": capital[last],
        "place": words.tagged(Tag.PLACE)[last],
        "modifier": shifted(words.tagged(Tag.NOUN, Tag.PLURAL), 1)[last],
    }
    return {
        **{
            f"odd_{name}": habit * (1 - listed.total(habit) / listed.counts)[listed.term]
            for name, habit in habits.items()
        },
        "in_longer_title": within_longer_title(words, first, last),
        "certainty": listed.names.certainty[last],
        "after_capital": shifted(capital, -1)[first],
        "before_capital": shifted(capital, 1)[last],
    }
