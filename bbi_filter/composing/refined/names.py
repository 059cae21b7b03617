"""Forenames and dates that a language model gave and the book does not."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from bbi_filter.analysis.languages.rules import unaccented
from bbi_filter.composing.refined.lines import Subject
from bbi_filter.model.index import Place
from bbi_filter.model.manuscript import Manuscript

_WORD = re.compile(r"[^\W\d_]+|\d+")
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")


def unverified(
    subjects: Mapping[str, Subject], manuscript: Manuscript
) -> Iterator[tuple[Place, str, str]]:
    """A place, the heading and a message. A forename counts only in a passage with the surname."""
    having: dict[str, set[int]] = defaultdict(set)
    for number, passage in enumerate(manuscript.passages):
        for word in _WORD.findall(passage.text):
            having[_folded(word)].add(number)
            if word[0].isupper():
                having[_folded(word[0])].add(number)
    for heading, subject in subjects.items():
        years = _YEAR.findall(" ".join([heading, *(line.subheading for line in subject.lines)]))
        lacking = [year for year in years if not having[year]]
        names = [word for word in _WORD.findall(heading.partition(" (")[0]) if word[0].isupper()]
        if subject.kind == "person" and names:
            named = having[_folded(names[0] if "," in heading else names[-1])]
            lacking += [name for name in names if named and named.isdisjoint(having[_folded(name)])]
        if lacking:
            words = ", ".join(f"“{word}”" for word in dict.fromkeys(lacking))
            message = f"the book does not give {words} for “{heading}”. Check it, or rename it."
            yield subject.lines[0].locator.place, heading, message


def _folded(word: str) -> str:
    return unaccented(word.casefold())
