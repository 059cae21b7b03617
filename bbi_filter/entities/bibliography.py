"""Find the forenames of "Mr. Quill", or of plain "Quill", where the book cites him."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bbi_filter.analysis.arrays import shifted
from bbi_filter.entities.bearers import Bearer, Form, sex_of
from bbi_filter.entities.name_model import Sex
from bbi_filter.entities.runs import NameRuns
from bbi_filter.model.names import Name, folded, is_initials

_WORD = r"[A-ZÀ-Þ][^\W\d_]+(?:-[^\W\d_]+)?"
_INITIALS = r"[A-ZÀ-Þ]\.(?:[ -]?[A-ZÀ-Þ]\.){0,2}"
_FORENAMES = rf"(?:{_WORD}(?: {_INITIALS})?|{_INITIALS})"
_INVERTED = re.compile(rf"(?:^|[.;\]] )(?P<surname>{_WORD}), (?P<given>{_FORENAMES})(?!\w| [a-z])")
_DIRECT = re.compile(
    rf"(?:^|[,;:\]] |\b[a-z]+ )(?P<given>{_FORENAMES}) (?P<surname>{_WORD})(?! ?\w)"
)
# The share of its uses in which a word may look like a place or a thing, and still be a person's.
_SELDOM = 0.2


class Bibliography:
    def __init__(self, runs: NameRuns) -> None:
        self._runs = runs
        self._cited: dict[str, list[Name]] = defaultdict(list)
        for name in _cited(runs):
            self._cited[name.family].append(name)

    def completed(self, bearer: Bearer, namesakes: list[Bearer]) -> Bearer:
        """With a fuller form in front, if it lacks a spelled forename and one cited person fits."""
        form, rules = bearer.forms[0], self._runs.words.rules
        plain = folded(form.name.title) in rules.honorifics - rules.peers
        short = all(map(is_initials, form.name.given)) and (form.name.given or plain)
        if bearer.heading or not short or not (fuller := self._fuller(form.name, bearer.sex)):
            return bearer
        if any(other is not bearer and other.admits(fuller) for other in namesakes):
            return bearer
        return Bearer([fuller, *bearer.forms])

    def bearer_of(self, form: Form) -> Bearer | None:
        """The one cited person whom a bare word can mean, unless it is used as a place or thing."""
        runs, word = self._runs, form.name.surname
        if form.name.family not in self._cited or runs.is_common(word):
            return None
        cues = ("after_article", "after_place_word", "place", "before_noun", "in_work")
        if sum(runs.context[cue][form.runs].mean() for cue in cues) > _SELDOM:
            return None
        fuller = self._fuller(form.name, Sex.UNKNOWN)
        return Bearer([fuller, form]) if fuller else None

    def _fuller(self, name: Name, sex: Sex) -> Form | None:
        fitting = [other for other in self._cited.get(name.family, []) if other.may_be(name)]
        best = max(fitting, key=lambda other: len(other.forenames), default=name)
        if len(best.forenames) <= len(name.forenames) or not all(map(best.may_be, fitting)):
            return None
        own = sex_of(self._runs, "", best.given[0])
        # Initials do not show that "Mrs. Quill" is the Quill who wrote the book.
        if own * sex < 0 or (sex == Sex.FEMALE and not own):
            return None
        return Form(Name(name.surname, best.forenames), 0, 0, 0, own, True)


def _cited(runs: NameRuns) -> Iterator[Name]:
    """Inverted names anywhere, and any full names in the parts that are not indexed."""
    words, passages = runs.words, runs.words.manuscript.passages
    unread = np.bincount(words.passage, minlength=len(passages)) == 0
    comma = shifted(words.among({","}), 1) & shifted(words.capital, 2)
    listing = words.passage[runs.first[comma[runs.first] & words.opens_sentence[runs.first]]]
    for number in np.union1d(np.flatnonzero(unread), listing).tolist():
        for pattern in (_INVERTED, _DIRECT) if unread[number] else (_INVERTED,):
            for found in pattern.finditer(passages[number].text):
                forenames = " ".join(found["given"].replace(".", ". ").split()).replace(" -", "-")
                name = Name(found["surname"], forenames)
                first = "".join(name.given[:1])
                # In running text, "Smith, John and Mary" is as likely a list.
                spelled = unread[number] or not found.start()
                if is_initials(first) or (spelled and runs.known.is_forename(first)):
                    yield name
