"""AsciiDoc: concealed index terms, and an `[index]` section for the converter to fill."""

import re

from bbi_filter.formats.pandoc.nodes import Node, raw_block
from bbi_filter.formats.pandoc.writers.inserting import replace_marks
from bbi_filter.formats.pandoc.writers.job import Job
from bbi_filter.formats.pandoc.writers.placing import Slot, place_indexes
from bbi_filter.model.index import Kind, Mark, at_most, joined
from bbi_filter.rendering.locators import Text
from bbi_filter.rendering.printed import PrintedIndex
from bbi_filter.rendering.spelling import as_text

# A character reference is the one escape that holds in every substitution.
_SPECIAL = re.compile(r"""[]\[(){}<>&"'\\*_`#^~+|,:;@$=]|-(?=-)|\.(?=\.)""")


def add_marks(job: Job) -> None:
    marks = (mark for mark, _ in job.all_marks() if mark.kind is not Kind.CLOSE)
    replace_marks(job, "asciidoc", ((mark.place, _term(mark)) for mark in marks))


def add_indexes(job: Job) -> None:
    def write(index: PrintedIndex, slot: Slot) -> list[Node]:
        identifier = slot.header["c"][1][0] if slot.header else slot.identifier
        anchor = f"[[{identifier}]]\n" * bool(identifier)
        heading = f"{anchor}[index]\n{'=' * (slot.level + 1)} {_escaped(index.title)}"
        return [raw_block("asciidoc", heading), *slot.headnote]

    place_indexes(job, job.by_anchor()[:1], write)


def _term(mark: Mark) -> str:
    term = ", ".join(_escaped(level.pieces) for level in at_most(3, mark.levels))
    if mark.target:
        term += f" {'>>' if mark.kind is Kind.SEE else '&>'} {_escaped(joined(mark.target))}"
    return f"((({term})))"


def _escaped(text: str | Text) -> str:
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", as_text(text))
