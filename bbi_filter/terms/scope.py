"""Which passages an index covers: not the contents, thanks, bibliography or an old index."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from bbi_filter.manuscript import Manuscript, Passage, Role
from bbi_filter.terms.languages.rules import Rules

_YEAR = re.compile(r"\b(?:1[4-9]|20)\d\d[a-z]?\b")
_PAGE_LIST = re.compile(r"[^.]{1,90}(?:[,:] |\.{3,} ?| {2,})\d{1,4}(?:[-–,; ]+\d{1,4}[nf]*)*\.?")
_PAGE_LIST_LINES = 8
_LONGEST_LINE = 300
# A title in a badly converted book can have the whole text under it.
_LARGEST_SHARE = 0.2


def bare_title(title: str, rules: Rules) -> str:
    """A title without its number, its word for a chapter and its closing stop."""
    number = r"(?:\d+(?:\.\d+)*|(?-i:[IVXLC]+|[A-Z](?:\.\d+)*))"
    label = rf"(?:{rules.numbered_title}) (?:{number}|\w+(?=[.:]|$))\b|{number}(?=[.:)])|\d+\b"
    return re.sub(rf"(?i)^(?:§ ?)?(?:{label})[\d.:)—– -]*", "", title).strip(" .:")


def indexable(manuscript: Manuscript, rules: Rules) -> list[int]:
    """The numbers of the passages to index."""
    passages = manuscript.passages
    left_out = _page_lists(passages)
    for title, numbers in _suspect_sections(manuscript, rules):
        left_out.update(_apparatus(title, numbers, passages, rules))
    return [
        number
        for number, passage in enumerate(passages)
        if number not in left_out and Role.EXCLUDED not in passage.role
    ]


def _suspect_sections(manuscript: Manuscript, rules: Rules) -> list[tuple[str, list[int]]]:
    """Each section whose title suggests apparatus, with the passages under it."""
    suspect = re.compile(f"{rules.unindexed_titles}|{rules.reference_titles}|{rules.list_titles}")
    titles = [bare_title(section.title, rules).lower() for section in manuscript.sections]
    holder: dict[int | None, int] = {}
    for number, section in enumerate(manuscript.sections):
        if suspect.fullmatch(titles[number]):
            holder[number] = number
        elif section.parent in holder:
            holder[number] = holder[section.parent]
    held = defaultdict(list)
    for number, passage in enumerate(manuscript.passages):
        if passage.section in holder:
            held[holder[passage.section]].append(number)
    passages = manuscript.passages
    most = _LARGEST_SHARE * sum(len(passage.text) for passage in passages)
    for owner, numbers in held.items():
        if sum(len(passages[number].text) for number in numbers) > most:
            held[owner] = [number for number in numbers if passages[number].section == owner]
    return [(titles[owner], numbers) for owner, numbers in held.items()]


def _apparatus(
    title: str, numbers: list[int], passages: Sequence[Passage], rules: Rules
) -> list[int]:
    """A chapter may be about references or about an index, so the title alone is not proof."""
    if re.fullmatch(rules.unindexed_titles, title):
        return numbers
    texts = [passages[n].text for n in numbers if Role.TITLE not in passages[n].role]
    if re.fullmatch(rules.reference_titles, title):
        cited = sum(bool(_YEAR.search(text)) or "http" in text for text in texts)
        return numbers if 3 * cited >= len(texts) else []
    lines = {number for number in numbers if _is_line(passages[number].text)}
    return sorted(lines) if 3 * len(lines) >= 2 * len(numbers) else []


def _is_line(text: str) -> bool:
    """Whether this reads as an item of a list of contents, not as sentences."""
    sentence = text.endswith((".", ":", "?")) and not text[-2:-1].isdigit() and text.count(" ") > 9
    return text.count("—") > 2 or (len(text) < _LONGEST_LINE and not sentence)


def _page_lists(passages: Sequence[Passage]) -> set[int]:
    """Runs of lines that end in page numbers."""

    def ends_in_pages(number: int) -> bool:
        passage = passages[number]
        if len(passage.text) > _LONGEST_LINE or not passage.text.rstrip(".nf")[-1:].isdigit():
            return False
        return Role.NOTE not in passage.role and bool(_PAGE_LIST.fullmatch(passage.text))

    runs = (list(run) for listed, run in groupby(range(len(passages)), ends_in_pages) if listed)
    return {number for run in runs if len(run) >= _PAGE_LIST_LINES for number in run}
