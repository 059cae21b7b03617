"""Which passages an index covers: not the contents, thanks, bibliography or an old index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bbi_filter.analysis.languages.rules import Rules
from bbi_filter.model.manuscript import OPAQUE, Manuscript, Passage, Role, looks_like_title

_YEAR_OR_URL = re.compile(r"\b(?:1[4-9]|20)\d\d[a-z]?\b|http")
# `[12]`, `Quill, M.`, `Quill, Martha.`, `Quill MT,` or `Martha Quill (1990).`
_CITATION_START = re.compile(
    r"\[\w+\+?\d*\]|[\w'’-]+(?: [\w'’-]+)?(?:, (?:[A-Z]\w* ?){1,2}[.(:]| [A-Z]{1,3}[,.])"
    r"|[^()]{1,80}\(\d{4}[a-z]?\)[.:]"
)
_CITATION_END = re.compile(rf"(?:[,.:;]\s*[\d(][\d():–-]*|http\S*|[,.:]\s{OPAQUE})\.?$")
_ASIDE = re.compile(r" \([^()]*\)")
_SENTENCE_END = re.compile(r"(?<=[.?!])[”’\"]?\s")
_FEWEST_CITATIONS = 3
_LONGEST_TITLE = 80
_LONGEST_ABSTRACT = 8000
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
    suspect = re.compile(f"{rules.unindexed_titles}|{rules.reference_titles}|{rules.list_titles}")
    most = _LARGEST_SHARE * sum(len(passage.text) for passage in passages)
    left_out = _page_lists(passages) | _front_matter(manuscript, rules, suspect)
    for title, numbers in (
        *_suspect_sections(manuscript, rules, suspect, most),
        *_suspect_lines(passages, rules, suspect, most),
    ):
        left_out.update(_apparatus(title, numbers, passages, rules))
    return [
        number
        for number, passage in enumerate(passages)
        if number not in left_out and Role.EXCLUDED not in passage.role
    ]


def _front_matter(manuscript: Manuscript, rules: Rules, suspect: re.Pattern[str]) -> set[int]:
    """The title page, the declaration and the like, up to the book's first prose."""
    passages, found = manuscript.passages, set[int]()
    imprint = re.compile(rules.imprint, re.IGNORECASE)
    for section, group in groupby(range(len(passages)), lambda number: passages[number].section):
        numbers = list(group)
        if numbers[-1] + 1 == len(passages):
            break
        above = manuscript.ancestry(section)
        titles = [bare_title(manuscript.sections[each].title, rules).lower() for each in above]
        # Only a title page is known by its text, so a numbered chapter keeps what it quotes.
        numbered = bool(manuscript.sections[section].number)
        body = [passages[number] for number in numbers[bool(section) :]]
        prose = [each for each in body if not _is_line(each.text) and not imprint.search(each.text)]
        if any(re.fullmatch(rules.front_titles, title) for title in titles):
            if _length(passages, numbers) > _LONGEST_ABSTRACT:
                break
            found.update(numbers)
        elif any(suspect.fullmatch(t) or re.fullmatch(rules.preface_titles, t) for t in titles):
            continue
        elif prose and section:
            break
        elif prose:
            found.update(number for number in numbers if imprint.search(passages[number].text))
        elif any(imprint.search(each.text) for each in body) or (
            not numbered and _is_display(body)
        ):
            found.update(numbers)
    return found


def _is_display(passages: Sequence[Passage]) -> bool:
    """Whether these are lines set out as on a title page."""
    return bool(passages) and not any(p.role or p.text[-1:] in ".?!:" for p in passages)


def _suspect_sections(
    manuscript: Manuscript, rules: Rules, suspect: re.Pattern[str], most: float
) -> list[tuple[str, list[int]]]:
    """Each section whose title suggests apparatus, with the passages under it."""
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
    for owner, numbers in held.items():
        if _length(passages, numbers) > most:
            held[owner] = [number for number in numbers if passages[number].section == owner]
    return [(titles[owner], numbers) for owner, numbers in held.items()]


def _suspect_lines(
    passages: Sequence[Passage], rules: Rules, suspect: re.Pattern[str], most: float
) -> Iterator[tuple[str, list[int]]]:
    """The same for a title typed as a paragraph. It holds all up to the next title."""
    held: dict[int, list[int]] = {}
    start = None
    for number, passage in enumerate(passages):
        short = not passage.role and len(passage.text) < _LONGEST_TITLE
        if short and suspect.fullmatch(passage.text.rstrip(":").lower()):
            start = number
        elif Role.TITLE in passage.role or (short and looks_like_title(passage.text, passage.runs)):
            start = None
        if start is not None:
            held.setdefault(start, []).append(number)
    for start, numbers in held.items():
        title = passages[start].text.rstrip(":").lower()
        # Nothing shows where the text resumes, so what follows prose is kept.
        unsure = re.fullmatch(rules.unindexed_titles, title) and passages[start].section
        if (unsure or _length(passages, numbers) > most) and not _cites(passages, numbers):
            numbers = numbers[:2]
        yield title, numbers


def _length(passages: Sequence[Passage], numbers: Iterable[int]) -> int:
    return sum(len(passages[number].text) for number in numbers)


def _apparatus(
    title: str, numbers: list[int], passages: Sequence[Passage], rules: Rules
) -> list[int]:
    """A chapter may be about references or about an index, so the title alone is not proof."""
    if re.fullmatch(rules.unindexed_titles, title):
        return numbers
    if re.fullmatch(rules.reference_titles, title):
        if _cites(passages, numbers):
            return numbers
        runs = groupby(numbers, lambda number: _is_citation(passages[number].text))
        lists = (list(run) for cited, run in runs if cited)
        return [number for run in lists if len(run) >= _FEWEST_CITATIONS for number in run]
    lines = {number for number in numbers if _is_line(passages[number].text)}
    return sorted(lines) if 3 * len(lines) >= 2 * len(numbers) else []


def _cites(passages: Sequence[Passage], numbers: list[int]) -> bool:
    """Whether these are a list of works. A review of the literature names years too."""
    texts = [passages[n].text for n in numbers[1:] if Role.TITLE not in passages[n].role]
    dated = sum(bool(_YEAR_OR_URL.search(text)) for text in texts)
    prose = sum(len(text) for text in texts if _is_prose(text))
    return 3 * dated >= len(texts) and 2 * prose <= sum(map(len, texts))


def _is_citation(text: str) -> bool:
    return bool(_YEAR_OR_URL.search(text)) and not _is_prose(text)


def _is_prose(text: str) -> bool:
    """Whether this is mostly sentences, and neither starts nor ends as a citation does."""
    if _CITATION_START.match(text):
        return False
    text = _ASIDE.sub("", text)
    sentences = [sentence.split() for sentence in _SENTENCE_END.split(text)]
    running = (
        len(words)
        for words in sentences
        if len(words) > 3 and 5 * sum(map(str.islower, words)) >= 2 * len(words)
    )
    return 4 * sum(running) > 3 * sum(map(len, sentences)) and not _CITATION_END.search(text[-200:])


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
