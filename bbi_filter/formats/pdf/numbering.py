"""Each sheet's page number: from the author's setting, the file's labels or the printed folios."""

import logging
import re
from itertools import pairwise

from bbi_filter.errors import InputError, located
from bbi_filter.formats.pdf.document import Document
from bbi_filter.formats.pdf.margins import ROMAN, Count
from bbi_filter.model.pages import page_number

log = logging.getLogger(__name__)

_EXAMPLE = '--page-numbers "1=i, 13=1"'
_RULE = re.compile(rf"([1-9]\d{{0,8}}) *= *(none|[^\s=]*\d|{ROMAN}|{ROMAN.upper()})")
_NUMERALS = "m 1000 cm 900 d 500 cd 400 c 100 xc 90 l 50 xl 40 x 10 ix 9 v 5 iv 4 i 1"


def page_labels(document: Document, printed: dict[int, Count], override: str = "") -> list[str]:
    """Empty for a sheet without a number. `override` holds from the first sheet that it names."""
    rules = _rules(override, document)
    labels = document.labels
    # Many files label their sheets 1, 2, 3, whatever is printed on them.
    agreeing = sum(labels[sheet] == _label(count, sheet) for sheet, count in printed.items())
    if not any(labels) or 2 * agreeing < len(printed):
        labels = _from_folios(document, printed)
    if not any(labels):
        labels = [str(sheet + 1) for sheet in range(len(labels))]
        if not rules:
            problem = f"shows no page numbers, so its pages count from 1; else give {_EXAMPLE}"
            log.warning("%s", located(problem, document.path))
    labels = list(labels)
    for first, end in pairwise([*sorted(rules), len(labels)]):
        labels[first:end] = [_label(rules[first], sheet) for sheet in range(first, end)]
    return labels


def _rules(override: str, document: Document) -> dict[int, Count | None]:
    rules: dict[int, Count | None] = {}
    for rule in filter(None, map(str.strip, override.split(","))):
        if not (found := _RULE.fullmatch(rule)):
            problem = "give a position in the file, `=`, and its page number or `none`"
            raise InputError(f"bbi: page-numbers has `{rule}`; {problem}, as in {_EXAMPLE}.")
        if (sheet := int(found[1]) - 1) >= len(document.sheets):
            problem = f"has {len(document.sheets)} pages, but page-numbers has `{rule}`"
            raise InputError(problem, document.path)
        numbering, number = page_number(found[2])
        rules[sheet] = None if found[2] == "none" else Count(numbering, number - sheet)
    return rules


def _from_folios(document: Document, printed: dict[int, Count]) -> list[str]:
    """A chapter's first page or a blank one shows no folio, but counts. A plate does not."""
    total = len(document.sheets)
    labels = [_label(printed.get(sheet), sheet) for sheet in range(total)]
    for before, after in pairwise([-1, *printed, total]):
        earlier, later, gap = printed.get(before), printed.get(after), range(before + 1, after)
        if earlier and later and earlier.numbering == later.numbering:
            numbers = range(before + earlier.offset + 1, after + later.offset)
            if 0 <= numbers.stop - numbers.start < len(gap):
                fullest = sorted(gap, key=lambda sheet: -len(document.sheets[sheet]))
                for sheet, number in zip(sorted(fullest[: len(numbers)]), numbers, strict=True):
                    labels[sheet] = _label(Count(later.numbering, number - sheet), sheet)
                continue
        for sheet in gap:
            labels[sheet] = _label(later, sheet) or _label(earlier, sheet)
    return labels


def _label(count: Count | None, sheet: int) -> str:
    if not count or (number := sheet + count.offset) < 1:
        return ""
    if count.numbering.startswith("#"):
        return f"{count.numbering[1:]}{number}"
    roman = ""
    for letters, value in re.findall(r"(\w+) (\d+)", _NUMERALS):
        times, number = divmod(number, int(value))
        roman += letters * times
    return roman.upper() if count.numbering else roman
