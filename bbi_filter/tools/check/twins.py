"""Names that look misparsed, and headings that look like one person or subject twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bbi_filter.analysis.keys import lemmas
from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.entities.twins import roots
from bbi_filter.model.index import Entry, Style
from bbi_filter.model.names import Name, folded

Remark = tuple[Entry, str, str, Entry | None]
"""The entry, the rule, what is said of its heading, and its likely twin."""


def name_remarks(mains: Sequence[Entry], rules: Rules) -> Iterator[Remark]:
    parsed = ((entry, Name.parse(entry.heading.text, rules.titles)) for entry in mains)
    people = [(entry, name) for entry, name in parsed if name and not _is_place(name, rules)]
    families = defaultdict(list)
    for entry, name in people:
        families[name.family].append((entry, name))
        if problem := _oddity(name, rules):
            yield entry, "suspect-name", f"{problem}. Check the name.", None
    bare = [(e, Name(e.heading.text)) for e in mains if e.heading.text.istitle()]
    for entry, name in (*people, *bare):
        # A gloss, a suffix or a title with forenames is how an index tells namesakes apart.
        plain = entry.heading == entry.heading.unqualified and not name.suffix
        for other, fuller in families.get(name.family, []) if plain else ():
            if _is_short_for(name, fuller, rules):
                yield _twin(entry, other)
                break


def word_remarks(mains: Sequence[Entry], rules: Rules) -> Iterator[Remark]:
    """ "Piloting" beside "pilots", unless a cross-reference already joins them."""
    if not rules.stemmer:
        return
    by_stems = defaultdict(list)
    for entry in mains:
        if entry.heading.text.islower() and all(
            p.style is Style.PLAIN for p in entry.heading.pieces
        ):
            by_stems[roots(lemmas(entry.heading.text, rules), rules)].append(entry)
    for group in by_stems.values():
        nouns = [entry for entry in group if not entry.heading.text.endswith(("ing", "ed"))]
        for entry in group if nouns else ():
            if entry not in nouns and not (entry.see_also or nouns[0].see_also):
                yield _twin(entry, nouns[0])


def _twin(entry: Entry, other: Entry) -> Remark:
    return entry, "twin", f"may be “{other.heading.text}”. Merge them, or add a gloss.", other


def _is_place(name: Name, rules: Rules) -> bool:
    """Whether it is inverted as "Everest, Mount" and "Utrecht, Treaty of" are."""
    words = folded(name.forenames).split()
    if len(words) == 1:
        return words[0] in rules.place_titles
    return bool(words) and words[-1] in rules.name_links


def _oddity(name: Name, rules: Rules) -> str:
    if any(
        given.endswith(".") and len(given) > 2 and folded(given) in rules.dates
        for given in name.given
    ):
        return "has a date for a forename"
    if name.surname.endswith(".") and not name.surname.isupper() and " " not in name.surname:
        return "has an abbreviation for a surname"
    if (
        name.given
        and name.family in rules.titles - rules.peers - rules.regal
        and len(name.family) < 5
    ):
        return "has a title for a surname"
    return ""


def _is_short_for(name: Name, fuller: Name, rules: Rules) -> bool:
    if not fuller.given or len(name.forenames) >= len(fuller.forenames) or fuller.suffix:
        return False
    if name.given:
        return name.differs_by_initials(fuller) or (
            len(name.given) == len(fuller.given) and name.may_be(fuller)
        )
    return folded(name.title) not in rules.female_titles | rules.peers and " " not in name.title
