"""How the book brings a person in. One named in passing, as a son or a source, is seldom the one
whom the bare surname means."""

import numpy as np

from bbi_filter.analysis.arrays import Columns, Floats, Ints, count_between, shifted
from bbi_filter.analysis.keys import phrase_key
from bbi_filter.entities.bearers import Bearer
from bbi_filter.entities.runs import NameRuns
from bbi_filter.model.manuscript import Role
from bbi_filter.model.names import is_initials
from bbi_filter.model.pagination import PAGE

_HABITS = ("in_note", "in_title", "in_work", "listed", "before_verb", "before_stop", "before_link")
_KIN_REACH, _SENTENCE_REACH = 4, 25

FullMentions = tuple[Ints, Ints]
"""The bearer and the run of each mention that leaves no doubt."""


def full_mentions(bearers: list[Bearer]) -> FullMentions:
    named = [(n, at) for n, each in enumerate(bearers) for form in each.forms for at in form.runs]
    who, run = np.array(named, np.int64).reshape(-1, 2).T
    return who, run


def introductions(runs: NameRuns, bearers: list[Bearer], full: FullMentions) -> Columns:
    """A row for each bearer."""
    words, (who, run) = runs.words, full
    first, last = runs.first[run], runs.last[run]
    kin = words.among(words.rules.kin)
    cues = {
        **{name: runs.context[name][run] for name in _HABITS},
        "kin_before": count_between(kin, first - _KIN_REACH, first) > 0,
        "kin_after": count_between(kin, last, last + _KIN_REACH + 1) > 0,
        "kin_near": count_between(kin, first - _SENTENCE_REACH, last + _SENTENCE_REACH) > 0,
        "before_title": shifted(words.having(Role.EMPHASIS), 2)[last],
    }
    counts = np.bincount(who, minlength=len(bearers)).clip(1)
    names = [each.forms[0].name for each in bearers]
    spelled = [(" ".join(name.given), *name.given[:1]) for name in names]
    keys = [
        [phrase_key(f"{given[at]} {name.surname}", words.rules) for at in (0, -1)]
        for name, given in zip(names, spelled, strict=True)
    ]
    known = runs.lexicon.dictionary.get(np.array(keys, np.uint64).ravel())[:, 3]
    return {
        **{
            f"full.{name}": np.bincount(who, cue, len(bearers)) / counts
            for name, cue in cues.items()
        },
        "in_dictionary": known.reshape(-1, 2).max(axis=1),
        "initials_only": np.array([all(map(is_initials, name.given)) for name in names]),
        "known_forename": np.array([runs.known.is_forename(name.forenames) for name in names]),
        "has_suffix": np.array([bool(name.suffix) for name in names]),
    }


def years_apart(runs: NameRuns, full: FullMentions, run: Ints, bearer: Ints) -> Floats:
    """Between the date near each run and those near its bearer; -1 if either has none."""
    words = runs.words
    at = np.flatnonzero(words.where(_is_year, words.length == 4))
    if not len(at):
        return np.full(len(run), -1.0)
    nearest = ((at[1:] + at[:-1]) // 2).searchsorted(runs.last)
    year = np.array([int(words.forms[form]) for form in words.form[at].tolist()])[nearest]
    dated = abs(at[nearest] - runs.last) <= PAGE
    (who, named), size = full, bearer.max() + 1
    count, total = (np.bincount(who, (dated * v)[named], size) for v in (1, year))
    apart = abs(year[run] - (total / count.clip(1))[bearer])
    return np.where(dated[run] & (count[bearer] > 0), apart, -1)


def _is_year(form: str) -> bool:
    return form.isascii() and form.isdigit() and "1000" <= form < "2100"
