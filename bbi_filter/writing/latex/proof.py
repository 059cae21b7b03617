"""Read the marked book again, to show that it says what it said."""

from collections import Counter
from itertools import zip_longest

from bbi_filter.errors import InputError, SafetyError
from bbi_filter.manuscript import Passage
from bbi_filter.reading.latex import LatexBook, read_again
from bbi_filter.reading.source import Source
from bbi_filter.settings import Settings
from bbi_filter.writing.sources.edits import Insertion, inserted


def disturbed_passages(
    book: LatexBook, insertions: dict[Source, list[Insertion]], settings: Settings
) -> set[int]:
    """The passages that read differently with these marks. Each mark must read as one, too."""
    if not insertions:
        return set()
    texts = {source: inserted(source.text, rows)[0] for source, rows in insertions.items()}
    try:
        marked = read_again(book, texts, settings)
    except InputError as error:
        raise SafetyError(f"the marked book would not be readable: {error}") from None
    before, after = book.manuscript.passages, marked.passages
    differing = [
        number
        for number, (old, new) in enumerate(zip_longest(before, after))
        if not (old and new and _content(old) == _content(new))
    ]
    if differing:
        # Once a passage has split or joined another, all later ones differ.
        return set(differing if len(before) == len(after) else differing[:1])
    gained = len(marked.marks) - len(book.manuscript.marks)
    lost = Counter(m.levels for m in book.manuscript.marks) - Counter(
        m.levels for m in marked.marks
    )
    if lost or gained != sum(map(len, insertions.values())):
        raise SafetyError("LaTeX would not read every mark as a mark")
    return set()


def _content(passage: Passage) -> object:
    roles = [run[:3] for run in passage.runs if run.role]
    return passage.text, passage.role, passage.section, roles
