"""Real books, joined and cut to a length, and written in each form that a command reads."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, tee
from operator import itemgetter
from pathlib import Path

import pypandoc
from msgspec.json import encode

from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.joining import split_paragraphs
from bbi_filter.formats.pandoc.nodes import Node, node, words
from bbi_filter.formats.pandoc.running import Text, read_texts
from bbi_filter.formats.pandoc.writers.clearing import clear_marks
from bbi_filter.model.manuscript import OPAQUE, Manuscript
from benchmarks.proofs.typesetting import by_latex

Chapter = list[Node]
"""The blocks of one file."""

CHAPTERS = 10
NEW_SENTENCE = "This sentence is new. "
_FILE_END = "BenchmarkFileEnd"
_FILES_READ_TOGETHER = 4
_WRITER_OPTIONS = ["--reference-location=block", "--syntax-highlighting=none", "--quiet"]


def prose(manuscript: Manuscript) -> str:
    """What bbi reads, as plain text: no listings and no markup."""
    return "\n\n".join(passage.text.replace(OPAQUE, "") for passage in manuscript.passages)


def paragraph(text: str) -> Node:
    return node("Para", words(text))


def edit_chapter(files: Sequence[Path]) -> None:
    """Add a sentence to a paragraph in the middle of the middle file."""
    text = (path := files[len(files) // 2]).read_text("utf-8")
    starts = [found.end() for found in re.finditer(r"\n\n(?=[A-Z][a-z])", text)] or [len(text)]
    at = starts[len(starts) // 2]
    path.write_text(text[:at] + NEW_SENTENCE + text[at:], "utf-8")


class Shelf:
    """Markdown files without their index marks. Each is read when first needed, and used once."""

    def __init__(self, files: Sequence[Path], folder: Path) -> None:
        self.folder = folder
        self._chapters = _unmarked(files)

    def chapters(self, length: int) -> list[Chapter]:
        """The first `length` words, to the end of a block; all that there are, if fewer."""
        self._chapters, chapters = tee(self._chapters)
        taken: list[Chapter] = []
        for blocks in chapters:
            taken.append([])
            for block in blocks:
                taken[-1].append(block)
                length -= _length(block)
                if length <= 0:
                    return taken
        return taken

    def sample(self, name: str, length: int) -> "Sample":
        """The first `length` words, in `CHAPTERS` files of about equal length."""
        blocks = [block for chapter in self.chapters(length) for block in chapter]
        ends = list(accumulate(map(_length, blocks)))
        numbers = (max(end - 1, 0) * CHAPTERS // ends[-1] for end in ends)
        files = groupby(zip(numbers, blocks, strict=True), itemgetter(0))
        return Sample([[block for _, block in rows] for _, rows in files], self.folder / name)


def _length(block: Node) -> int:
    return len(prose(read_ast(_document([block]))).split())


def _unmarked(files: Sequence[Path]) -> Iterator[Chapter]:
    for start in range(0, len(files), _FILES_READ_TOGETHER):
        some = files[start : start + _FILES_READ_TOGETHER]
        texts = [Text(str(path), "markdown", path.read_text("utf-8")) for path in some]
        for document in read_texts(texts):
            clear_marks(read_ast(document).mark_nodes)
            split_paragraphs(document["blocks"])
            yield document["blocks"]


def _document(blocks: Iterable[Node]) -> Node:
    return {"pandoc-api-version": [1, 23], "meta": {}, "blocks": list(blocks)}


@dataclass
class Sample:
    """One book. Each of its forms is written below `folder` when first asked for."""

    chapters: Sequence[Chapter]
    folder: Path

    @cached_property
    def document(self) -> Node:
        return _document(block for chapter in self.chapters for block in chapter)

    @cached_property
    def prose(self) -> str:
        return prose(read_ast(self.document))

    @cached_property
    def length(self) -> int:
        return len(self.prose.split())

    @cached_property
    def text(self) -> Path:
        return self.write("book.txt", self.prose)

    @cached_property
    def json(self) -> Path:
        return self.write("book.json", encode(self.document).decode())

    @cached_property
    def edited_json(self) -> Path:
        """With a paragraph in the middle of the book changed."""
        blocks = list(self.document["blocks"])
        paragraphs = [at for at, block in enumerate(blocks) if block["t"] == "Para"]
        at = paragraphs[len(paragraphs) // 2]
        blocks[at] = node("Para", [*words(NEW_SENTENCE), *blocks[at]["c"]])
        return self.write("edited.json", encode(_document(blocks)).decode())

    @cached_property
    def markdown_files(self) -> list[str]:
        return [f"{number:04}.md" for number in range(len(self.chapters))]

    @cached_property
    def markdown(self) -> Path:
        """The folder of `markdown_files`."""
        for name, text in zip(self.markdown_files, self._converted("markdown"), strict=True):
            self.write(f"markdown/{name}", text)
        return self.folder / "markdown"

    @cached_property
    def latex(self) -> Path:
        """A folder with `main.tex` and its chapters."""
        inputs = ""
        for number, text in enumerate(self._converted("latex")):
            self.write(f"latex/{number:04}.tex", text)
            inputs += f"\\input{{{number:04}}}\n"
        root = f"\\documentclass{{book}}\n\\begin{{document}}\n{inputs}\\end{{document}}\n"
        return self.write("latex/main.tex", root).parent

    @cached_property
    def docx(self) -> Path:
        """A folder with `book.docx`."""
        (folder := self.folder / "docx").mkdir(parents=True)
        pypandoc.convert_file(
            self.json, "docx", extra_args=["--quiet"], outputfile=folder / "book.docx"
        )
        return folder

    @cached_property
    def proofs(self) -> Path:
        """A folder with `markdown_files` and `proofs.pdf`. Needs pdflatex."""
        folder = shutil.copytree(self.markdown, self.folder / "proofs")
        by_latex(self.document, folder / "proofs.pdf")
        return folder

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def _converted(self, to: str) -> list[str]:
        """The text of each file. One run of pandoc writes them all."""
        end = paragraph(_FILE_END)
        document = _document(block for chapter in self.chapters for block in (*chapter, end))
        given = encode(document).decode()
        text = pypandoc.convert_text(given, to, "json", _WRITER_OPTIONS)
        return [part.strip() + "\n" for part in text.split(_FILE_END)[:-1]]
