"""Books of awkward shapes, made from the words of a real one."""

from collections.abc import Iterator

from bbi_filter.formats.pandoc.nodes import Node, attributes, node, words
from benchmarks.speed.samples import Chapter, Sample, paragraph

TERM = "harbour"
# With 200,000 words: 10,000 sections, 50,000 mentions and 500 files.
_PER_SECTION, _PER_MENTION, _PER_FILE = 20, 4, 400
_PER_PARAGRAPH, _PER_TITLE = 100, 3


def shapes(book: Sample) -> Iterator[tuple[str, Sample]]:
    text = book.prose.split()
    sections = [block for part in _cut(text, _PER_SECTION) for block in _section(part)]
    files = [_section(part) for part in _cut(text, _PER_FILE)]
    repeated = [TERM if at % _PER_MENTION == 1 else word for at, word in enumerate(text)]
    chapters = {
        "One paragraph": [[paragraph(" ".join(text))]],
        f"{len(_cut(text, _PER_SECTION)):,} sections": [sections],
        f"One term {repeated.count(TERM):,} times": [_paragraphs(repeated)],
        f"{len(files):,} files": files,
    }
    for number, (name, shaped) in enumerate(chapters.items()):
        yield name, Sample(shaped, book.folder / f"shape-{number}")


def _section(text: list[str]) -> Chapter:
    title = node("Header", 1, attributes(), words(" ".join(text[:_PER_TITLE])))
    return [title, *_paragraphs(text[_PER_TITLE:])]


def _paragraphs(text: list[str]) -> list[Node]:
    return [paragraph(" ".join(part)) for part in _cut(text, _PER_PARAGRAPH)]


def _cut(text: list[str], length: int) -> list[list[str]]:
    return [text[start : start + length] for start in range(0, len(text), length)]
