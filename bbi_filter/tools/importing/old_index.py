"""An index from an earlier edition, as decisions that keep its structure."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bbi_filter.config.decisions import Decision, Decisions
from bbi_filter.config.heading_names import parse_name
from bbi_filter.model.index import Kind
from bbi_filter.tools.importing.printed_index import page_list, parse_list
from bbi_filter.tools.importing.styled_text import Row, styled_name

_UNFINISHED = re.compile(r"(?:\d\w{0,3},|[;–]|\w-|\b[Ss]ee(?: also)?)$")
_ONLY_PAGES = re.compile(page_list("^").pattern + r"(?:[,;.]?$|[;.] |, [Ss]ee| \()")
_COMMA_IN_QUOTES = re.compile(r',([”’"])(?= +\d)')
_BARE_SEE = re.compile(r"(?<=[\w)\ue003]) see (?!.*\d\W?$)")
_SEE_SIGN = re.compile(r"(?<=\S)\t+[Ss]ee(?= )(?!.*\d\W?$)")
_DOUBTFUL_SIGN = re.compile(r"(?<=\S),? (?:→|s\.)(?= (a\. |auch )?(.+))")
_HEADING_END = re.compile(r"[,;:(\t→]| \d| s\. ")
_HAS_PAGES = re.compile(r"[,\t ]\W*\d|[,\t]\W*[ivxlc]+\b| [ivxlc]+\W*$")
_ALSO_SIGN = re.compile(r"(?<=, see) (?:a\.|auch)(?= )")
_HEADNOTE = re.compile(
    r"\s*(I(ndex|NDEX) *\n)?(\s*[A-Z]((?![Ss]ee\b)\S++\s++){5,150}?\S+[a-z]{2}\. *\n)?"
)
_DASHES = re.compile(r"^(?:[—–] ?|- )+")
_SURE_SHARE, _PUSHED_SHARE = 0.3, 0.7


def in_usual_style(lines: list[str]) -> list[str]:
    """A printed index without its title and headnote, and with other houses' signs respelled."""
    lines = _with_signs_spelled(lines)
    lines = [_ALSO_SIGN.sub(" also", _SEE_SIGN.sub(", see", line)) for line in lines]
    lines = [_COMMA_IN_QUOTES.sub(r"\1,", _BARE_SEE.sub(r",\g<0>", line)) for line in lines]
    top = next((at for at, line in enumerate(lines) if re.search(r"\d\W?$", line)), 0)
    if headnote := _HEADNOTE.match("".join(f"{line}\n" for line in lines[:top])):
        del lines[: headnote[0].count("\n")]
    # Before every line, a dash is a bullet.
    if not all(_DASHES.match(line) for line in lines if len(line.strip()) > 1):
        lines = [_DASHES.sub(lambda found: " " * len(found[0]), line) for line in lines]
    return lines


def _with_signs_spelled(lines: list[str]) -> list[str]:
    """“s.” is also “son”, and an arrow may be part of a term. A reference leads to a heading."""

    def first_words(text: str) -> str:
        return " ".join(re.findall(r"[^\W_]+", _HEADING_END.split(text)[0])).casefold()

    headings = {first_words(_DASHES.sub("", line.strip())) for line in lines} - {""}

    def spelled(sign: re.Match[str]) -> str:
        target = sign[2]
        is_reference = first_words(target) in headings and not _HAS_PAGES.search(target)
        return ", see" if is_reference else sign[0]

    return [_DOUBTFUL_SIGN.sub(spelled, line) for line in lines]


def unturned(rows: list[Row], pushed: Sequence[bool] = ()) -> list[Row]:
    """Each entry on one line. The lines that plainly go on show which indent a turned line has.

    `pushed` says of each row whether its first word had no room on the line above.
    """
    sure = [False] + [
        bool(
            row.indent and (_UNFINISHED.search(above.text.rstrip()) or _ONLY_PAGES.match(row.text))
        )
        for above, row in pairwise(rows)
    ]
    uses = Counter(row.indent for row in rows)
    turned = Counter(row.indent for row, goes_on in zip(rows, sure, strict=False) if goes_on)
    crowded = Counter(row.indent for row, no_room in zip(rows, pushed, strict=False) if no_room)
    turning = {
        indent
        for indent, count in uses.items()
        if indent
        and (turned[indent] > _SURE_SHARE * count or crowded[indent] > _PUSHED_SHARE * count)
    }
    result: list[Row] = []
    for row, goes_on in zip(rows, sure, strict=False):
        if result and (goes_on or row.indent in turning):
            result[-1] = replace(result[-1], text=_joined(result[-1].text.rstrip(), row.text))
        else:
            result.append(row)
    return result


def _joined(above: str, below: str) -> str:
    """A hyphen at a line's end stays unless the word is known without it."""
    if broken := re.search(r"([^\W\d_]+)-\ue003?$", above):
        from wordfreq import zipf_frequency

        rest = re.match(r"[\ue000-\ue002]?([a-zß-ÿ]*)", below)
        whole = broken[1] + (rest[1] if rest else "")
        known = whole != broken[1] and any(zipf_frequency(whole, code) for code in ("en", "de"))
        return above[: broken.end(1)] + above[broken.end(1) + known :] + below
    return above + " " * (not above.endswith(("–", "-"))) + below


def index_decisions(text: str) -> Iterator[Decision]:
    """`text` is indented or run in, with a comma before its pages or with bbi's own locators."""
    marks = parse_list(text)
    several = Counter(mark.levels for mark in marks if mark.kind is Kind.SEE)
    for mark in marks:
        name = styled_name(*(level.text for level in mark.levels))
        # A see decision has one target.
        kind = Kind.SEE_ALSO if several[mark.levels] > 1 else mark.kind
        if kind is not Kind.SEE:
            yield Decision("add", name)
        for target in mark.target:
            yield Decision(kind.value, name, styled_name(target.text))


def with_targets(decisions: list[Decision]) -> list[Decision]:
    """A printed reference names a subheading after a comma or a colon, and may lack its italics."""

    def as_printed(name: str) -> str:
        return ", ".join(level.text for level in parse_name(name)).replace(": ", ", ").rstrip(".")

    names = {each.key for each in decisions}
    named = {as_printed(each.key): each.key for each in decisions}
    return [
        each._replace(value=named.get(as_printed(each.value), each.value))
        if each.kind in Decisions.TARGETED and each.value not in names
        else each
        for each in decisions
    ]
