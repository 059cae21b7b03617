"""Find the `[` that bbi put before a span's words, among the author's own brackets."""

import re

from bbi_filter.config.lock import Record

_REACH = 2000
_TOKEN = re.compile(
    r"(?<!`)(`++)(?:[^`\n]|\n(?![ \t\r]*\n))+\1|\$\$[^$]+\$\$|\$(?!\s)[^$\n]+(?<!\s)\$(?!\d)"
    r"|\\.|(?P<sign>[][])"
)
_BLANK_LINE = re.compile(r"\n[ \t\r>]*\n")
_WORD = re.compile(r"\w+")
_PLAIN_WORDS = re.compile(r"[\w\s'’*`.-]*")


def openers(text: str, closer: int, record: Record) -> list[int] | None:
    """Where the span's `[` stands; nothing if the author has deleted it; None if in doubt."""
    start = max(0, closer - _REACH)
    term = record.term.split()
    # The usual case, which spares compiling a pattern for each term.
    written = f"[{' '.join(term)}"
    if term and text.endswith(written, 0, closer) and not text.endswith(f"\\{written}", 0, closer):
        return [closer - len(written)]
    whole = term and re.search(
        r"(?<!\\)\[" + r"\s+".join(map(re.escape, term)) + r"\Z",
        text[max(0, closer - len(record.term) - 200) : closer],
    )
    if whole:
        return [closer - len(whole[0])]
    paragraph = max([start, *(found.end() for found in _BLANK_LINE.finditer(text, start, closer))])
    unclosed = _unclosed(text, paragraph, closer)
    # It does not matter which of two adjacent brackets goes.
    fits = {at: _fit(text, at, closer, record) for at in unclosed if at + 1 not in unclosed}
    best = [at for at, fit in fits.items() if fit and fit == max(fits.values())]
    if len(best) == 1:
        return best
    # A `]` or a blank line that the author typed into the span may have parted it from its `[`.
    others = (at for at in range(max(start, paragraph - 200), closer) if text[at] == "[")
    return None if unclosed or any(_fit(text, at, closer, record) > 1 for at in others) else []


def _unclosed(text: str, start: int, end: int) -> list[int]:
    """The brackets that are open at `end`. Those in code and maths are no brackets."""
    stack = []
    for found in _TOKEN.finditer(text, start, end):
        if found["sign"] == "[":
            stack.append(found.start())
        elif found["sign"] and stack:
            stack.pop()
    return stack


def _fit(text: str, opener: int, closer: int, record: Record) -> int:
    """How well the words on either side of a bracket agree with the record; 0 for not at all."""
    inside, recorded = text[opener + 1 : closer], _words(record.before)
    before, words = _words(text[max(0, opener - 100) : opener])[-1:], _words(inside)
    # Early locks have no `term`, which is then any of the last words before the `]`.
    terms = [_words(record.term)] if record.term else [recorded[n:] for n in range(len(recorded))]

    def fit(term: list[str]) -> int:
        leads = words[:1] == term[:1]
        follows = before == recorded[: -len(term)][-1:]
        return 2 * leads + (follows and (leads or bool(_PLAIN_WORDS.fullmatch(inside))))

    return max(map(fit, terms), default=0) or not inside


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
