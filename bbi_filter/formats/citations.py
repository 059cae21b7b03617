"""The keys that a book cites, and who wrote each work. pandoc parses the bibliographies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bbi_filter.errors import InputError
from bbi_filter.formats.pandoc.nodes import meta_value
from bbi_filter.model.names import Name

_READERS = {".bibtex": "bibtex", ".json": "csljson", ".ris": "ris", ".xml": "endnotexml"}
_CITING = re.compile(
    r"(?!no|set|new|renew|declare|bbi)\w*(cite(?!style|reset|setup|indextrue)\w*|cquote)",
    re.IGNORECASE,
)
_COMMAND = re.compile(r"\\(\w+)\*?((?:\s*(?:\[[^][]*\]|\([^()]*\)|\{[^{}]*\}))+)")
_ARGUMENT = re.compile(r"\[[^][]*\]|\([^()]*\)|\{([^{}]*)\}")


def keys_of(command: str, arguments: Sequence[str]) -> list[str]:
    """What a LaTeX command cites, if it is one of the many whose names say that they do."""
    if "volcite" in command.lower():  # A volume precedes each key.
        arguments = arguments[1::2]
    elif command.endswith("cquote"):  # The quotation follows it.
        arguments = arguments[-2:-1]
    listed = re.sub(r"%.*", "", ",".join(arguments)) if _CITING.fullmatch(command) else ""
    return [key for part in listed.split(",") if len(key := part.strip()) and " " not in key]


def keys_in_tex(tex: str) -> list[str]:
    found = _COMMAND.match(tex)
    return keys_of(found[1], _ARGUMENT.findall(found[2])) if found else []


@dataclass
class Bibliography:
    """Nothing is read until the authors are asked for."""

    files: list[Path] = field(default_factory=list)
    references: Any = None
    """CSL records that stand in the document's own metadata."""

    def __call__(self, instead: Sequence[Path]) -> dict[str, list[Name]]:
        if not (files := instead or self.files) and not self.references:
            raise InputError(
                "bbi: the index of authors needs the book's bibliography. "
                'Name it in bbi.toml: bibliography = ["works.bib"]'
            )
        lists = (*map(_references, dict.fromkeys(files)), self.references)
        return {
            key.strip().casefold(): list(authors_of(work))
            for works in lists
            for work in _records(works)
            for key in (str(work.get("id")), *_parts(work, "other-ids").split(","))
        }


def _references(path: Path) -> Any:
    import yaml

    from bbi_filter.formats.pandoc.running import decoded, run_pandoc

    if not path.is_file():
        advice = 'name the right one in bbi.toml, as in bibliography = ["works.bib"]'
        raise InputError(f"there is no such bibliography; {advice}", path)
    data, suffix = path.read_bytes(), path.suffix.lower()
    if suffix in (".yaml", ".yml"):
        try:
            found = next(yaml.safe_load_all(data), None)
        except yaml.YAMLError as error:
            raise InputError(f"is not YAML: {' '.join(str(error).split())}", path) from None
        return found.get("references") if isinstance(found, dict) else found
    if _READERS.get(suffix, "bibtex") == "bibtex":
        # BibTeX parts names at this word in any case, and some journals export it so.
        data = re.sub(rb"(?<=\s)A(?:ND|nd)(?=\s)", b"and", data)
    options = [f"--from={_READERS.get(suffix, 'biblatex')}", "--to=json"]
    [line] = run_pandoc(options, data, [str(path)], len(data), path.parent)
    meta = decoded(line, str(path))["meta"]
    return meta_value(meta["references"]) if "references" in meta else None


def _records(value: Any) -> list[dict[str, Any]]:
    listed = value if isinstance(value, list) else [value]
    return [each for each in listed if isinstance(each, dict)]


def authors_of(work: dict[str, Any]) -> Iterator[Name]:
    """The editors stand in where a work has no author, as they do in its citation."""
    for person in _records(work.get("author") or work.get("editor")):
        surname = _parts(person, "non-dropping-particle", "family") or _parts(person, "literal")
        # BibTeX's "and others" is nobody.
        if surname and surname != "others":
            forenames = _parts(person, "given", "dropping-particle")
            yield Name(surname, forenames, suffix=_parts(person, "suffix"))


def _parts(person: dict[str, Any], *keys: str) -> str:
    text = " ".join(" ".join(str(person.get(key) or "") for key in keys).split())
    return re.sub(r"(?<=['’-]) ", "", text)
