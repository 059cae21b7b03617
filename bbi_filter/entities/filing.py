"""Which runs of capitalised words are people's names, and which of their words is the surname."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bbi_filter.analysis.arrays import Columns, Flags, Floats, changes, sigmoid
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.analysis.lexicon import PEOPLE
from bbi_filter.entities.name_model import USES
from bbi_filter.entities.runs import NameRuns, RunText
from bbi_filter.model.names import (
    ATTACHED_PARTICLE,
    PARTICLES,
    Name,
    folded,
    is_initials,
)
from bbi_filter.models.trees import Trees

_LONGEST_NAME, _LONGEST_SURNAME, _MOST_SKIPPED = 6, 3, 2
# Not so "Tarn/Flickr", or a name that has run into the number of a note.
_SPELLED = re.compile(r"[^\d/]+")
_LIKELY_PERSON, _POSSIBLE_PERSON = 0.5, 0.05


class Parse(NamedTuple):
    """One way to read a wording as a name."""

    wording: int
    given: int
    surname: int
    """Where the forenames start, and where the surname does."""


class Filed(NamedTuple):
    parses: dict[int, Parse]
    """By wording, for those that are people's names."""
    surname_first: set[int]
    """The wordings of people whose names stand in the order of filing."""
    probability: Floats
    """For each wording, that it is one."""


def file_names(runs: NameRuns, model: Trees) -> Filed:
    probability = np.zeros(len(runs.wordings))
    if not (parses := possible_parses(runs)):
        return Filed({}, set(), probability)
    likely = sigmoid(model.logits(parse_features(runs, parses)))
    wording = np.array([parse.wording for parse in parses])
    np.add.at(probability, wording, likely)
    order = np.lexsort((-likely, wording))
    best = [parses[row] for row in order[changes(wording[order])].tolist()]
    surname_first = {parse.wording for parse in best if _is_surname_first(runs, parse)}
    chosen = {
        parse.wording: _with_both_surnames(runs, parse)
        for parse, inverted in zip(best, _are_usually_inverted(runs, best).tolist(), strict=True)
        if parse.wording not in surname_first
        and _is_person(runs, parse, probability[parse.wording], inverted)
    }
    return Filed(_with_compound_surnames(runs, chosen), surname_first, probability.clip(max=1))


def _with_both_surnames(runs: NameRuns, parse: Parse) -> Parse:
    """José Ortega y Gasset files under Ortega."""
    joined = parse.surname > 1 and runs.wordings[parse.wording].words[parse.surname - 1] == "y"
    start = parse.surname - 2 * joined
    return Parse(parse.wording, min(parse.given, start), start)


def _is_person(runs: NameRuns, parse: Parse, probability: float, inverted: bool) -> bool:
    """The model is unsure of foreign names, but a surname that acts by itself settles them."""
    words, _, end, _, _ = runs.wordings[parse.wording]
    if probability < _LIKELY_PERSON:
        possible = probability >= _POSSIBLE_PERSON and _may_be_forename(runs, words[parse.given])
        return possible and runs.acts_alone(" ".join(words[parse.surname : end]))
    return inverted


def _may_be_forename(runs: NameRuns, word: str) -> bool:
    """Not so the first words of "the Russian Bakunin" and "at Falmouth Walsingham waited"."""
    if runs.known.is_forename(word):
        return not runs.is_common(word)
    key = np.array([phrase_key(word, runs.words.rules)], np.uint64)
    noun_class, _, _, is_name = runs.lexicon.dictionary.get(key)[0]
    other_word = noun_class and not (is_name and noun_class == PEOPLE)
    return not (other_word or runs.is_ordinary(word) or runs.count_of((word,)) or word[-1] == "-")


def _are_usually_inverted(runs: NameRuns, parses: list[Parse]) -> Flags:
    """Many real indexes have Michael Angelo so, and outvote the few that invert him."""
    names = [(runs.wordings[parse.wording].words, parse.surname) for parse in parses]
    whole = runs.known.uses_of(" ".join(words) for words, _ in names)
    surname = runs.known.uses_of(" ".join(words[start:]) for words, start in names)
    return whole[:, USES.index("heading")] <= (surname[:, USES.index("surname")] / 2).clip(min=2)


def _is_surname_first(runs: NameRuns, parse: Parse) -> bool:
    """As in a book that goes on to call Zhou Xiaolong "Zhou", and never "Xiaolong"."""
    words = runs.wordings[parse.wording].words
    if len(words) != 2 or parse.given == parse.surname or not runs.acts_alone(words[0]):
        return False
    western = is_initials(words[0]) or runs.known.is_forename(words[0])
    return not (western or runs.count_of(words[1:]) or runs.is_ordinary(words[1]))


def possible_parses(runs: NameRuns) -> list[Parse]:
    return [
        Parse(number, *cuts)
        for number, wording in enumerate(runs.wordings)
        if len(wording.words) > 1
        for cuts in _cuts(wording, runs.words.rules)
    ]


