"""Find the sections that a decision names: by title, `Chapter > Title` or `#identifier`."""

import re
from collections import defaultdict

from bbi_filter.config.decisions import LEVEL_SEPARATOR, Decisions
from bbi_filter.model.index import Locator, Place
from bbi_filter.model.manuscript import Manuscript, Role


class Sections:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._named: dict[str, list[int]] = defaultdict(list)
        for number, section in enumerate(manuscript.sections[1:], 1):
            self._named[_key(section.title)].append(number)
            if section.identifier:
                self._named[f"#{section.identifier}"].append(number)

    def find(self, name: str) -> list[int]:
        if found := self._named.get(name) or self._named.get(_key(name)):
            return found
        *above, title = map(_key, name.split(LEVEL_SEPARATOR))
        sections, ancestry = self._manuscript.sections, self._manuscript.ancestry
        return [
            number
            for number in self._named.get(title, [])
            if set(above) <= {_key(sections[up].title) for up in ancestry(number)[1:]}
        ]

    def name(self, number: int) -> str:
        """The shortest name that tells a section from the others."""
        sections = self._manuscript.sections
        titles = [sections[up].title for up in reversed(self._manuscript.ancestry(number))]
        names = [LEVEL_SEPARATOR.join(titles[-count:]) for count in range(1, len(titles) + 1)]
        names.append(f"#{sections[number].identifier}")
        return next((name for name in names if name and self.find(name) == [number]), names[0])

    def passages(self, numbers: set[int]) -> list[int]:
        """Those of these sections and of all within them."""
        inside = set(numbers)
        for number, section in enumerate(self._manuscript.sections):
            if section.parent in inside:
                inside.add(number)
        passages = enumerate(self._manuscript.passages)
        return [number for number, passage in passages if passage.section in inside]

    def locator(self, number: int) -> Locator | None:
        """A range over a whole section."""
        passages = self._manuscript.passages
        apart = Role.NOTE | Role.EXCLUDED
        prose = [at for at in self.passages({number}) if not passages[at].role & apart]
        end = self._manuscript.last_word(prose[-1]) if prose else None
        if not end or end.passage < prose[0]:
            return None
        start = self._manuscript.markable_place(Place(prose[0], 0)) or end
        if passages[prose[-1]].before_display:
            end = Place(prose[-1], len(passages[prose[-1]].text) + 1)
        return Locator(start, until=end if end > start else None)


def left_out(manuscript: Manuscript, decisions: Decisions) -> set[int]:
    """The passages that the author wants no entries for."""
    if not decisions.leave_out:
        return set()
    sections = Sections(manuscript)
    return set(sections.passages({n for name in decisions.leave_out for n in sections.find(name)}))


def nearest_place(manuscript: Manuscript, place: Place) -> Place | None:
    """Where a mark for `place` can stand and name its page: there, soon after or just before."""
    if found := manuscript.markable_place(place):
        return found
    if manuscript.pages:
        return place  # such a book takes no marks, and a place without a page is reported
    passages = manuscript.passages
    for number in range(place.passage, -1, -1):
        if passages[number].section != passages[place.passage].section:
            break
        if Role.NOTE not in passages[number].role or number == place.passage:
            ends = (Place(number, end) for end in passages[number].word_ends())
            if before := next((end for end in ends if end <= place), None):
                return before if manuscript.together(before, place) else None
    return None


def _key(title: str) -> str:
    return " ".join(re.findall(r"[\w+]+|(?<=\w)#", title.casefold())) or title
