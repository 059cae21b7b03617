"""Whom a short form means at each place: a bare surname, a forename, a title and a surname."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from bbi_filter.analysis.arrays import (
    Columns,
    Flags,
    Floats,
    Ints,
    changes,
    run_numbers,
    runs_of,
    sigmoid,
    spread,
)
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.entities.bearers import Bearer, Form, short_names
from bbi_filter.entities.introductions import (
    FullMentions,
    full_mentions,
    introductions,
    years_apart,
)
from bbi_filter.entities.name_model import Sex
from bbi_filter.entities.runs import NameRuns
from bbi_filter.model.names import folded, is_initials
from bbi_filter.model.pagination import PAGE
from bbi_filter.models.trees import Trees

_FAR = 100_000
_MOST_RIVALS = 4
_PRONOUN_REACH = 25


@dataclass(frozen=True)
class Pairs:
    """Each run of a short form with each bearer whom it may mean, sorted by run."""

    run: Ints
    form: Ints
    bearer: Ints
    features: Columns


@dataclass(frozen=True)
class Links:
    """A row for each run that has a pair."""

    run: Ints
    bearer: Ints
    """The likeliest."""
    by_surname: Flags
    probability: Floats
    anyone: Floats
    """The probability that it means any of the bearers."""


def link(pairs: Pairs, model: Trees) -> Links:
    likely = sigmoid(model.logits(pairs.features))
    group = run_numbers(changes(pairs.run))
    best = np.lexsort((-likely, group))[changes(group)]
    anyone = np.bincount(group, likely).astype(np.float64)
    return Links(
        pairs.run[best],
        pairs.bearer[best],
        pairs.features["by_surname"][best],
        likely[best] / anyone.clip(1),
        anyone.clip(0, 1),
    )


def pair_up(runs: NameRuns, forms: list[Form], bearers: list[Bearer]) -> Pairs | None:
    """Of many namesakes, only those who are named nearest or most often are weighed."""
    if not (rows := _candidates(runs, forms, bearers)):
        return None
    facts = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    form, bearer = facts.pop("form"), facts.pop("bearer")
    counts = np.array([len(each.runs) for each in forms])
    places = np.concatenate([each.runs for each in forms])
    run = places[spread((counts.cumsum() - counts)[form], counts[form])]
    row = np.arange(len(rows)).repeat(counts[form])
    # One of the cast who is confined to some passages is no rival elsewhere.
    for number, each in enumerate(bearers):
        if each.passages is not None:
            inside = np.isin(runs.words.passage[runs.first[run]], list(each.passages))
            run, row = (column[inside | (bearer[row] != number)] for column in (run, row))
    if not len(run):
        return None
    full = full_mentions(bearers)
    since, until = _distances(runs, run, bearer[row], full)
    near = np.minimum(since, 4 * until) <= 2 * PAGE
    habit = np.bincount(row, near, len(rows)) / counts[form]
    early = np.bincount(row, since == _FAR, len(rows)) / counts[form]
    soonest = np.full((2, len(rows)), _FAR)
    for least, distance in zip(soonest, (since, until), strict=True):
        np.minimum.at(least, row, distance)
    pull = np.log1p(np.minimum(since, 4 * until)) - 2 * np.log1p(facts["named"][row])
    order = np.lexsort((pull, run))
    starts, lengths = runs_of(changes(run[order]))
    kept = order[np.arange(len(order)) - starts.repeat(lengths) < _MOST_RIVALS]
    run, row, since, until = run[kept], row[kept], since[kept], until[kept]
    group = run_numbers(changes(run))
    starts, word = np.flatnonzero(changes(run)), runs.last[run]
    named, closest = facts["named"][row], np.minimum(since, until)
    of_bearer = runs.known.fame([each.forms[0].name for each in bearers])
    of_bearer |= introductions(runs, bearers, full)
    features = {
        **{name: column[row] for name, column in facts.items()},
        **{name: column[bearer[row]] for name, column in of_bearer.items()},
        "since": since,
        "until": until,
        "since_rival": since / np.minimum.reduceat(since, starts)[group].clip(1),
        "closest_rival": closest / np.minimum.reduceat(closest, starts)[group].clip(1),
        "rivals": lengths[group],
        "share_of_named": named / np.bincount(group, named)[group],
        "uses": counts[form[row]],
        "uses_per_named": counts[form[row]] / named,
        "habit": habit[row],
        "share_before_named": early[row],
        "uses_before_named": (early * counts[form])[row],
        "soonest_after": soonest[0, row],
        "soonest_before": soonest[1, row],
        "years_apart": years_apart(runs, full, run, bearer[row]),
        "best_habit": np.maximum.reduceat(habit[row], starts)[group] - habit[row],
        "pronoun": _next_pronoun(runs, word) * np.array([b.sex for b in bearers])[bearer[row]],
        **{name: column[run] for name, column in runs.context.items()},
        **{f"habit.{name}": share[runs.wording[run]] for name, share in runs.habits.items()},
        **runs.word_features(word, "word"),
    }
    return Pairs(run, form[row], bearer[row], features)


def _candidates(runs: NameRuns, forms: list[Form], bearers: list[Bearer]) -> list[dict[str, int]]:
    """For each form and each bearer whom it may mean, what is the same at all its runs."""
    rules = runs.words.rules
    called = defaultdict(list)
    for number, bearer in enumerate(bearers):
        for short, by_surname in sorted(short_names(bearer)):
            called[short].append((number, by_surname))
    rows = []
    for number, form in enumerate(forms):
        title = folded(form.name.title)
        for other, by_surname in called.get(form.name.family, []):
            bearer = bearers[other]
            if not _may_mean(form, bearer, by_surname, rules):
                continue
            ranks = {rules.rank_of(own.name.title) for own in bearer.forms} - {""}
            name = bearer.forms[0].name
            rows.append(
                {
                    "form": number,
                    "bearer": other,
                    "by_surname": by_surname,
                    "is_person": bearer.is_person,
                    "forenames": len(name.given),
                    "surnames": name.surname.count(" "),
                    "generic": folded(name.surname).rpartition(" ")[2] in rules.generic_names,
                    "of_a_place": " " in name.title,
                    "named": sum(len(own.runs) for own in bearer.forms) or 1,
                    "sex": bearer.sex,
                    "same_sex": form.sex * bearer.sex,
                    "own_sex": form.sex,
                    "own_forenames": len(form.name.given),
                    "ranks": len(ranks),
                    "same_rank": rules.rank_of(title) in ranks,
                    **{kind: title in titles for kind, titles in rules.title_kinds.items()},
                }
            )
    return rows


def _may_mean(form: Form, bearer: Bearer, by_surname: bool, rules: Rules) -> bool:
    if by_surname:
        # Initials do not show that Mrs. Tarn is J. Tarn, and not his wife.
        initials = all(map(is_initials, bearer.forms[0].name.given))
        if initials and form.sex == Sex.FEMALE and form.name.title and bearer.sex != Sex.FEMALE:
            return False
        # The Duke of York is not Mr. York.
        peers = {" " in each.name.title for each in (form, bearer.forms[0]) if each.name.title}
        return bearer.admits(form) and len(peers) < 2 and _of_one_rank(form, bearer, rules)
    if form.name.title:
        of_forename = folded(form.name.title) in rules.forename_titles
        return (
            of_forename and bearer.is_person and not form.name.given and form.sex * bearer.sex >= 0
        )
    return not form.name.given


def _of_one_rank(form: Form, bearer: Bearer, rules: Rules) -> bool:
    """General Bruce may once have been Captain Geoffrey Bruce, but is as likely his uncle."""
    if not bearer.is_person:
        return not form.is_person
    rank, own = rules.rank_of(form.name.title), folded(form.name.title)[:3]
    alike = [f.name.title for f in bearer.forms if rules.rank_of(f.name.title) == rank]
    return rank != "officer" or not alike or any(own in folded(title) for title in alike)


def _distances(runs: NameRuns, run: Ints, bearer: Ints, full: FullMentions) -> tuple[Ints, Ints]:
    """In words, back and ahead to where the bearer is named in full."""
    position = runs.words.position[runs.first]
    stride = position.max() + 2 * _FAR
    who, where = full
    line = np.sort(np.concatenate([[-stride], who * stride + position[where], [stride << 20]]))
    here = bearer * stride + position[run]
    after = line.searchsorted(here)
    return np.minimum(here - line[after - 1], _FAR), np.minimum(line[after] - here, _FAR)


def _next_pronoun(runs: NameRuns, word: Ints) -> Ints:
    """The sex of the first "he" or "she" soon after each of these words, or 0."""
    words = runs.words
    male: Flags = words.among(words.rules.male_pronouns)
    at = np.flatnonzero(male | words.among(words.rules.female_pronouns))
    following = np.append(at, len(words) + _FAR)[at.searchsorted(word)]
    soon = following - word <= _PRONOUN_REACH
    sex: Ints = np.where(male[following.clip(max=len(words) - 1)], 1, -1) * soon
    return sex
