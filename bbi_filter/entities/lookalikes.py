"""Headings that would print side by side and look alike, wherever the book uses them."""

from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from bbi_filter.analysis.arrays import Columns, Ints
from bbi_filter.entities.name_model import Sex
from bbi_filter.entities.table import Entities, EntityKind
from bbi_filter.model.names import Name, folded

_NEIGHBOURS, _OPENING, _SHORTEST_RESPELLED = 3, 3, 6
_MOST_SLIPS = 2
_ALIKE = 80
"""Per cent of their letters."""


def neighbours(entities: Entities, terms: Ints) -> tuple[Ints, Ints]:
    """The pairs of these terms that file close together, and open or are spelled alike."""
    filed = sorted(zip(_filed(entities, terms), terms.tolist(), strict=True))
    pairs = [
        (term, other)
        for at, (text, term) in enumerate(filed)
        for later, other in filed[at + 1 : at + 1 + _NEIGHBOURS]
        if text[:_OPENING] == later[:_OPENING] or fuzz.ratio(text, later) >= _ALIKE
        if _may_be_one(entities, term, other)
    ]
    one, other = np.array(pairs, np.int64).reshape(-1, 2).T
    return one, other


def _may_be_one(entities: Entities, one: int, other: int) -> bool:
    """Those whom the book tells apart stay apart: a man and a town, or two of one family."""
    if {entities.kinds.item(one), entities.kinds.item(other)} == {
        EntityKind.PERSON,
        EntityKind.PLACE,
    }:
        return False
    if entities.stated_heading(one) or entities.stated_heading(other):
        return False
    name, namesake = entities.person(one), entities.person(other)
    if not (name and namesake):
        return True
    sexes = {_sex(entities, one), _sex(entities, other)}
    if name.suffix != namesake.suffix or sexes == {Sex.FEMALE, Sex.MALE}:
        return False
    if name.given and namesake.given:
        is_slip = entities.counts[[one, other]].min() <= _MOST_SLIPS
        return bool(is_slip) and _is_respelled(name, namesake)
    # A man may be Mr. and Senator in turn, but Mrs. Tarn is seldom Miss Tarn.
    return Sex.FEMALE not in sexes or name.title == namesake.title


def _is_respelled(one: Name, other: Name) -> bool:
    """Sergei may be Sergey, but Jan is not Jon."""
    long_enough = one.given == other.given or len(one.given[0]) >= _SHORTEST_RESPELLED
    return long_enough and Levenshtein.distance(folded(one.inverted), folded(other.inverted)) <= 1


def _sex(entities: Entities, term: int) -> Sex:
    bearer = entities.bearer.item(term)
    return entities.names.bearers[bearer].sex if bearer >= 0 else Sex.UNKNOWN


def likeness(entities: Entities, one: Ints, other: Ints) -> Columns:
    """How alike the two of each pair are in their letters, and in the parts of their names."""
    terms, which = np.unique([one, other], return_inverse=True)
    which = which.reshape(2, -1)
    filed = _filed(entities, terms)
    texts = np.array(filed, object)[which]
    names = [entities.name(term) or Name("") for term in terms.tolist()]
    rules = entities.words.rules
    facts = {
        "letters": list(map(len, filed)),
        "forenames": [len(name.given) for name in names],
        "titled": [bool(name.title) for name in names],
        "peer": [folded(name.title).partition(" ")[0] in rules.peers for name in names],
        "courtesy": [folded(name.title) in rules.courtesy_titles for name in names],
        "sex": [_sex(entities, term) for term in terms.tolist()],
    }
    measures: dict[str, Any] = {
        "edits": Levenshtein.distance,
        "share": fuzz.ratio,
        "words": fuzz.token_set_ratio,
        "opening": Prefix.similarity,
        "closing": Postfix.similarity,
    }
    return {
        "same_key": entities.keys[one] == entities.keys[other],
        **{f"spelling.{name}": process.cpdist(*texts, scorer=f) for name, f in measures.items()},
        **{
            f"{side}.{name}": np.array(values, np.int64)[at]
            for side, at in zip(("one", "other"), which, strict=True)
            for name, values in facts.items()
        },
    }


def _filed(entities: Entities, terms: Ints) -> list[str]:
    texts = entities.texts(entities.exemplar[terms])
    names = map(entities.name, terms.tolist())
    return [
        folded(name.inverted if name else text) for name, text in zip(names, texts, strict=True)
    ]
