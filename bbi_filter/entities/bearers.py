"""Join the forms of a name into the person or thing that bears it, and keep namesakes apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile

import numpy as np

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.entities.filing import Filed, as_name
from bbi_filter.entities.name_model import Sex
from bbi_filter.entities.runs import NameRuns, RunText
from bbi_filter.model.names import (
    PARTICLES,
    SUFFIXES,
    Name,
    folded,
    is_initials,
    is_numeral,
    same_forename,
)

_LONGEST_THING = 5
_FEWEST_OF_A_HABIT = 4


@dataclass(eq=False)
class Form:
    """One way in which the book writes a name, such as "Mr. Tarn" or "J. Tarn"."""

    name: Name
    """For a thing, or a word alone, all the words stand in `surname`."""
    start: int
    head: int
    end: int
    """Where in its runs the name starts, where its filing words start, and where they end."""
    sex: Sex
    is_person: bool
    runs: list[int] = field(default_factory=list)
    is_by_marriage: bool = False
    """Whether a woman is named by her husband's forename."""

    @property
    def fullness(self) -> tuple[int, ...]:
        given = self.name.given
        spelled = sum(not name.endswith(".") for name in given)
        return spelled, len(given), bool(self.name.suffix), len("".join(given)), len(self.runs)

    def fits(self, other: Form) -> bool:
        """ "Mrs. John Tarn" is not John Tarn, and Lord Marsh is not Clara Marsh."""
        return self.sex * other.sex >= 0 and self.name.may_be(other.name)


@dataclass(eq=False)
class Bearer:
    """Its forms are those that leave no doubt, the fullest first."""

    forms: list[Form]
    heading: str = ""
    passages: Collection[int] | None = None
    """For one of the author's cast: the heading, and the passages to which they are confined."""

    @property
    def is_person(self) -> bool:
        return self.forms[0].is_person

    @property
    def sex(self) -> Sex:
        return next((form.sex for form in self.forms if form.sex), Sex.UNKNOWN)

    def needs_title(self, rules: Rules) -> bool:
        """ "Browning" is never Mrs. Browning, nor "Bremen" the Archbishop of Bremen."""
        name = self.forms[0].name
        title, _, link = folded(name.title).partition(" ")
        by_see = bool(link) and rules.rank_of(title) == "clergy"
        return not self.heading and (by_see or (title in rules.female_titles and not name.given))

    def admits(self, form: Form) -> bool:
        """One of the cast may have several surnames."""
        alike = [own for own in self.forms if own.is_person and own.name.family == form.name.family]
        return all(map(form.fits, alike)) and form.sex * self.sex >= 0

    def answers_to(self, name: Name, rules: Rules) -> bool:
        """Whether the book, or the cast, has this person under just this name."""
        given, rank = list(map(folded, name.given)), rules.rank_of(name.title)
        return any(
            own.name.may_be(name)
            and list(map(folded, own.name.given)) == given
            and (rank == rules.rank_of(own.name.title) or bool(given and not own.is_by_marriage))
            for own in self.forms
        ) and not (name.suffix and name.suffix != self.name(rules).suffix)

    def name(self, rules: Rules) -> Name:
        """The fullest form. A title stays if it is part of the name, or stands for forenames."""
        if self.heading:
            return self.forms[0].name
        forms = self._established()
        name = forms[0].name
        spelled = [form.name for form in self.forms if form.name.given == name.given]
        titles: Counter[str] = Counter()
        for form in self.forms:
            titles[form.name.title] += len(form.runs) * bool(form.name.title)
        title = titles.most_common(1)[0][0]
        kept = not name.given or " " in title or folded(title) in rules.printed_titles
        # One "Mrs. Ashby Tarn" among many an "Ashby Tarn" is his wife.
        if name.given and folded(title) in rules.female_titles:
            kept &= 2 * titles[title] >= sum(len(form.runs) for form in self.forms)
        suffix = next((form.name.suffix for form in forms if form.name.suffix), "")
        usual = max(spelled, key=lambda each: each.surname[0].isupper())
        return usual._replace(title=title if kept else "", suffix=suffix)

    def _established(self) -> list[Form]:
        """Without a form that comes once, and adds what the usual name does not lead one to expect.

        A word in front may be a description. A middle name or a "Jr." that comes long after the
        usual name may be a son's.
        """
        usual = max(self.forms, key=lambda form: len(form.runs))
        if len(usual.runs) < _FEWEST_OF_A_HABIT or all(map(is_initials, usual.name.given)):
            return self.forms

        def is_stray(form: Form) -> bool:
            if len(form.runs) != 1 or not form.name.given or _same_wording(form, usual):
                return False
            if not same_forename(form.name.given[0], usual.name.given[0]):
                return True
            adds = len(form.name.given) > len(usual.name.given) or form.name.suffix
            return bool(adds) and form.runs[0] > usual.runs[_FEWEST_OF_A_HABIT - 1]

        return [form for form in self.forms if not is_stray(form)]


