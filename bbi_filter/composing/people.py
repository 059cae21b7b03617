"""Join the forms of a person's name, part two people with one surname, and invert."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from bbi_filter.analysis.arrays import Ints
from bbi_filter.analysis.languages.rules import unaccented
from bbi_filter.entities.candidates import Candidates
from bbi_filter.entities.name_parts import PARTICLES, SUFFIXES, is_initials
from bbi_filter.model.index import Heading

# A bare surname means whoever was last named in full, if that was within so many words.
_MEMORY = 1500


@dataclass
class _Person:
    forenames: list[str]
    suffix: str
    named: list[int] = field(default_factory=list)
    """The mentions that give forenames or initials."""


def is_surname(candidates: Candidates, term: int) -> bool:
    row = candidates.starts[term]
    length = candidates.last[row] - candidates.first[row] + 1
    return bool(candidates.names.surname_length[candidates.last[row]] == length)


def people(
    candidates: Candidates, rows: Ints, surname: str, invert: bool
) -> list[tuple[Heading, Ints]]:
    """Each bearer of a surname with their mentions."""
    found = _bearers(candidates, rows)
    if not found:
        return [(_titled(candidates, rows, surname, invert), rows)]
    position = candidates.position
    named = sorted((row, number) for number, person in enumerate(found) for row in person.named)
    named_rows, bearers = np.array(named).T
    latest = np.searchsorted(named_rows, rows, side="right") - 1
    recent = (latest >= 0) & (position[rows] - position[named_rows[latest]] <= _MEMORY)
    # Out of the blue, it means whoever the book most often goes on to call by surname alone.
    usual = np.bincount(bearers[latest[recent]]).argmax()
    owner = np.where(recent, bearers[latest], usual)
    return [
        (_heading(surname, " ".join(person.forenames), person.suffix, invert), rows[owner == n])
        for n, person in enumerate(found)
    ]


def _bearers(candidates: Candidates, rows: Ints) -> list[_Person]:
    words = candidates.words
    forms: dict[tuple[str, str], list[int]] = {}
    for row in rows[candidates.names.forename_length[candidates.last[rows]] > 0].tolist():
        first, last = candidates.first[row], candidates.last[row]
        forenames = words.text(first - candidates.names.forename_length[last], first - 1)
        following = (words.forms[form] for form in words.form[last + 1 : last + 3])
        suffix = next((word for word in following if word != ","), "")
        suffix = suffix if suffix.lower().rstrip(".") in SUFFIXES else ""
        forms.setdefault((_in_title_case(forenames), suffix), []).append(row)
    found: list[_Person] = []
    for (forenames, suffix), named in sorted(forms.items(), key=lambda form: -len(form[0][0])):
        given = forenames.replace(".", ". ").replace(". -", ".-").split()
        same = [p for p in found if _abbreviates(given, p.forenames) and suffix in ("", p.suffix)]
        if not same:
            found.append(_Person(given, suffix))
        max(same or found[-1:], key=lambda person: len(person.named)).named += named
    return found


def _abbreviates(short: list[str], full: list[str]) -> bool:
    """Whether each of the short form's names is, in order, one of the full form's."""
    remaining = iter(full)
    return all(
        any(_same_name(name, other) for other in remaining)
        for name in short
        if name not in PARTICLES
    )


def _same_name(one: str, other: str) -> bool:
    a, b = (unaccented(name).lower().rstrip(".") for name in (one, other))
    if is_initials(one) or is_initials(other):
        return a[0] == b[0]
    return a.startswith(b) or b.startswith(a) or a[:4] == b[:4]


def _titled(candidates: Candidates, rows: Ints, surname: str, invert: bool) -> Heading:
    """Where the book gives no forename, a title tells the reader who is meant."""
    words = candidates.words
    introduced = rows[candidates.names.introduced[candidates.last[rows]]]
    titles = Counter(words.text(at, at) for at in candidates.first[introduced] - 1)
    title = titles.most_common(1)[0][0] if titles else ""
    return _heading(surname, _in_title_case(title), "", invert)


def _in_title_case(name: str) -> str:
    return name.title() if name.isupper() else name


def _heading(surname: str, forenames: str, suffix: str, invert: bool) -> Heading:
    parts = [surname, forenames] if invert else [f"{forenames} {surname}".strip()]
    return Heading.of(", ".join(filter(None, [*parts, suffix])))
