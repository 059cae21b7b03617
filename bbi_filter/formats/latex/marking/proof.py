"""Read the marked book again, to show that it says what it said."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError, SafetyError
from bbi_filter.formats.latex.reading import LatexBook, read_again
from bbi_filter.formats.sources.edits import Insertion, inserted
from bbi_filter.formats.sources.source import Source
from bbi_filter.model.manuscript import Passage


def disturbed_passages(
    book: LatexBook,
    insertions: dict[Source, list[Insertion]],
    hosts: Sequence[int],
    settings: Settings,
) -> set[int]:
    """The passages that read differently with these marks, or in which one reads as no mark.

    `hosts` has the passage of each insertion.
    """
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
    surplus = Counter(mark.place.passage for mark in marked.marks)
    surplus.subtract([*hosts, *(mark.place.passage for mark in book.manuscript.marks)])
    return {number for number, count in surplus.items() if count}


def _content(passage: Passage) -> object:
    roles = [(run.start, run.end, run.role) for run in passage.runs if run.role]
    return passage.text, passage.role, passage.section, roles
