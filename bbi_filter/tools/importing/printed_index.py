"""A person's index as text, in the form that books print and `bbi index` writes."""

import re
from collections.abc import Iterable, Iterator

from bbi_filter.formats.sources.source import LINE_END
from bbi_filter.model.index import Heading, Kind, Levels, Mark, Place
from bbi_filter.rendering.words import reference_word, word_table
from bbi_filter.tools.importing.index_lines import entry_lines, page_list

_LOCATORS = "\0"
"""Stands for the locators of one heading."""
_PAGES = re.compile(page_list(r",\s*").pattern + r"(?=[,.]?\s*(?:$|[;:.(\t])|[,.]\s+(?i:s))")


def parse_list(text: str, sections: Iterable[str] = ()) -> list[Mark]:
    """A subheading is indented, follows a tab, or is run in. Locators may name `sections`."""
    bare = _without_locators(text.replace(_LOCATORS, ""), sections)
    lines, run_in = LINE_END.split(bare), f"{_LOCATORS}; " in bare
    marks: list[Mark] = []
    above: list[tuple[int, Levels]] = []
    for line in (lines[at] for at in entry_lines(lines, _LOCATORS in bare)):
        indent = len(line) - len(line.lstrip())
        entry, references = _split_references(line.strip(), r"^|[,.;:(]\s*|\t|(?<=\0) ", run_in)
        entry, *run_ins = _run_ins(entry) if run_in else [entry]
        own = _levels(entry)
        above = [level for level in above if level[0] < indent] or above[: not own]
        if own:
            above.append((indent, (*(above[-1][1] if above else ()), *own)))
        if not above:
            continue
        levels = above[-1][1]
        marks += _marks(levels, references)
        for part in run_ins:
            subheading, references = _split_references(part, r" \(", False)
            marks += _marks((*levels, *_levels(subheading)), references)
    return marks


def _without_locators(text: str, sections: Iterable[str]) -> str:
    names = "|".join(map(re.escape, sorted(set(sections), key=len, reverse=True))) or "(?!)"
    notes = "|".join(re.escape(row["note"]) for row in word_table().values())
    label = rf"\*?(?:{names})(?: – (?:{names})| \((?:{notes})\))?\*?(?=[;,.] | \(|\r|$)"
    labels = rf"(?m): {label}(?:[;,] {label})*"
    lines = LINE_END.split(re.sub(labels, _LOCATORS, text))
    return "\n".join(_PAGES.sub(_LOCATORS, line) for line in lines)


def _split_references(line: str, before: str, run_in: bool) -> tuple[str, list[tuple[Kind, str]]]:
    """The line up to its cross-references, and their targets."""
    pattern = rf"(?:{before}){'(?<![(])' * run_in}{reference_word()}\s"
    entry, *rest = re.split(pattern, line)
    return entry, [
        (Kind.SEE_ALSO if also else Kind.SEE, target.strip())
        for also, targets in zip(rest[::2], rest[1::2], strict=True)
        for target in _closed(targets).split(";")
    ]


def _closed(targets: str) -> str:
    """Without the stop or the bracket that ends the reference."""
    targets = targets.rstrip(".")
    return targets.removesuffix(")") if targets.count(")") > targets.count("(") else targets


def _run_ins(entry: str) -> list[str]:
    """The heading, then each subheading on its line."""
    first, *rest = re.split(r"; (?![^(]*\))", entry)
    return [*first.split(": ", 1), *rest]


def _levels(entry: str) -> Levels:
    texts = (text.partition(_LOCATORS)[0].strip().rstrip(",.") for text in entry.split("\t"))
    return tuple(Heading.of(text) for text in texts if text)


def _marks(levels: Levels, references: list[tuple[Kind, str]]) -> Iterator[Mark]:
    for kind, target in references or [(Kind.POINT, "")]:
        yield Mark(levels, Place(0, 0), kind, target=(Heading.of(target),) * bool(target))
