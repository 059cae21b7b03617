"""HTML anchors in the chapters, and links to them from an index page."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import quote

from bbi_filter.formats.markdown.chapters import MarkdownBook
from bbi_filter.formats.markdown.marking.gaps import Gap, Gaps
from bbi_filter.formats.markdown.marking.placing import Placed, place_marks
from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.sources.edits import Insertion
from bbi_filter.model.index import Index, Mark, Place

_ANCHOR = re.compile(r'<a id="(bbi-[a-z0-9-]+)" class="bbi-term"></a>')


def located_marks(index: Index) -> list[Mark]:
    """One mark for each place at which a locator starts, the author's locators included."""
    marks: dict[Place, Mark] = {}
    for _, levels, entry in index.walk():
        for locator in entry.locators:
            if locator.place not in marks or locator.length > marks[locator.place].length:
                marks[locator.place] = Mark(levels, locator.place, length=locator.length)
    return [marks[place] for place in sorted(marks)]


def anchor_names(book: MarkdownBook, marks: list[Mark]) -> Iterator[str]:
    """Names made of the heading and a count, so that an edit elsewhere leaves them as they are."""
    taken = {
        (file.chapter, name) for file in book.files.values() for name in _ANCHOR.findall(file.text)
    }
    counts: Counter[tuple[Path, str]] = Counter()
    for mark in marks:
        chapter = chapter_of(book, mark.place)
        letters = unicodedata.normalize("NFKD", mark.levels[0].text).encode("ascii", "ignore")
        slug = "-".join(["bbi", *re.findall(r"[a-z0-9]+", letters.decode().lower()[:30])])
        name = ""
        while not name or (chapter, name) in taken:
            counts[chapter, slug] += 1
            name = f"{slug}-{counts[chapter, slug]}"
        yield name


def chapter_of(book: MarkdownBook, place: Place) -> Path:
    file = book.files.get(book.manuscript.passages[place.passage].file)
    return file.chapter if file else book.project.chapters[0].path


def link_to(book: MarkdownBook, place: Place, page: Path, name: str) -> str:
    """The URL, from `page`, of the chapter that holds a place, and of an anchor in it."""
    chapter = chapter_of(book, place)
    if book.project.flavour is Flavour.MDBOOK and chapter.name.lower() == "readme.md":
        chapter = chapter.with_name("index.md")
    return quote(Path(os.path.relpath(chapter, page.parent)).as_posix()) + f"#{name}" * bool(name)


def place_anchors(
    book: MarkdownBook, index: Index, page: Path, writable: Collection[str]
) -> tuple[dict[str, list[Placed]], dict[Place, str]]:
    """The anchors to insert, and the URL of each locator. An anchor that is there is used again."""
    gaps, names, new = Gaps(book, writable), {}, []
    marks = located_marks(index)
    for mark in marks:
        gap = gaps.near(mark.place)
        if gap and (present := _ANCHOR.match(book.files[gap.file].text, gap.offset)):
            names[mark.place] = gap.place, present[1]
        else:
            new.append(mark)
    fresh = dict(zip((mark.place for mark in new), anchor_names(book, new), strict=True))

    def spell(mark: Mark, gap: Gap, free_from: int) -> Insertion:
        return Insertion(gap.offset, f'<a id="{fresh[mark.place]}" class="bbi-term"></a>')

    placed = place_marks(book, new, spell, writable)
    for row in (row for rows in placed.values() for row in rows):
        names[row.mark.place] = row.gap.place, fresh[row.mark.place]
    links = {}
    for mark in marks:
        place, name = names.get(mark.place, (mark.place, ""))
        links[mark.place] = link_to(book, place, page, name)
    return placed, links
