"""A Word file as plain text with its index fields in it.

`bbi.lock` knows marks by the words around them. In this form it serves for a Word file as for
any other source, however a word processor has rewritten the XML.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from bbi_filter.config.lock import Record
from bbi_filter.formats.docx.document import Document, Field
from bbi_filter.formats.docx.fields import Instruction
from bbi_filter.formats.sources.ownership import CONTEXT_WORDS
from bbi_filter.formats.sources.splicing import spliced, without
from bbi_filter.model.index import Place, joined
from bbi_filter.rendering.spelling import as_text
from bbi_filter.tex.makeindex import find_commands, parse_mark

RANGE_NAME = re.compile(r"_bbi\d+")
"""Of bbi's bookmarks. The underscore hides them from Word's list."""


def label(instruction: Instruction) -> str:
    """What is left of a field once LibreOffice has saved it, which drops switches and escapes."""
    if instruction.name == "INDEX":
        # Word's dialog writes the last two, so an index made with it is never taken for bbi's.
        words = [f"\\{letter}" for letter in "fcz" if letter in instruction.switches]
    else:
        entry = re.split(r'\\\\|\\(?![:;"])', instruction.argument)[0]
        words = re.findall(r'[^\s\\":]+', entry.replace("\\;", ";"))
    return "{" + " ".join([instruction.name, *words]) + "}"


def has_gained_switches(field: Field, record: Record) -> bool:
    """Whether the author has edited a mark of bbi's where its label does not show it."""
    switches = field.instruction.switches
    for command in find_commands(record.entry):
        mark = parse_mark(command.entry, field.place)
        target, text = (
            re.sub(r"\W", "", as_text(t)) for t in (joined(mark.target), switches.get("t", ""))
        )
        return bool(
            "i" in switches
            or ("b" in switches and not mark.principal)
            or ("r" in switches and not RANGE_NAME.fullmatch(switches["r"]))
            or (text and not (target and text.endswith(target)))
        )
    return False


class Transcript:
    def __init__(self, document: Document) -> None:
        texts = [paragraph.text for paragraph in document.paragraphs] or [""]
        # The indexes stand between the last words and the first, so either may be edited.
        closing = " ".join(" ".join(texts[-CONTEXT_WORDS:]).split()[-CONTEXT_WORDS:])
        opening = " ".join(" ".join(texts[:CONTEXT_WORDS]).split()[:CONTEXT_WORDS])
        self.indexes_at = Place(len(texts), len(closing))
        texts.append(f"{closing} {opening}")
        self._starts = [0, *accumulate(len(text) + 2 for text in texts)]
        bare = "\n\n".join(texts)
        rows = [(self._bare_offset(field.place), field) for field in document.named("XE")]
        rows += [(self._bare_offset(self.indexes_at), field) for field in document.named("INDEX")]
        rows.sort(key=lambda row: row[0])
        self.fields: dict[int, Field] = {}
        """By offset in `text`."""
        pieces, done, added = [], 0, 0
        self._added = [(-1, 0)]
        for at, field in rows:
            self.fields[at + added] = field
            pieces += [bare[done:at], text := label(field.instruction)]
            done, added = at, added + len(text)
            self._added.append((at, added))
        self.text = "".join([*pieces, bare[done:]])

    def offset(self, place: Place) -> int:
        """In `text`, before any fields that stand there."""
        at = self._bare_offset(place)
        return at + self._added[bisect_left(self._added, (at, 0)) - 1][1]

    def fields_among(self, removed: Iterable[tuple[int, str]]) -> list[Field]:
        """`removed` are labels, each with its offset in the text that is left without them."""
        found, gone = [], 0
        for at, text in removed:
            found.append(self.fields.get(at + gone))
            gone += len(text)
        return list(filter(None, found))

    def without(self, fields: Iterable[Field]) -> str:
        going = set(fields)
        starts = ((at, field) for at, field in self.fields.items() if field in going)
        return without(self.text, ((at, at + len(label(f.instruction))) for at, f in starts))

    def _bare_offset(self, place: Place) -> int:
        return self._starts[place.passage] + place.offset


def listing(document: Document) -> bytes:
    """For a diff: a line for each paragraph, with its index fields and bbi's bookmarks in full."""
    rows: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for field in document.named("XE"):
        rows[field.place.passage].append((field.place.offset, _in_full(field.instruction)))
    for name, opening, closing in document.bookmarks:
        for anchor, word in ((opening, "start"), (closing, "end")) * bool(RANGE_NAME.match(name)):
            rows[anchor.place.passage].append((anchor.place.offset, f"{{{word} {name}}}"))
    lines = [
        spliced(paragraph.text, ((at, at, text) for at, text in sorted(rows[number])))
        for number, paragraph in enumerate(document.paragraphs)
    ]
    lines += [_in_full(field.instruction) for field in document.named("INDEX")]
    return "".join(f"{line}\n" for line in lines).encode()


def _in_full(instruction: Instruction) -> str:
    name, argument, switches = instruction
    # LibreOffice ends an entry with an empty level.
    words = [name, *[f'"{argument.removesuffix(": ")}"'] * bool(argument)]
    words += [f"\\{key}" + f' "{value}"' * bool(value) for key, value in switches.items()]
    return "{" + " ".join(words) + "}"
