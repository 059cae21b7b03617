"""A person's index as text, in the form that books print and `bbi index` writes."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bbi_filter.formats.sources.source import LINE_END
from bbi_filter.model.index import Heading, Kind, Levels, Mark, Place
from bbi_filter.rendering.words import reference_word, word_table

_MOST_PAGES = 300  # so that a long line of numbers takes linear time
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxl])"
_VOLUME_OR_PLATE = r"[IVX]{1,4}: ?|(?:plates?|pl\.|figs?\.|pp?\.) |§§? ?"
_PICTURE = r"(?:fig(?:ure)?|tab(?:le)?|ill(?:us)?|map|photo|box)\.?"
_SUFFIX = rf" ?(?:(?:and |& ?)?nn?\.?(?: ?\d+)?|{_PICTURE}|[a-z]{{1,2}}\.?\d*)"
_NUMBER = rf"(?:(?:{_VOLUME_OR_PLATE})?\d+(?:[.:]\d+)*(?:{_SUFFIX})?|{_ROMAN})"
_REMARK = rf" passim| et seqq?\.?| ?\((?:{_PICTURE}|[ftn])\)"
_PAGE = rf"\**{_NUMBER}(?:[-–]+{_NUMBER})?\**(?:{_REMARK})?(?![^\W_])"
"""12, 14–16, 20 n. 3, 31 ff., xii, II: 4, §2.14, plate 3 or 7 (map). Asterisks make one bold."""


def page_list(separator: str) -> re.Pattern[str]:
    """The pages after a heading, of which the first follows `separator`."""
    return re.compile(rf"(?:{separator}){_PAGE}(?:[,;]\s*{_PAGE}){{0,{_MOST_PAGES}}}+")


_LOCATORS = "\0"
"""Stands for the locators of one heading."""
_PAGES = re.compile(page_list(r",\s*").pattern + r"(?=[,.]?\s*(?:$|[;:.(\t])|[,.]\s+(?i:s))")
_PARAGRAPHS = r"¶\d+(?:–\d+)?(?: \([^()\n]{1,12}\)){0,2}\*?"
_TITLED = rf"(?:(?![:;] )[^¶\n]){{1,500}}{_PARAGRAPHS}"
_LABELS = re.compile(rf": {_TITLED}(?:, \*?{_PARAGRAPHS}|(?:[;,]| –) {_TITLED})*+(?: “[^”\n]*”)?")
"""bbi's locators where a book has no pages, such as `: Rain ¶4, ¶9–12 “context”`."""
_OPEN_INITIAL = re.compile(r"(?:[A-Z][^\W\d]+, (?:\w+ )?|[A-Z]\. ?)[A-Z]$|, [JS]r$")
_SPELLED_SIGN = re.compile(r"\bpara\. (?=\d)")
_LISTED_LABEL = re.compile(r"(?m)^ +· [^¶\n]*¶\d.*\n?")


def has_labels(text: str) -> bool:
    text = _SPELLED_SIGN.sub("¶", text)
    return bool(_LISTED_LABEL.search(text) or _LABELS.search(text))


def without_labels(text: str, stand_in: str) -> str:
    return _LABELS.sub(stand_in, _LISTED_LABEL.sub("", _SPELLED_SIGN.sub("¶", text)))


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


def entry_lines(lines: Sequence[str], has_locators: bool) -> list[int]:
    """The positions of the lines that are not blank, a group's letter or the title above it."""
    symbols = {row["symbols"] for row in word_table().values()}
    padded = ["", "", *map(str.rstrip, lines), ""]

    def opens_group(at: int) -> bool:
        line, following = padded[at], next(filter(None, padded[at + 1 : at + 3]), " ")
        if padded[at - 1] or following[0].isspace():
            return False
        if len(line) != 1 or not line.isalpha() or line.islower():
            return line in symbols and not following[0].isalpha()
        # Entries such as "The Hague" file under another letter than their first.
        return has_locators or following.lstrip("\"'‘“„*").upper().startswith(line)

    letters = {at for at in range(2, len(padded) - 1) if opens_group(at)}
    known = {word for row in word_table().values() for word in (row["title"], row["names"])}
    titles = {
        at - 2
        for at in letters
        if not padded[at - 3]
        and not padded[at - 2][-1:].isdigit()
        and (at == min(letters) or padded[at - 2].partition(": ")[0] in known)
    }
    captions = letters | titles
    return [at - 2 for at, line in enumerate(padded) if line and at not in captions]


def _without_locators(text: str, sections: Iterable[str]) -> str:
    names = "|".join(map(re.escape, sorted(set(sections), key=len, reverse=True))) or "(?!)"
    notes = "|".join(re.escape(row["note"]) for row in word_table().values())
    label = rf"\*?(?:{names})(?: – (?:{names})| \((?:{notes})\))?\*?(?=[;,.] | \(|\r|$)"
    labels = rf"(?m): {label}(?:[;,] {label})*"
    lines = LINE_END.split(re.sub(labels, _LOCATORS, without_labels(text, _LOCATORS)))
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
    targets = _with_stop(targets.rstrip("."))
    return targets.removesuffix(")") if targets.count(")") > targets.count("(") else targets


def _with_stop(heading: str) -> str:
    """After a person's initial, the stop that ends a sentence is also the name's."""
    return heading + "." * bool(_OPEN_INITIAL.search(heading[-40:]))


def _run_ins(entry: str) -> list[str]:
    """The heading, then each subheading on its line."""
    first, *rest = re.split(r"; (?![^(]*\))", entry)
    return [*first.split(": ", 1), *rest]


def _levels(entry: str) -> Levels:
    cells = (text.partition(_LOCATORS) for text in entry.split("\t"))
    # A stop before the pages is the heading's own, as in "Acme Inc., 12".
    texts = (_with_stop(text.strip().rstrip("," if paged else ",.")) for text, paged, _ in cells)
    return tuple(Heading.of(text) for text in texts if text)


def _marks(levels: Levels, references: list[tuple[Kind, str]]) -> Iterator[Mark]:
    for kind, target in references or [(Kind.POINT, "")]:
        yield Mark(levels, Place(0, 0), kind, target=(Heading.of(target),) * bool(target))
