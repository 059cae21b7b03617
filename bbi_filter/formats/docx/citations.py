"""Whom a Word file cites. Citation managers store the works in each field, and Word in a part."""

import base64
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bbi_filter.formats.citations import authors_of
from bbi_filter.formats.docx.elements import Element, XmlError, parse
from bbi_filter.formats.docx.package import Package
from bbi_filter.model.names import Name

CITING = re.compile(r"\s*(CITATION\b|ADDIN (ZOTERO_ITEM|CSL_CIT|EN\.CITE\s|Citavi))|MENDELEY_CIT")
"""The start of such a field's instruction, or of such a content control's tag."""
_TAGS = re.compile(r'(?:^\s*CITATION|\\m)\s+"?([^\s"]+)')


@dataclass
class CitedWorks:
    """A citation's key is its whole instruction. Nothing is parsed until authors are asked for."""

    keys: list[tuple[str, Package]] = field(default_factory=list)

    def __call__(self, instead: Sequence[Path]) -> dict[str, list[Name]]:
        packages = {package.path: package for _, package in self.keys}
        sources = {path: dict(_sources(package)) for path, package in packages.items()}
        works = {}
        for key, package in self.keys:
            # A citation that cannot be read is reported as missing from the bibliography.
            with suppress(ValueError, LookupError, TypeError, XmlError):
                works[key.casefold()] = _authors(key, sources[package.path])
        return works


def _authors(key: str, sources: dict[str, list[Name]]) -> list[Name]:
    if tags := _TAGS.findall(key) * key.lstrip().startswith("CITATION"):
        return [name for tag in tags for name in sources[tag]]
    if key.lstrip().startswith("ADDIN EN.CITE"):
        data = key.partition("EN.CITE")[2].strip()
        xml = data.encode() if data.startswith("<") else base64.b64decode(data).strip(b"\0")
        return [name for each in _all(parse(xml), "contributors") for name in _endnote(each)]
    if key.startswith("MENDELEY"):
        key = base64.b64decode(key.partition("_v3_")[2] + "==").decode()
    citation = json.JSONDecoder().raw_decode(key, key.index("{"))[0]
    return [name for item in citation["citationItems"] for name in authors_of(item["itemData"])]


def _endnote(contributors: Element) -> Iterator[Name]:
    """A comma follows the surname, or the whole name of an organization."""
    lists = _all(contributors, "authors") or _all(contributors, "secondary-authors")
    for author in lists[0].children if lists else ():
        text = _text(author, "author")
        first, _, last = text.rpartition(" ")
        parts = [part.strip() for part in text.split(",", 2)] if "," in text else [last, first]
        surname, forenames, suffix, *_ = *parts, ""
        yield from [Name(surname, forenames, suffix=suffix)] * bool(surname)


def _sources(package: Package) -> Iterator[tuple[str, list[Name]]]:
    """Word's own list of works, by tag."""
    for source in (each for part in package.custom_parts() for each in _all(part.root, "Source")):
        roles = {each.name: each for top in _all(source, "Author")[:1] for each in top.children}
        role = roles.get("Author") or roles.get("Editor") or source
        names = [
            Name(_text(person, "Last"), _text(person, "First", "Middle"))
            for person in _all(role, "Person")
        ]
        names.append(Name(_text(role, "Corporate"), ""))
        yield _text(source, "Tag"), [name for name in names if name.surname]


def _all(element: Element, name: str) -> list[Element]:
    return [each for each in element.walk() if each.name == name]


def _text(element: Element, *names: str) -> str:
    found = (each for name in names for each in _all(element, name))
    return " ".join(" ".join("".join(x.text for x in each.walk()) for each in found).split())