def find_forms(runs: NameRuns, filed: Filed) -> list[Form]:
    words = runs.words
    following = (runs.last + 1).clip(max=len(words) - 1)
    following = (following + words.among({","})[following]).clip(max=len(words) - 1)
    suffix = np.where(words.among(SUFFIXES)[following], words.form[following], -1)
    forms: dict[tuple[int, int], Form] = {}
    for run, key in enumerate(zip(runs.wording.tolist(), suffix.tolist(), strict=True)):
        if key not in forms:
            written = f"{folded(words.forms[key[1]]).title()}." if key[1] >= 0 else ""
            forms[key] = _form(runs, filed, key[0], written)
        forms[key].runs.append(run)
    return list(forms.values())


def _form(runs: NameRuns, filed: Filed, number: int, suffix: str) -> Form:
    wording, rules = runs.wordings[number], runs.words.rules
    words, body, end, title, _ = wording
    before = words[: max(body - 2, 0)] if " " in title else ()
    if given := list(dropwhile(lambda word: not runs.known.is_forename(word), before)):
        name = Name(" ".join(words[body:end]), " ".join(given).rstrip(", "), title)
        return Form(name, 0, body, end, sex_of(runs, title, words[0]), True)
    if _is_monarch(wording, runs):
        name = Name(" ".join(words[body:]).rstrip("."))
        return Form(name, body, body, len(words), sex_of(runs, title, words[body]), True)
    if parse := filed.parses.get(number):
        name = as_name(wording, parse, suffix)
        sex = sex_of(runs, title, "".join(name.given[:1]))
        wife = sex * sex_of(runs, "", "".join(name.given[:1])) < 0
        return Form(name, parse.given, parse.surname, end, sex, True, is_by_marriage=wife)
    # A title that never opens the name of a thing shows a person, though the model may doubt it.
    royal = folded(title) in rules.regal & rules.forename_titles
    sure = folded(title) in rules.courtesy_titles or (royal and runs.known.is_forename(words[body]))
    if sure and end - body == 1 and len(words[body]) > 2 and not wording.in_work:
        return Form(Name(words[body], "", title), body, body, end, sex_of(runs, title), True)
    head = _place_title_length(words, rules)
    if head and not (wording.in_work or runs.is_common(words[head]) or words[head].isupper()):
        name = Name(" ".join(words[head:]), title=" ".join(words[:head]))
        return Form(name, 0, head, len(words), Sex.UNKNOWN, False)
    sex = sex_of(runs, title, words[body])
    if number in filed.surname_first or _has_epithet(wording, runs):
        return Form(Name(" ".join(words[body:])), body, body, len(words), sex, True)
    return Form(Name(" ".join(words)), 0, 0, len(words), Sex.UNKNOWN, False)


def _place_title_length(words: tuple[str, ...], rules: Rules) -> int:
    """How many words "Mount Everest" or "Treaty of Utrecht" does not file under."""
    first, *rest = map(folded, words)
    if first in rules.place_titles and len(rest) == 1:
        return 1
    return 2 * (first in rules.named_after_places and len(rest) > 1 and rest[0] in rules.name_links)


def _has_epithet(wording: RunText, runs: NameRuns) -> bool:
    rules, words = runs.words.rules, wording.words[wording.body :]
    linked = len(words) > 2 and words[1] in rules.name_links | rules.epithet_links
    return linked and runs.known.is_forename(words[0]) and not wording.in_work


def _is_monarch(wording: RunText, runs: NameRuns) -> bool:
    words, body, end, title, in_work = wording
    named = folded(title) in runs.words.rules.regal or runs.known.is_forename(words[body])
    return end < len(words) and end - body == 1 and named and not in_work


def sex_of(runs: NameRuns, title: str, forename: str = "") -> Sex:
    title, rules = folded(title).partition(" ")[0], runs.words.rules
    if title in rules.female_titles:
        return Sex.FEMALE
    if title in rules.male_titles:
        return Sex.MALE
    return runs.known.forenames.get(folded(forename), Sex.UNKNOWN)


