"""Train the models of names on what real indexes say: who is a person, and whom a page means."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from nicknames import NickNamer

from bbi_filter.analysis.arrays import Columns, Ints, Keys, as_rows, shifted
from bbi_filter.analysis.languages.english import ENGLISH
from bbi_filter.analysis.languages.german import GERMAN
from bbi_filter.analysis.languages.rules import word_set
from bbi_filter.analysis.lexicon import PEOPLE, Lexicon, shipped_lexicon
from bbi_filter.entities.bearers import Bearer, Form, by_title, find_forms, join_forms
from bbi_filter.entities.filing import Parse, as_name, file_names, parse_features, possible_parses
from bbi_filter.entities.linking import pair_up
from bbi_filter.entities.name_model import (
    USES,
    NameKnowledge,
    NameModel,
    Sex,
    name_keys,
    with_initial,
)
from bbi_filter.entities.runs import NameRuns, RunText
from bbi_filter.entities.spotting import find_runs
from bbi_filter.model.names import PARTICLES, Name, folded, is_initials, same_forename
from bbi_filter.models.trees import Trees
from bbi_filter.progress import progress
from training.boosting import train_trees
from training.mlp import Examples
from training.real_index import IndexedText, RealEntry, RealIndex
from training.usage import AuthorCounts
from training.verdicts import DATA, read_verdicts
from training.wordnet import WordNet

FILING_ROUNDS, LINKING_ROUNDS = 100, 100
_FEWEST_AUTHORS = 3
# An index leaves out many people, so a name that it lacks is only weak evidence of no person.
_WEIGHT_OF_UNINDEXED = 0.08
# The verdicts are a sample of the hard cases, and stand for the rest of them.
_WEIGHT_OF_VERDICT = 4
# Likewise a page that it does not give for a person. A forename needs the stronger brake.
_WEIGHT_OF_UNMARKED = {True: 0.08, False: 0.4}
# A wrong locator costs more than a missing one.
_WEIGHT_OF_READ = {"same": 3, "other": 15}
_MOST_EXAMPLES_OF_A_FORM = 15
# Other languages have no dictionary and no vectors, so some books are seen without them.
_ONE_PLAIN_BOOK_IN = 6
_USUAL_SHARE_OF_BARE = 0.15
_PRONOUN_REACH = 12


class NameTrainer:
    def __init__(self, books: Sequence[IndexedText], wordnet: WordNet) -> None:
        self._books = books
        self._uses = name_uses(books)
        self._forenames = _with_sex(_forenames(books, wordnet), books)

    def known(self, without: str = "") -> NameKnowledge:
        return NameKnowledge(self._forenames, self._uses.table(without))

    def train(self) -> NameModel:
        runs = [self._runs(number) for number in progress(range(len(self._books)), "Names")]
        pairs, filed = list(zip(runs, self._books, strict=True)), read_verdicts("names")
        examples = [_filing_examples(own, book, filed[book.source.name]) for own, book in pairs]
        filing = _trees(examples, FILING_ROUNDS)
        read = read_verdicts("mentions")
        examples = [
            each
            for own, book in pairs
            for each in _linking_examples(own, book.index, read[book.source.name], filing)
        ]
        return NameModel(self.known(), filing, _trees(examples, LINKING_ROUNDS))

    def _runs(self, number: int) -> NameRuns:
        book = self._books[number]
        lexicon = shipped_lexicon(book.words.rules)
        if number % _ONE_PLAIN_BOOK_IN == _ONE_PLAIN_BOOK_IN - 1:
            lexicon = Lexicon(lexicon.frequency)
        return find_runs(book.words, self.known(book.source.family), lexicon)


Labelled = tuple[Columns, np.ndarray, np.ndarray]
"""Features, labels and weights."""


def _trees(books: list[Labelled | None], rounds: int) -> Trees:
    found = [book for book in books if book]
    examples = [
        Examples(as_rows(columns, kept), labels[kept], np.zeros(len(kept)), weights[kept])
        for columns, labels, weights in found
        for kept in [np.flatnonzero(weights)]
    ]
    return train_trees(
        list(found[0][0]), examples, rounds, learning_rate=14 / rounds, feature_fraction=0.4,
        min_data_in_leaf=40, lambda_l2=10,
    )  # fmt: skip


def name_uses(books: Sequence[IndexedText]) -> AuthorCounts:
    found = ((book.source.family, _uses(book.index)) for book in books)
    return AuthorCounts(found, lambda counts: np.asarray(counts.any(axis=1)))


def _uses(index: RealIndex) -> list[Keys]:
    found: dict[str, list[str]] = {use: [] for use in USES}
    for entry in index.entries:
        if entry.person:
            found["surname"].append(entry.person.surname)
            found["person"] += filter(None, [with_initial(entry.person)])
            found["forename"] += [name for name in entry.person.given if len(folded(name)) > 1]
        elif entry.direct[:1].isupper():
            words = entry.direct.split()
            found["heading"].append(entry.direct)
            found["opening"] += words[:1] * (len(words) > 1)
            found["closing"] += words[-1:] * (len(words) > 1)
    return [name_keys(found[use]) for use in USES]


def _forenames(books: Sequence[IndexedText], wordnet: WordNet) -> set[str]:
    """Words that come first in people's names, and not mostly last."""
    first: dict[str, set[str]] = defaultdict(set)
    last: dict[str, set[str]] = defaultdict(set)
    for book in books:
        for person in filter(None, (entry.person for entry in book.index.entries)):
            last[person.family].add(book.source.family)
            for name in person.given[:1]:
                first[folded(name)].add(book.source.family)
    names = {n for n, by in first.items() if len(by) >= max(_FEWEST_AUTHORS, len(last[n]) / 2)}
    famous = [
        (*synset.lemmas[1].split(), synset.lemmas[0])
        for synset in wordnet.synsets().values()
        if synset.file == PEOPLE and synset.is_name and len(synset.lemmas) > 1
    ]
    opening = Counter(folded(name[0]) for name in famous if name[-1] == name[-2] != name[0])
    names |= {name for name, count in opening.items() if count > max(len(last[name]), 1)}
    common = wordnet.words("noun") | wordnet.words("adj") | wordnet.words("verb")
    names -= {n for n in names & common if len(first[n]) < 2 * _FEWEST_AUTHORS and not opening[n]}
    # Old indexes name few people of today, and use few familiar forms.
    names |= word_set((DATA / "forenames.txt").read_text("utf-8"))
    names |= {n for n in NickNamer().nickname_lookup if n not in common and not last[n]}
    names -= ENGLISH.titles | GERMAN.titles | PARTICLES | ENGLISH.generic_names | ENGLISH.articles
    return {name for name in names if name.isalpha() and len(name) > 2}


