"""Work out who and what each name in a book stands for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bbi_filter.analysis.arrays import Flags, Floats, Ints, Keys, shifted, spread
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.analysis.lexicon import shipped_lexicon
from bbi_filter.analysis.words import Words
from bbi_filter.entities.bearers import Bearer, Form, by_title, find_forms, join_forms, short_names
from bbi_filter.entities.bibliography import Bibliography
from bbi_filter.entities.cast import CastMember, seat
from bbi_filter.entities.filing import Filed, file_names
from bbi_filter.entities.linking import Links, link, pair_up
from bbi_filter.entities.name_model import NameModel, shipped_name_model
from bbi_filter.entities.runs import NameRuns
from bbi_filter.entities.spotting import find_runs
from bbi_filter.entities.works import within_longer_title
from bbi_filter.model.names import SUFFIXES, Name

# A wrong locator costs more than a missing one.
_SURE, _SURE_OF_FORENAME = 0.55, 0.65
# Below this, a form means none of the bearers, but someone or something of its own.
_UNLIKELY = 0.5
_OFTEN_A_PLACE, _SELDOM_LINKED = 0.4, 0.15
NOBODY, DOUBTFUL = -1, -2


@dataclass(frozen=True)
class Names:
    """Columns beside `Words`. What is said of a mention stands at its last word."""

    words: Words
    parts: list[Name | None]
    """For each bearer, its name in parts; None for one that is printed as it stands."""
    bearers: list[Bearer]
    keys: Keys
    """For each bearer, the `phrase_key` of the words that it files under."""
    bearer: Ints
    """Whom the mention means; else `NOBODY` in particular, or `DOUBTFUL`."""
    length: Ints
    """How many words it has, without a title and forenames."""
    full: Flags
    """Whether it gives more than a short form."""
    certainty: Floats
    """The probability that it is a person's name, or else that it means its bearer."""
    prefix: Flags
    """Whether the word is part of a name that does not file: a title, a forename, a suffix."""
    continues: Flags
    """Whether the word belongs to the same name as the one before it."""

    @cached_property
    def is_person(self) -> Flags:
        """For each word, whether a person's name ends there."""
        ends: Flags = np.array([*(each.is_person for each in self.bearers), False, False])[
            self.bearer
        ]
        return ends


@dataclass(frozen=True)
class Resolution:
    """Columns with a row for each run."""

    bearers: list[Bearer]
    bearer: Ints
    certainty: Floats


def find_names(
    words: Words, cast: Sequence[CastMember] = (), model: NameModel | None = None
) -> Names:
    model = model or shipped_name_model()
    aliases = (alias for member in cast for alias in member.aliases)
    runs = find_runs(words, model.known, shipped_lexicon(words.rules), aliases)
    filed = file_names(runs, model.filing)
    forms = find_forms(runs, filed)
    return _as_columns(runs, forms, _resolve(runs, filed, *seat(cast, runs, forms), model))


def _resolve(
    runs: NameRuns, filed: Filed, cast: list[Bearer], forms: list[Form], model: NameModel
) -> Resolution:
    """Titled surnames are settled first, since a bare surname may mean one of those people."""
    bearers, short = join_forms(runs, forms, cast)
    bearer, certainty = np.full(len(runs.first), NOBODY), filed.probability[runs.wording]
    for titled in (True, False):
        chosen = [form for form in short if form.is_person == titled]
        pairs = pair_up(runs, chosen, bearers)
        links = link(pairs, model.linking) if pairs else None
        if links:
            bearer[links.run] = _verdicts(runs, links, bearers)
            certainty[links.run] = links.probability
        if titled:
            bearers = bearers + by_title(_unlinked(chosen, bearer), runs.words.rules)
    bearer[_families(runs, bearers, short)] = DOUBTFUL
    bearers = _with_bibliography(runs, bearers, short)
    for number, each in enumerate(bearers):
        if each.passages is not None:
            elsewhere = ~np.isin(runs.words.passage[runs.first], list(each.passages))
            bearer[elsewhere & (bearer == number)] = DOUBTFUL
        for form in each.forms:
            bearer[form.runs] = number
    person = np.array([*(each.is_person for each in bearers), False, False])[bearer]
    bearer[person & within_longer_title(runs.words, runs.first, runs.last)] = DOUBTFUL
    return Resolution(bearers, bearer, certainty)