def join_forms(
    runs: NameRuns, forms: list[Form], cast: Sequence[Bearer] = ()
) -> tuple[list[Bearer], list[Form]]:
    """The bearers that are named in full, and the short forms that may mean one of them."""
    families: dict[str, list[Bearer]] = defaultdict(list)
    for member in (each for each in cast if each.passages is None):
        for surname in dict.fromkeys(own.name.family for own in member.forms if own.is_person):
            families[surname].append(member)
    short = []
    people = [form for form in forms if form.is_person]
    for form in sorted(people, key=lambda form: form.fullness, reverse=True):
        family = families[form.name.family]
        fitting = [bearer for bearer in family if bearer.admits(form)]
        if same := [b for b in fitting if _same_wording(form, b.forms[0])]:
            same[0].forms.append(form)
        elif form.name.title and not form.name.given:
            short.append(form)
        elif not (fitting := [b for b in fitting if not _held_apart(runs, form, b)]):
            family.append(Bearer([form]))
        elif len(fitting) == 1:
            fitting[0].forms.append(form)
        else:
            short.append(form)
    bearers = list(dict.fromkeys([*cast, *chain(*families.values())]))
    surnames = {*families, *(form.name.family for form in short)}
    things: dict[str, list[Form]] = defaultdict(list)
    for form in forms:
        if form.is_person:
            continue
        if form.end == 1 or (form.name.family in surnames and not form.name.title):
            short.append(form)
        elif form.end <= _LONGEST_THING:
            things[folded(form.name.direct)].append(form)
    return bearers + [Bearer(alike) for alike in things.values()], short


def _same_wording(one: Form, other: Form) -> bool:
    same = list(map(folded, one.name.given)) == list(map(folded, other.name.given))
    return same and one.name.suffix == other.name.suffix


def _held_apart(runs: NameRuns, short: Form, bearer: Bearer) -> bool:
    """Whether the book's habits make John Weir another man than John Paul Weir, or John Weir, Jr.

    An author who has given a middle name once goes on without it. One who keeps up both forms, or
    gives the longer after the shorter in one paragraph, is telling two people apart.
    """
    full = bearer.forms[0]
    given, more = short.name.given, full.name.given
    if bearer.heading:  # the author has stated the name, so a longer one is another person's
        return len(given) > len(more) or short.name.suffix not in ("", full.name.suffix)
    middle = len(more) > len(given) and not any(map(is_initials, more[1:]))
    if not (middle or full.name.suffix != short.name.suffix) or any(map(is_initials, given[:1])):
        return False
    if given and folded(given[0]) != folded(more[0]) and given[0] in more:
        return False
    words = runs.words
    ours, theirs = runs.first[short.runs], runs.first[full.runs]
    before = ours[(ours.searchsorted(theirs) - 1).clip(0)]
    beside = (before < theirs) & (words.passage[before] == words.passage[theirs])
    beside |= np.isin(words.sentence[theirs], words.sentence[ours])
    return bool(beside.any()) or min(len(ours), len(theirs)) > 1


def by_title(forms: Iterable[Form], rules: Rules) -> list[Bearer]:
    """People of whom the book gives only a title and a surname. Each rank is another person."""
    families: dict[str, dict[str, list[Form]]] = defaultdict(lambda: defaultdict(list))
    for form in forms:
        families[form.name.family][rules.rank_of(form.name.title)].append(form)
    for ranks in families.values():
        # Any man may be called Mr.
        men = [rank for rank, own in ranks.items() if rank != "mr" and own[0].sex != Sex.FEMALE]
        if len(men) == 1 and men[0] in ("doctor", "officer", "clergy"):
            ranks[men[0]] += ranks.pop("mr", [])
    return [Bearer(own) for ranks in families.values() for own in ranks.values()]


def short_names(bearer: Bearer) -> set[tuple[str, bool]]:
    """What the book may call a bearer for short, each with whether that is a surname."""
    found = set()
    for form in bearer.forms:
        name, first = form.name, folded(form.name.surname.partition(" ")[0])
        if name.given or (name.title and (form.is_person or " " not in name.title)):
            found.add((name.family, True))
        # Of two Spanish surnames, the first is the usual one.
        if name.given and " y " in name.surname:
            found.add((first, True))
        if name.given and not is_initials(name.given[0]):
            found.add((folded(name.forenames.partition(" ")[0]), False))
        elif " " in name.surname and not (name.given or first in PARTICLES):
            found.add(
                (
                    first,
                    form.is_person
                    and form.end - form.start == 2
                    and not is_numeral(name.surname.split()[-1]),
                )
            )
    return found
