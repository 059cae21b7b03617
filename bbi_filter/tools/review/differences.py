"""What a change did to the index, found by comparing it before and after."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bbi_filter.composing.decisions import Decided
from bbi_filter.config.heading_names import format_name, plain_name
from bbi_filter.model.index import Entry, Levels, Locator


@dataclass(frozen=True, order=True)
class Spot:
    """A locator as a reader meets it: the passages at which it starts and ends."""

    first: int
    last: int
    bold: bool
    locator: Locator = field(compare=False)


class IndexLine(NamedTuple):
    """All that the index says in one heading's line."""

    index_name: str
    levels: Levels
    sort: str
    spots: tuple[Spot, ...]
    references: tuple[str, ...]


class Difference(NamedTuple):
    before: IndexLine | None
    after: IndexLine | None


def line_of(index: str, levels: Levels, entry: Entry) -> IndexLine:
    spots = (
        Spot(x.place.passage, (x.until or x.place).passage, x.principal, x) for x in entry.locators
    )
    references = [f"see {plain_name(one.target)}" for one in entry.see]
    references += [f"see also {plain_name(one.target)}" for one in entry.see_also]
    return IndexLine(
        index, levels, entry.heading.sort, tuple(sorted(spots)), tuple(sorted(references))
    )


def lines_of(decided: Decided) -> dict[IndexLine, Levels]:
    """Each line with its entry's first name, by which a renamed entry is known again."""
    return {line_of(*row): decided.nodes[row[2]].name for row in decided.index.walk()}


def differences(
    before: dict[IndexLine, Levels], after: dict[IndexLine, Levels]
) -> list[Difference]:
    gone = [line for line in before if line not in after]
    by_name = {before[line]: line for line in gone}
    found = [
        Difference(by_name.pop(name, None), line)
        for line, name in after.items()
        if line not in before
    ]
    paired = {each.before for each in found}
    return [Difference(line, None) for line in gone if line not in paired] + found


def described(difference: Difference, label: Callable[[Locator], str]) -> str:
    def spelled(spots: Iterable[Spot]) -> str:
        return "; ".join(dict.fromkeys(label(x.locator) + " (bold)" * x.bold for x in spots))

    match difference:
        case (IndexLine() as old, IndexLine() as new):
            had, has = Counter(old.spots), Counter(new.spots)
            lost, gained = spelled((had - has).elements()), spelled((has - had).elements())
            parts = [
                *_refiled(old, new),
                *[f"lost {lost}"] * bool(lost),
                *[f"gained {gained}"] * bool(gained),
                *(f"lost “{one}”" for one in old.references if one not in new.references),
                *(f"gained “{one}”" for one in new.references if one not in old.references),
            ]
            return f"“{format_name(old.levels)}” {', and '.join(parts)}"
        case _:
            line = difference.after or difference.before
            assert line
            content = "; ".join(filter(None, [spelled(line.spots), *line.references]))
            fate = "is new" if difference.after else "is gone"
            return f"“{format_name(line.levels)}” {fate}" + f", with {content}" * bool(content)


def _refiled(old: IndexLine, new: IndexLine) -> Iterator[str]:
    if old.index_name != new.index_name:
        yield f"moved to the {new.index_name or 'main'} index"
    if old.levels != new.levels:
        yield f"is now “{format_name(new.levels)}”"
    elif old.sort != new.sort:
        yield f"files as “{new.sort or new.levels[-1].text}”"