def _cuts(wording: RunText, rules: Rules) -> Iterator[tuple[int, int]]:
    words, body, end, title, _ = wording
    if not _SPELLED.fullmatch(words[end - 1]):
        return
    if "," in words or end - body > _LONGEST_NAME or len(words[end - 1].rstrip(".")) < 2:
        return
    if (rules.name_links | rules.epithet_links).intersection(words[body:end]):
        yield from [(body, body)] * bool(title)
        return
    for surname in range(max(body, end - _LONGEST_SURNAME), end):
        if any(map(is_initials, words[surname:end])) or words[surname].islower():
            continue
        # John St. Leger is no Mr. Leger.
        if surname > body and rules.rank_of(words[surname - 1]) == "saint":
            continue
        if title and surname == body:
            yield body, body
        for given in range(body, min(body + _MOST_SKIPPED + 1, surname)):
            # Only a word that describes can be left out, as "Poet" is from "Poet John Keats".
            if given > body and is_initials(words[given - 1]):
                break
            if title or folded(words[given]) not in PARTICLES:
                yield given, surname


def as_name(wording: RunText, parse: Parse, suffix: str = "") -> Name:
    words = wording.words
    surname = " ".join(words[parse.surname : wording.end])
    forenames = " ".join(words[parse.given : parse.surname]).replace(".", ". ").replace(" -", "-")
    if particle := ATTACHED_PARTICLE.match(surname):
        forenames, surname = f"{forenames} {particle[0]}", surname[particle.end() :]
    numeral = "".join(words[wording.end :]).rstrip(".")
    return Name(surname, " ".join(forenames.split()), wording.title, numeral or suffix)


def _with_compound_surnames(runs: NameRuns, parses: dict[int, Parse]) -> dict[int, Parse]:
    """A book that calls Ralph Vaughan Williams "Vaughan Williams" has shown his surname.

    That is too rare in real indexes for the model to learn it well.
    """
    shown = {}
    for number, parse in parses.items():
        words, _, end, _, _ = runs.wordings[number]
        for start in range(parse.given + 1, parse.surname):
            word, alone = words[start], runs.count_of(words[start:end])
            given = is_initials(word) or word.islower() or _mostly_forename(runs, word)
            if alone > max(runs.count_of(words[parse.surname : end]), 1) and not given:
                shown[number] = parse._replace(surname=start)
                break
    surnames = {runs.wordings[n].words[parse.surname :] for n, parse in shown.items()}
    kept = {n: parse for n, parse in parses.items() if runs.wordings[n].words not in surnames}
    return kept | shown


def _mostly_forename(runs: NameRuns, word: str) -> bool:
    as_forename, as_surname, *_ = runs.known.uses_of([word])[0]
    return runs.known.is_forename(word) and bool(as_forename >= as_surname)


def parse_features(runs: NameRuns, parses: list[Parse]) -> Columns:
    words, rules = runs.words, runs.words.rules
    number, given, surname = np.array(parses).T
    wordings = [runs.wordings[parse.wording] for parse in parses]
    body, end, length = np.array([(w.body, w.end, len(w.words)) for w in wordings]).T
    start, titled = runs.example[number], body > 0
    pairs = list(zip(wordings, parses, strict=True))
    surnames = [w.words[parse.surname : w.end] for w, parse in pairs]
    whole = runs.known.uses_of(" ".join(w.words[: w.end]) for w in wordings)
    noun = runs.lexicon.dictionary.get(words.keys(start, start + end - 1))
    title = start + np.maximum(body - 1 - [" " in w.title for w in wordings], 0)
    as_surname = runs.known.uses_of(map(" ".join, surnames))[:, USES.index("surname")]
    initials = np.cumsum(words.where(is_initials, words.capital & ~words.alphabetic))
    return {
        "skipped": given - body,
        "forenames": surname - given,
        "surnames": end - surname,
        "numeral": length > end,
        "initials": initials[start + surname] - initials[start + given],
        "lower_case_link": ~words.capital[start + np.maximum(surname - 1, 0)],
        "lower_case_inside": np.array([any(map(str.islower, each)) for each in surnames]),
        "count": runs.counts[number],
        "surname_alone": np.array([runs.count_of(each) for each in surnames]),
        "name_alone": np.array([runs.count_of(w.words[p.given :]) for w, p in pairs]),
        "known_surname": as_surname,
        **runs.known.fame([as_name(*pair) for pair in pairs]),
        "surname_acts": np.array([runs.acts_alone(" ".join(each)) for each in surnames]),
        "given_acts": np.array([runs.acts_alone(w.words[parse.given]) for w, parse in pairs]),
        "titled": titled,
        "before_title": title - start,
        "title_with_link": np.array([" " in w.title for w in wordings]),
        **{
            f"title.{name}": titled & words.among(titles)[title]
            for name, titles in rules.title_kinds.items()
        },
        "whole.as_heading": whole[:, USES.index("heading")],
        "whole.noun_class": noun[:, 0],
        "whole.known_name": noun[:, 3],
        "capital_nouns": np.full(len(parses), rules.capital_nouns),
        **{f"habit.{name}": share[number] for name, share in runs.habits.items()},
        **runs.word_features(start + given, "given"),
        **runs.word_features(start + surname, "surname"),
        **runs.word_features(start + end - 1, "last"),
        **{
            f"{side}.{name}": column
            for side, at in (("skipped", given - 1), ("middle", surname - 1))
            for name, column in _outline(runs, start + np.maximum(at, 0)).items()
        },
    }


def _outline(runs: NameRuns, at: np.ndarray) -> Columns:
    features = runs.word_features(at, "")
    names = (
        "forename",
        "particle",
        "initials",
        "lower_case",
        "as_forename",
        "as_surname",
        "person",
    )
    return {name: features[f".{name}"] for name in (*names, "frequency", "adjective", "numeral")}
