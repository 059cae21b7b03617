"""MyST's roles, and the index entries that Sphinx and mystmd make of an `{index}`."""

import re
from collections.abc import Iterable, Iterator
from itertools import permutations

from bbi_filter.formats.markdown.projects import Flavour
from bbi_filter.formats.pandoc.spans import span_ending
from bbi_filter.model.index import Kind, Mark, Place, levels_of
from bbi_filter.model.manuscript import OPAQUE

_ROLE = re.compile(
    r"(?:\{(?P<name>[\w:+-]+)\})?(?<!`)(?P<ticks>`++)(?P<body>.{1,2000}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?P<computed>\{\{[^{}]{1,500}\}\}|\[(?=[^\[\]]{0,300}(?<![\w\\])@\w)[^\[\]]{0,500}\](?!\())"
    r"|\\.",
    re.DOTALL,
)
_TITLED = re.compile(r"(.+?)\s*<(.*)>", re.DOTALL)
_ABBREVIATION = re.compile(r"\s*\(.*\)$", re.DOTALL)
_REFERENCES = re.compile(r"(?:std:)?(?:ref|numref|doc|any|download|eq)|prf:ref|external.*")
_COMPUTED = re.compile(r"(?:foot)?cite.*|eval.*|glue.*|raw.*|sub-ref|bdg.*|octicon|fa[bsr]?|si")
_STYLES = {"dfn": ".dfn", "emphasis": ".emph", "strong": ".strong"}
_WORDS = re.compile(r"term|abbr|guilabel|menuselection|su[bp](?:er)?(?:script)?|u|sc|del|smallcaps")
_TYPED = re.compile(r"(!?)\s*(single|pair|double|triple|see|see-?also)\s*:(.*)", re.IGNORECASE)
_BLANK_MARK_OR_SPACE = re.compile(r"\s|\Z|\{index\}`+ <")


def translate_roles(text: str, flavour: Flavour) -> str:
    """A paragraph with what each role prints in its place."""

    def translated(found: re.Match[str]) -> str:
        if found["computed"]:
            return OPAQUE
        if not (name := found["name"]):
            return found[0]
        if name == "math":
            return f"${found['body'].strip(' ')}$"
        if (words := _words(name, found["body"])) is None:
            return found[0].removeprefix(f"{{{name}}}")
        written = re.sub(r"[^\w\s'>\ufffc]|_", r"\\\g<0>", words)
        if name in _STYLES:
            written = f"[{written}]{{{_STYLES[name]}}}"
        elif name == "index":
            body = " ".join(found["body"].replace("\\|", "|").split("\n"))
            titled = _TITLED.fullmatch(body)
            entry = titled[2] if titled else body if flavour is Flavour.MYST else f"single:{body}"
            if written.isspace() and _BLANK_MARK_OR_SPACE.match(text, found.end()):
                written = ""
            written = index_spans([entry], flavour, written) or written
        return written

    return _ROLE.sub(translated, text)


def without_roles(text: str) -> str:
    """The text at its own length, with each role's words in brackets, where no mark goes."""

    def blanked(found: re.Match[str]) -> str:
        if not (found["name"] or found["computed"]):
            return found[0]
        words = found["name"] and _words(found["name"], found["body"])
        blank = re.sub(r"[^\n]", " ", found[0])
        if words is None and found["name"]:
            start = found.start("ticks") - found.start()
            return blank[:start] + found[0][start:]
        if not words or words == OPAQUE:
            return blank
        start = found[0].index(words, found.start("body") - found.start())
        return f"{blank[: start - 1]}[{words}]{blank[start + len(words) + 1 :]}"

    return _ROLE.sub(blanked, text)


def _words(name: str, body: str) -> str | None:
    """The part of a role's body that prints as prose. None for code and maths."""
    titled = _TITLED.fullmatch(body)
    if _COMPUTED.fullmatch(name):
        return OPAQUE
    if _REFERENCES.fullmatch(name):
        return titled[1] if titled else OPAQUE
    if name == "index":
        return titled[1] if titled else body.removeprefix("!")
    if name == "abbr":
        return _ABBREVIATION.sub("", body)
    if name in _STYLES or _WORDS.fullmatch(name):
        return titled[1] if titled else body
    return None


def index_spans(lines: Iterable[str], flavour: Flavour, words: str = "") -> str:
    """A span for each entry that these lines of an `{index}` make. The first wraps `words`."""
    marks = (mark for line in lines for mark in _marks(line.strip(), flavour))
    return "".join(f"[{'' if n else words}{span_ending(mark)}" for n, mark in enumerate(marks))


def _marks(line: str, flavour: Flavour) -> Iterator[Mark]:
    if typed := _TYPED.fullmatch(line):
        values, kind = [typed[1] + typed[3].strip()], typed[2].lower()
    else:
        values, kind = re.split(r"(?<!\\),", line), "single"
    for value in map(str.strip, values):
        texts = re.split(r"(?<!\\);", value.removeprefix("!"))
        parts = [re.sub(r"\\([,;:!])", r"\1", text).strip() for text in texts if text.strip()]
        if kind.startswith("see") and parts[1:]:
            see = Kind.SEE if kind == "see" else Kind.SEE_ALSO
            yield Mark(
                levels_of(parts[:1]), Place(0, 0), see, target=levels_of(["; ".join(parts[1:])])
            )
        elif parts:
            for texts in _postings(kind, parts, flavour):
                yield Mark(levels_of(texts), Place(0, 0), principal=value.startswith("!"))


def _postings(kind: str, parts: list[str], flavour: Flavour) -> list[list[str]]:
    if kind == "single" or not parts[1:]:
        return [[parts[0], "; ".join(parts[1:])]]
    if len(parts) != 3 or flavour is Flavour.MYST:
        return [list(pair) for pair in permutations(parts[:3], 2)]
    first, second, third = parts
    return [
        [first, f"{second} {third}"],
        [second, f"{third}, {first}"],
        [third, f"{first} {second}"],
    ]
