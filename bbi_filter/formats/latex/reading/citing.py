"""Citations, and the files that BibTeX or Biber reads."""

from collections.abc import Iterable

from bbi_filter.formats.citations import keys_of
from bbi_filter.formats.latex.reading.cursor import Cursor, uncommented
from bbi_filter.formats.latex.reading.reader import Reader
from bbi_filter.model.index import Heading, Mark, Place

CITED = "\0cited"
"""A citation finds its place as a mark does, and so travels as one of this index."""


def note_citations(reader: Reader, name: str, arguments: Iterable[Cursor]) -> None:
    for key in keys_of(name, [each.tex() for each in arguments]) if reader.printing else ():
        reader.prose.mark(Mark((Heading.of(key),), Place(0, 0), index=CITED))


def bibliography(reader: Reader, cursor: Cursor, name: str) -> None:
    cursor.optional()
    files = reader.files
    for listed in filter(None, map(str.strip, uncommented(cursor.argument().tex()).split(","))):
        stem = listed.removesuffix(".bib")
        path = files.find(stem, ".bib") or files.folders[0] / f"{stem}.bib"
        reader.apparatus.bibliographies.append(path)
    reader.prose.unsettle()