def _with_sex(forenames: set[str], books: Sequence[IndexedText]) -> dict[str, Sex]:
    """By the titles that stand before a forename, and the pronouns that soon follow it."""
    votes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for words in (book.words for book in books):
        rules, at = words.rules, np.flatnonzero(words.among(forenames) & words.capital)
        wife = dict(rules.ranks).get("mrs", frozenset()) | {"lady"}
        he, she = words.among(rules.male_pronouns), words.among(rules.female_pronouns)
        pronouns = np.append(np.flatnonzero(he | she), len(words) - 1)
        following = pronouns[pronouns.searchsorted(at)]
        soon = (following - at <= _PRONOUN_REACH) & ~shifted(words.among(wife), -1)[at]
        spellings = list(words.lowers)
        for male, pronoun in ((True, he), (False, she)):
            titles = rules.male_titles if male else rules.female_titles - wife
            titled = shifted(words.among(titles), -1)[at]
            for chosen in (at[soon & pronoun[following]], at[titled], at[titled]):
                votes[male].update(spellings[word] for word in words.lower[chosen].tolist())

    def sex(name: str) -> Sex:
        # Books speak far more of men, so "he" follows a woman's name oftener than the reverse.
        male, female = votes[True][name], votes[False][name]
        if female > male + 1:
            return Sex.FEMALE
        return Sex.MALE if male > 4 * female + 3 else Sex.UNKNOWN

    return {name: sex(name) for name in sorted(forenames)}


def _filing_examples(runs: NameRuns, book: IndexedText, filed: dict[str, str]) -> Labelled | None:
    """The real index says how its own names file, and `filed` says so of some others."""
    if not (parses := possible_parses(runs)):
        return None
    labels, weights = np.zeros((2, len(parses)))
    by_wording, index = defaultdict(list), book.index
    for row, parse in enumerate(parses):
        by_wording[parse.wording].append(row)
    for number, rows in by_wording.items():
        wording = runs.wordings[number]
        right = [row for row in rows if _is_indexed_so(runs, parses[row], index)]
        if (verdict := filed.get(" ".join(wording.words))) is not None:
            name = Name.parse(verdict, ENGLISH.titles)
            right = [row for row in rows if name and _is_filed_so(wording, parses[row], name)]
            labels[right[:1]], weights[rows] = 1, _WEIGHT_OF_VERDICT * bool(right or not name)
        elif index.things_named(" ".join(wording.words[: wording.end])):
            weights[rows] = not right
        elif right:
            labels[right[0]], weights[rows] = 1, 1
        elif not _is_hinted(runs, wording):
            weights[rows] = _WEIGHT_OF_UNINDEXED * index.share_of_people
    return parse_features(runs, parses), labels, weights


