"""What a place is called in a book that has no pages: a short title and a paragraph's number."""

import re
from collections import Counter

from bbi_filter.model.index import Locator, Piece, Place, Style
from bbi_filter.model.manuscript import OPAQUE, VERBATIM, Manuscript, Passage, Role
from bbi_filter.rendering.spelling import as_text
from bbi_filter.rendering.words import PILCROW, IndexWords

Text = tuple[Piece, ...]

# In characters:
_LONGEST_NAME = 26
_LONGEST_TERM = 60
_BESIDE_TERM = 22

_PART = re.compile(r"(?i)(?:part|book|volume|teil|buch|band) (?:\d+|[ivxl]+|one|two|three|four)\b")
_MAIN_TITLE = re.compile(r"\w+ (?:\d+|[IVXLC]+)(?=\.? )|.{4,}?(?=[:;] | ?—| [–(])")
_SENTENCE_END = re.compile(r"(?<=[a-z\d]{3})[.?!]['\"’”)]* |[。！？]")
_WITHIN = Piece(" › ")


class Labels:
    """Titles are used, since only the book's own build knows whether it numbers its sections."""

    def __init__(
        self, manuscript: Manuscript, words: IndexWords, by_section: bool, sign: str = PILCROW
    ) -> None:
        """Paragraphs are counted from the start of their chapter, or else of their section."""
        self._manuscript, self._sign = manuscript, sign
        chapters = _chapters(manuscript)
        self._units = list(range(len(chapters))) if by_section else chapters
        self._names = _distinct_names(manuscript, _titles(manuscript, words), self._units, chapters)
        self._paragraphs = _paragraph_numbers(manuscript, self._units)

    def of(self, place: Place) -> tuple[Text, int]:
        unit = self._units[self._manuscript.passages[place.passage].section]
        return self._names[unit], self._paragraphs[place.passage]

    def span(self, place: Place, until: Place | None = None) -> tuple[Text, Text]:
        """The title, and what follows it: `¶4`, `¶4–9` or `¶4 – Wind ¶2`."""
        (title, first), (other, last) = self.of(place), self.of(until or place)
        start = f"{self._sign}{first}"
        if other != title:
            return title, (Piece(f"{start} – "), *other, Piece(f" {self._sign}{last}"))
        return title, (Piece(f"{start}–{last}" if last > first else start),)

    def text(self, place: Place, until: Place | None = None) -> str:
        return " ".join(map(as_text, self.span(place, until)))


def _chapters(manuscript: Manuscript) -> list[int]:
    """For each section, its chapter. A part is none, nor is a heading over the whole book."""
    sections = manuscript.sections
    alone = sum(section.level == 1 for section in sections) == 1
    chapters: list[int] = []
    for number, section in enumerate(sections):
        parent = sections[section.parent or 0]
        opens = not parent.level or (parent.level == 1 and (alone or _PART.match(parent.title)))
        chapters.append(number if opens else chapters[section.parent or 0])
    return chapters


def _distinct_names(
    manuscript: Manuscript, titles: list[Text], units: list[int], chapters: list[int]
) -> dict[int, Text]:
    """Short names; where two are alike, whole titles, then after their parents', then counted."""
    short = [_set_off(_shortened(title)) for title in titles]
    parents = [section.parent or 0 for section in manuscript.sections]

    def after(above: int, name: Text) -> Text:
        return (*short[above], _WITHIN, *name) if above else name

    def choices(unit: int) -> list[Text]:
        whole = _set_off(titles[unit])
        above = chapters[unit] if chapters[unit] != unit else 0
        nested = after(above if above != parents[unit] else 0, after(parents[unit], short[unit]))
        return [after(above, short[unit]), after(above, whole), nested]

    options = {unit: choices(unit) for unit in units if unit or _has_opening_text(manuscript)}
    uses = Counter(name for names in options.values() for name in set(names))
    names, seen = {}, Counter[Text]()
    for unit, offered in options.items():
        name = next((name for name in offered if uses[name] == 1), offered[0])
        seen[name] += 1
        names[unit] = name if seen[name] == 1 else (*name, Piece(f" ({seen[name]})"))
    return names


def _has_opening_text(manuscript: Manuscript) -> bool:
    return any(not passage.section for passage in manuscript.passages)


