"""The people whom the author has named in `bbi.toml`. Their names are settled before any other."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bbi_filter.entities.bearers import Bearer, Form, sex_of
from bbi_filter.entities.runs import NameRuns, RunText
from bbi_filter.model.names import Name, folded


class CastMember(NamedTuple):
    heading: str
    names: list[Name]
    """The heading's, and then any other name, such as a maiden name."""
    aliases: Sequence[str]
    """Wordings of the text that mean this person."""
    passages: Collection[int] | None
    """Where alone they do, if a namesake has the rest."""


def seat(
    cast: Sequence[CastMember], runs: NameRuns, forms: list[Form]
) -> tuple[list[Bearer], list[Form]]:
    """A bearer for each member, and the forms that are left for others."""
    if not cast:
        return [], forms
    passage, owner = runs.words.passage[runs.first], np.full(len(runs.first), -1)
    # A member with passages of their own takes those from a namesake who has none.
    for number in sorted(range(len(cast)), key=lambda number: cast[number].passages is not None):
        member = cast[number]
        spellings = {_plain(text) for text in (*member.aliases, *(n.direct for n in member.names))}
        for form in forms:
            if spellings & _spellings(form, runs.wordings[runs.wording[form.runs[0]]]):
                own = np.array(form.runs)
                if member.passages is not None:
                    own = own[np.isin(passage[own], list(member.passages))]
                owner[own] = number

    def owned(number: int) -> list[Form]:
        parts = ((form, [run for run in form.runs if owner[run] == number]) for form in forms)
        return [replace(form, runs=own) for form, own in parts if own]

    def stated(name: Name) -> Form:
        return Form(name, 0, 0, 0, sex_of(runs, name.title, "".join(name.given[:1])), True)

    bearers = [
        Bearer([*map(stated, member.names), *owned(number)], member.heading, member.passages)
        for number, member in enumerate(cast)
    ]
    return bearers, owned(-1)


def _spellings(form: Form, wording: RunText) -> set[str]:
    """As printed, and without the title: "Sir John Tarn" is John Tarn, but "Mrs. John Tarn" not."""
    found = {
        _plain(" ".join((*wording.words, form.name.suffix * (wording.end == len(wording.words)))))
    }
    if form.name.given and not form.is_by_marriage:
        found.add(_plain(form.name._replace(title="").direct))
    return found


def _plain(text: str) -> str:
    return " ".join(folded(text).replace(".", " ").replace(",", " ").split())