def _is_filed_so(wording: RunText, parse: Parse, filed: Name) -> bool:
    name = as_name(wording, parse)
    same = list(map(folded, name.given[:1])) == list(map(folded, filed.given[:1]))
    return same and folded(name.surname) == folded(filed.surname)


def _is_hinted(runs: NameRuns, wording: RunText) -> bool:
    before = wording.words[: wording.end - 1]
    return bool(wording.title) or any(is_initials(w) or runs.known.is_forename(w) for w in before)


def _is_indexed_so(runs: NameRuns, parse: Parse, index: RealIndex) -> bool:
    wording = runs.wordings[parse.wording]
    name = as_name(wording, parse)._replace(suffix="")
    skipped = wording.words[wording.body : parse.given]
    for real in index.people_named(name):
        if folded(real.surname) != folded(name.surname):
            continue
        if not name.given:
            return not skipped
        # Where the index gives no forename, it does not show where the forenames start.
        first = any(same_forename(name.given[0], other) for other in real.given)
        known = is_initials(name.given[0]) or runs.known.is_forename(name.given[0])
        if first or (known and not real.given and not skipped):
            return True
    return False


def _linking_examples(
    runs: NameRuns, index: RealIndex, read: dict[str, str], filing: Trees
) -> list[Labelled | None]:
    bearers, short = join_forms(runs, find_forms(runs, file_names(runs, filing)))
    titled = [form for form in short if form.is_person]
    surnames = {bearer.forms[0].name.family for bearer in bearers if bearer.is_person}
    lone = [form for form in titled if form.name.family not in surnames]
    bare = [form for form in short if not form.is_person]
    return [
        _label_pairs(runs, index, read, titled, bearers),
        _label_pairs(runs, index, read, bare, bearers + by_title(lone, runs.words.rules)),
    ]


def _label_pairs(
    runs: NameRuns, index: RealIndex, read: dict[str, str], forms: list[Form], bearers: list[Bearer]
) -> Labelled | None:
    """A pair is right where the index gives the page for that bearer and for no namesake.

    The verdicts in `read` overrule the index.
    """
    if not (pairs := pair_up(runs, forms, bearers)):
        return None
    position = runs.words.position[runs.last[pairs.run]]
    labels, weights = np.zeros((2, len(position)))
    terse, groups = _is_terse(index, bearers), defaultdict(list)
    for row, key in enumerate(zip(pairs.form.tolist(), pairs.bearer.tolist(), strict=True)):
        groups[key].append(row)
    for (form, bearer), listed in groups.items():
        rows, by_surname = np.array(listed), bool(pairs.features["by_surname"][listed[0]])
        own = _entries_of(bearers[bearer], index, runs)
        others = [entry for entry in index.called(forms[form].name.family) if entry not in own]
        # An index may give "Pasteur" for Louis Pasteur.
        if by_surname and terse and not own and pairs.features["word.place"][rows[0]] < 0.2:
            others = [entry for entry in others if entry.person and entry.person.given]
        here, elsewhere = (_marked(entries, position[rows]) for entries in (own, others))
        unmarked = _WEIGHT_OF_UNMARKED[by_surname] * bool(own or not by_surname)
        labels[rows] = here
        weights[rows] = np.where(here != elsewhere, 1, unmarked * ~here)
        weights[rows] *= min(1, (_MOST_EXAMPLES_OF_A_FORM / len(rows)) ** 0.7)
    for line, verdict in read.items():
        heading, _, place = line.rpartition(" @")
        name = Name.parse(heading, ENGLISH.titles) or Name(heading)
        for row in np.flatnonzero(position == int(place)).tolist():
            if bearers[pairs.bearer[row]].forms[0].name.may_be(name):
                labels[row], weights[row] = verdict == "same", _WEIGHT_OF_READ[verdict]
    return pairs.features, labels, weights


def _entries_of(bearer: Bearer, index: RealIndex, runs: NameRuns) -> list[RealEntry]:
    name: Name = bearer.name(runs.words.rules)
    if name.title and not bearer.is_person:
        return index.things_named(name.direct) or index.things_named(name.surname)
    if not (name.given or name.title):
        return index.headed(name.surname)
    return [entry for entry in index.entries_for(name, bearer.sex) if entry.person]


def _is_terse(index: RealIndex, bearers: list[Bearer]) -> bool:
    """Whether the index often gives a bare surname though the book has the forename."""
    names = (bearer.forms[0].name for bearer in bearers)
    found = [entries for name in names if name.given and (entries := index.headed(name.surname))]
    bare = sum(not any(entry.person for entry in entries) for entries in found)
    return bare > _USUAL_SHARE_OF_BARE * len(found)


def _marked(entries: list[RealEntry], position: Ints) -> np.ndarray:
    marked = np.zeros(len(position), bool)
    for entry in entries:
        marked |= entry.points_to(position)
    return marked