def _shortened(title: Text) -> Text:
    text = "".join(piece.text for piece in title)
    if len(as_text(title)) <= _LONGEST_NAME:
        return title
    main = _MAIN_TITLE.match(text)
    whole = bool(main and main.end() <= _LONGEST_NAME)
    space = text.rfind(" ", _LONGEST_NAME // 2, _LONGEST_NAME)
    room = main.end() if main and whole else space if space > 0 else _LONGEST_NAME
    kept = []
    for piece in title:
        if room > 0:  # Code and maths cannot be cut.
            cut = piece.style is Style.PLAIN and room <= len(piece.text)
            kept.append(Piece(piece.text[:room].rstrip(",;: ")) if cut else piece)
        room -= len(piece.text)
    return (*kept, *[Piece("…")] * (not whole and tuple(kept) != title))


def _set_off(name: Text) -> Text:
    """A name must not read as a page number, nor hold the signs that part locators."""
    name = tuple(
        Piece(re.sub(r"[:;] ", " – ", piece.text)) if piece.style is Style.PLAIN else piece
        for piece in name
    )
    dated = re.fullmatch(r"\d{3}[\W\d]*", "".join(piece.text for piece in name))
    return (Piece("“"), *name, Piece("”")) if dated else name


def _paragraph_numbers(manuscript: Manuscript, units: list[int]) -> list[int]:
    """A title has the number of the next paragraph and a note that of its own. A table is one."""
    counts: Counter[int] = Counter()
    numbers, in_table = [], False
    roles = {passage.role for passage in manuscript.passages}
    kinds = {role: (Role.NOTE in role, Role.TITLE in role, Role.TABLE in role) for role in roles}
    for passage in manuscript.passages:
        unit, (note, title, table) = units[passage.section], kinds[passage.role]
        if not note:
            counts[unit] += not (title or (in_table and table))
            in_table = table
        numbers.append(max(counts[unit] + title, 1))
    return numbers


def context_of(manuscript: Manuscript, locator: Locator) -> str:
    """A few words round the term, or the title in which it stands."""
    number, end = locator.place
    if not locator.length and (titles := titles_before(manuscript, locator.place)):
        return _WITHIN.text.join(_excerpt(title, 0, _LONGEST_TERM) for title in titles)
    passage = manuscript.passages[number]
    end = min(end, len(passage.text))
    return _excerpt(passage, end - min(locator.length or _BESIDE_TERM // 2, _LONGEST_TERM), end)


def titles_before(manuscript: Manuscript, place: Place) -> list[Passage]:
    """A title takes no mark, so its marks stand after the first word of the text below it."""
    passages = manuscript.passages
    if Role.TITLE in passages[place.passage].role:
        return [passages[place.passage]]
    titles: list[Passage] = []
    for number in range(place.passage - 1, max(place.passage - 3, -1), -1):
        end = Place(number, len(passages[number].text))
        if Role.TITLE not in passages[number].role or manuscript.markable_place(end) != place:
            break
        titles.insert(0, passages[number])
    return titles


def _excerpt(passage: Passage, start: int, end: int) -> str:
    """Whole words on both sides, where the script has spaces, and from one sentence."""
    text = passage.text
    first, last = max(start - _BESIDE_TERM, 0), min(end + _BESIDE_TERM, len(text))
    before, after = "…" * bool(first), "…" * (last < len(text))
    if stops := list(_SENTENCE_END.finditer(text, max(first - 4, 0), start)):
        first, before = stops[-1].end(), ""
    elif before:
        first = text.find(" ", first, start) + 1 or first
    if stop := _SENTENCE_END.search(text, end, last + 1):
        last, after = stop.end(), ""
    elif after and (space := text.rfind(" ", end, last + 1)) > 0:
        last = space
    words = as_text(_styled(passage, first, last)).replace(OPAQUE, "…").strip()
    return before + words.strip("… ").rstrip(",;:") + after


def _titles(manuscript: Manuscript, words: IndexWords) -> list[Text]:
    sections = manuscript.sections
    titles: list[Text] = [(Piece(manuscript.title or words.beginning),)]
    for section in sections[1:]:
        # One with neither title nor number reads as more of the section before it.
        name = section.title or section.number
        titles.append((Piece(name),) if name else titles[-1])
    for passage in manuscript.passages:
        if Role.TITLE in passage.role and passage.text == sections[passage.section].title:
            titles[passage.section] = _styled(passage, 0, len(passage.text))
    return [section.label or title for section, title in zip(sections, titles, strict=True)]


def section_names(manuscript: Manuscript, words: IndexWords) -> list[Text]:
    """The locators of bbi 0.1: each title, after its parent's where several sections share it."""
    sections, titles = manuscript.sections, _titles(manuscript, words)
    uses = Counter(section.title for section in sections)
    return [
        (*titles[section.parent], Piece(" / "), *title)
        if uses[section.title] > 1 and section.parent
        else title
        for section, title in zip(sections, titles, strict=True)
    ]


def _styled(passage: Passage, start: int, end: int) -> Text:
    """A stretch of the text, widened to hold all of any code or maths that it touches."""
    pieces, done = [], start
    for run in passage.runs_between(start, end):
        if run.role and run.role & VERBATIM:
            style = Style.MATH if Role.MATH in run.role else Style.CODE
            pieces.append(Piece(passage.text[done : run.start]))
            pieces.append(Piece(passage.text[run.start : run.end], style))
            done = run.end
    return tuple(piece for piece in (*pieces, Piece(passage.text[done:end])) if piece.text)