def _verdicts(runs: NameRuns, links: Links, bearers: list[Bearer]) -> Ints:
    """A mention is linked where that is sure. It is left out unless it clearly means no bearer."""
    wording = runs.wording[links.run]
    here = {name: cue[links.run] for name, cue in runs.context.items()}

    def usually(values: np.ndarray) -> Floats:
        """For each mention, the mean over all that have its wording."""
        return np.bincount(wording, values)[wording] / np.bincount(wording)[wording]

    # Where one person has the name, how the book mostly uses it counts for every mention.
    anyone, likely = usually(links.anyone), links.probability
    likely = np.where(likely == links.anyone, np.maximum(likely, (likely + anyone) / 2), likely)
    sure = likely >= np.where(links.by_surname, _SURE, _SURE_OF_FORENAME)
    # "Fourier series" are not about Fourier, *Hamlet* is not the prince, and nobody is in Ghent.
    located = here["after_place_word"] | runs.says_where[links.run]
    located &= ~here["before_possessive"]
    habitual = usually(located) > _OFTEN_A_PLACE / 2
    located &= habitual | runs.says_where[links.run] | (links.anyone < _UNLIKELY)
    person = np.array([bearer.is_person for bearer in bearers])[links.bearer]
    sure &= ~(here["before_noun"] | here["in_work"] | (located & person))
    titled = np.array([bool(each.title) for each in runs.wordings])[wording]
    needs_title = np.array([bearer.needs_title(runs.words.rules) for bearer in bearers])
    sure &= titled | ~needs_title[links.bearer]
    placed = usually(located) + usually(here["place"]) > _OFTEN_A_PLACE
    unrelated = placed | ((anyone < _UNLIKELY) & (links.anyone < _SURE))
    own = (located | (unrelated & (usually(sure) < _SELDOM_LINKED))) & ~here["before_noun"]
    return np.where(sure, links.bearer, np.where(own, NOBODY, DOUBTFUL))


def _unlinked(forms: list[Form], bearer: Ints) -> Iterator[Form]:
    for form in forms:
        own = [run for run in form.runs if bearer[run] == NOBODY]
        if form.name.given:
            bearer[own] = DOUBTFUL
        elif own:
            yield replace(form, runs=own)


def _with_bibliography(runs: NameRuns, bearers: list[Bearer], short: list[Form]) -> list[Bearer]:
    """The same bearers in the same order, and then those whom only the bibliography shows."""
    bibliography, families = Bibliography(runs), defaultdict(list)
    for each in bearers:
        for name, _ in short_names(each):
            families[name].append(each)
    named = [bibliography.completed(b, families.get(b.forms[0].name.family, [])) for b in bearers]
    unknown = (form for form in short if not form.is_person and form.name.family not in families)
    return named + list(filter(None, map(bibliography.bearer_of, unknown)))


def _families(runs: NameRuns, bearers: list[Bearer], short: list[Form]) -> list[int]:
    """The runs such as "the Tarns", which mean no one of them."""
    surnames = {each.forms[0].name.family for each in bearers if each.is_person}
    return [
        run
        for form in short
        if (family := form.name.family) not in surnames and family[:-1] in surnames
        if family.endswith("s") and runs.context["after_article"][form.runs].mean() > 0.5
        if runs.known.uses_of([family])[0].sum() < 2
        for run in form.runs
    ]


def _as_columns(runs: NameRuns, forms: list[Form], found: Resolution) -> Names:
    words, count = runs.words, len(runs.words)
    head, end = cuts = np.zeros((2, len(runs.first)), np.int64)
    rows = [(run, form.head, form.end) for form in forms for run in form.runs]
    run, *values = np.array(rows, np.int64).reshape(-1, 3).T
    cuts[:, run] = values
    full = np.zeros(len(runs.first), bool)
    full[[run for each in found.bearers for form in each.forms for run in form.runs]] = True
    names = [each.name(words.rules) for each in found.bearers]
    keys = np.array([phrase_key(name.surname, words.rules) for name in names], np.uint64)
    parts = [
        n if b.is_person or n.title else None for n, b in zip(names, found.bearers, strict=True)
    ]
    last = runs.first + end - 1

    def at_ends(values: np.ndarray, elsewhere: int = 0) -> np.ndarray:
        column = np.full(count, elsewhere, values.dtype)
        column[last] = values
        return column

    prefix, inside = np.zeros((2, count), bool)
    prefix[spread(runs.first, head)] = inside[spread(runs.first, runs.last - runs.first)] = True
    prefix[spread(last + 1, runs.last - last)] = True
    prefix |= words.among(SUFFIXES) & words.capital
    return Names(
        words,
        parts,
        found.bearers,
        keys,
        at_ends(found.bearer.astype(np.int32), NOBODY),
        at_ends((end - head).astype(np.int16)),
        at_ends(full),
        at_ends(found.certainty.astype(np.float32)),
        prefix,
        shifted(inside, -1),
    )
