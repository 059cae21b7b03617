"""Read a list of terms that already exists: plain text, a spreadsheet's CSV, or a concordance."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bbi_filter.config.decisions import Decision
from bbi_filter.errors import InputError
from bbi_filter.tools.importing.legacy_text import decoded
from bbi_filter.tools.importing.old_index import (
    in_usual_style,
    index_decisions,
    unturned,
    with_targets,
)
from bbi_filter.tools.importing.printed_index import (
    entry_lines,
    has_labels,
    page_list,
)
from bbi_filter.tools.importing.styled_text import Row as PrintedRow
from bbi_filter.tools.importing.styled_text import as_outline, styled_name

LARGEST_FILE = 2_000_000
_LONGEST_TERM = 300
_TITLE_ROWS = 10
_MOST = 0.6
_COLUMNS = {
    "heading": r"(?:main |index )?(?:terms?|headings?|entry|entries|keywords?)",
    "subheading": r"sub ?(?:terms?|headings?|entry|entries)",
    "subsubheading": r"sub ?sub ?(?:terms?|headings?|entry|entries)",
    "phrases": r"phrases?|variants?|synonyms?|search (?:terms?|text)|text(?: to find)?|find",
    "sections": r"sections?",
    "see": r"see",
    "see-also": r"see also",
    "sort": r"sort(?: key| as)?",
}
_REFERENCE = re.compile(r"(?i)(?:^|[,.;] +| +\()(?:see|siehe)( +also| +auch)?(?: +under)? +(.+)")
_CELL_OF_PAGES = re.compile(page_list("^").pattern + r"\.?$")
_END = rf"(?:(?=(?i:{_REFERENCE.pattern[4:]}))|[,;.\s]*$)"
_BEFORE_PAGES = r'(?!(?<=\d),\d{3}\b)[,;]\s*+"?|(?<![ \t.])(?:\t|  | ?\. ?\.)[ \t.]*+'
_PAGES = re.compile(page_list(_BEFORE_PAGES).pattern + f'"?{_END}')
_PAGES_AFTER_SPACE = re.compile(page_list(r" (?=\d)").pattern + _END)
_COMMA_AFTER_WORD = re.compile(r"[^\W\d]{4}, \d")
_AFTER_COMMA = re.compile(page_list(", ").pattern + _END)
_NUMBER_THEN_PAGES = re.compile(r"(.*?[^\s\d,]) (\d{1,4})(?:[-–]\d+|n)?, (\d{1,4})")
_SELDOM_ALL_NUMBERED = 5
_RUN_IN = re.compile(r", \d[\d–n, -]*+\)?; [^\d;]{2,200}, \d")
_TURNED = re.compile(r" +\d+(?:[,;–-]|$)")
_SECTIONS = re.compile(rf": .+?{_END}")
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_BULLET = re.compile(r"^[-*•–] +")
# A spreadsheet hides this apostrophe, which keeps a cell from being read as a formula.
_GUARD = re.compile(r"^'(?=[=+\-@])")

Row = tuple[int, list[str]]


def read_term_list(
    path: Path, pairs: bool | None = None, encoding: str | None = None
) -> list[Decision]:
    """`pairs` says whether lines alternate between a concordance's two columns."""
    text, is_document = _text(path, encoding)
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    columned = any("\t" in line.strip() for _, line in lines)
    # Prose has a space after a comma or a semicolon, and a table has none.
    columned |= len(lines) > 1 and all(re.search(r"[,;]\S", line) for _, line in lines)
    if pairs:
        decisions = _concordance(_paired(text.strip().splitlines(), path), path)
    elif has_labels(text) and not text.startswith("heading,subheading,"):
        decisions = index_decisions(text)
    elif printed := _printed(text, path, is_document):
        decisions = iter(printed)
    elif columned or path.suffix.lower() in (".csv", ".tsv"):
        decisions = _table(_rows(text, path), path)
    elif pairs is None and _look_paired([line.strip().lower() for _, line in lines]):
        raise InputError(
            "most lines repeat the one before, as in a concordance saved one cell to a line. "
            "Pass --pairs if it is one, or --no-pairs if each line is a term.",
            path,
        )
    else:
        decisions = _outline(lines)
    found = list(dict.fromkeys(with_targets(list(decisions))))
    if not found:
        raise InputError("there are no terms in this file. Write one to a line.", path)
    if long := next((one.key for one in found if len(one.key) > _LONGEST_TERM), None):
        raise InputError(f"“{long[:40]}…” is too long for a term. Write one to a line.", path)
    return found


def _text(path: Path, encoding: str | None) -> tuple[str, bool]:
    """The file as text, and whether that had to be made from a document."""
    from bbi_filter.tools.importing import documents

    suffix = path.suffix.lower()
    rows: Iterable[PrintedRow]
    if suffix == ".pdf":
        from bbi_filter.tools.importing.typeset import pdf_rows

        rows = pdf_rows(path)
    elif suffix == ".docx":
        rows = documents.word_rows(path)
    elif "\\begin{theindex}" in (text := _plain_text(path, encoding)):
        rows = documents.latex_rows(text)
    elif suffix == ".json":
        rows = documents.stored_rows(text, path)
    elif suffix in (".html", ".htm", ".xhtml"):
        rows = documents.list_rows(text, "html", path)
    elif suffix in (".md", ".markdown") and re.search(r"(?m)^- .*(?:, \**\d|¶\d)", text):
        rows = documents.list_rows(text, "gfm+tex_math_dollars", path)
    else:
        return text, False
    return as_outline(rows).replace("\N{NO-BREAK SPACE}", " "), True


def _plain_text(path: Path, encoding: str | None) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"a list of terms may have {LARGEST_FILE:,} bytes at most.", path)
    data = path.read_bytes()
    foreign = data.startswith((b"PK\3", b"{\\rtf", b"%PDF", b"\xd0\xcf\x11\xe0"))
    if foreign or "\0" in (text := decoded(data, path, encoding)):
        raise InputError("this is not plain text. Save it as text, CSV, .docx or .pdf.", path)
    return _FENCE.sub("", text.replace("\N{NO-BREAK SPACE}", " "))


def _printed(text: str, path: Path, is_document: bool) -> list[Decision]:
    """An index that has been printed; nothing if this text is something else."""
    lines = in_usual_style(text.splitlines())
    if not is_document and any(_TURNED.match(line) for line in lines):
        rows = unturned([PrintedRow(len(x) - len(x.lstrip()), x.strip()) for x in lines])
        lines = [" " * int(row.indent) + row.text for row in rows]
    kept = entry_lines(lines, has_locators=True)
    entries = [lines[at] for at in kept]
    indents = [len(line) - len(line.lstrip()) for line in (*entries, "")]
    leading = [(line, indents[at] < indents[at + 1]) for at, line in enumerate(entries)]

    def share(pattern: re.Pattern[str]) -> float:
        """Of the lines that need locators: not those with subheadings or a reference."""
        found = sum(bool(pattern.search(line)) for line in entries)
        without = (x for x, leads in leading if not (leads or pattern.search(x)))
        return found / (found + sum(not _REFERENCE.search(line) for line in without) or 1)

    # "Apollo 11" is a term, unless other lines have a list of pages where it has its number.
    spaced = 0 < share(_PAGES) < share(_PAGES_AFTER_SPACE) > _MOST
    if not any(map(_COMMA_AFTER_WORD.search, entries)) and (
        spaced or _first_number_is_page(entries, path)
    ):
        locators = _PAGES_AFTER_SPACE
    elif any(map(_RUN_IN.search, entries)) or (
        share(_AFTER_COMMA) >= _MOST and (is_document or ('"' not in text and "\t" not in text))
    ):
        return list(index_decisions("\n".join(lines)))
    elif share(_PAGES) >= _MOST:
        locators = _PAGES
    elif share(_SECTIONS) >= _MOST and len(kept) < sum(bool(line.strip()) for line in lines):
        locators = _SECTIONS  # under group letters, as bbi 0.1 printed them
    else:
        return []
    bare = [locators.sub("", line, count=1) for line in entries]
    titled = len(cells := bare[0].split(",")) > 1 and "heading" in _columns(cells)
    if titled or any(re.search(r"\t|[,;][^\s\d]", line.strip()) for line in bare):
        return []
    unquoted = (re.sub(r'^"(.*)"$', lambda cell: cell[1].replace('""', '"'), x) for x in bare)
    return list(_outline(list(zip(kept, unquoted, strict=True))))


def _first_number_is_page(entries: Sequence[str], path: Path) -> bool:
    """Whether "anchor 12, 15" is on two pages, where every line would also fit "Apollo 11, 15"."""
    paged = [line for line in entries if _PAGES.search(line)]
    found = [each for line in paged if (each := _NUMBER_THEN_PAGES.match(line))]
    if len(found) <= _MOST * len(paged) or any(int(each[2]) >= int(each[3]) for each in found):
        return False
    terms = [each[1] for each in found if each[1] == each[1].lstrip()]
    # An index lists a heading once, so "Psalm 3" and "Psalm 23" are two headings.
    if len(set(terms)) < len(terms):
        return False
    if len(found) >= _SELDOM_ALL_NUMBERED or any(each[1].islower() for each in found):
        return True
    raise InputError(
        f"in “{found[0][0].strip()}”, {found[0][2]} may be a page or part of the heading, and no "
        "other line shows which. Put a tab between each heading and its pages.",
        path,
    )


def _outline(lines: Sequence[tuple[int, str]]) -> Iterator[Decision]:
    """One term to a line. An indented line is a subheading of the line above."""
    above: list[tuple[int, str]] = []
    for _, line in lines:
        if line.lstrip().startswith("# "):
            continue
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        term = _BULLET.sub("", line.strip())
        if reference := _REFERENCE.search(term):
            term = term[: reference.start()]
        if term or indent:
            above = [level for level in above if level[0] < indent] + [(indent, term)] * bool(term)
        levels = [level for _, text in above for level in _levels(text)]
        if not reference:
            yield from _entry(levels, {})
            continue
        targets = reference[2].removesuffix(")" if "(" in reference[0][:3] else ".")
        yield from _entry(levels, {"see-also" if reference[1] else "see": targets})


def _rows(text: str, path: Path) -> list[Row]:
    stated = re.match(r'"?sep=(.)"?\r?\n', text)
    body = text[stated.end() :] if stated else text

    def split(delimiter: str) -> list[Row]:
        source = io.StringIO(body, newline="")
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num + bool(stated), list(map(_cell, row))) for row in reader]
        except csv.Error as error:
            raise InputError(f"{error}. Close the quotes.", path, reader.line_num) from None
        return [(line, row) for line, row in rows if any(row) and not row[0].startswith("# ")]

    def fit(rows: list[Row]) -> tuple[int, float]:
        """A comma is also part of a name, so it loses a tie."""
        named = max((len(_columns(row)) for _, row in rows[:_TITLE_ROWS]), default=0)
        return named, sum(len(row) > 1 for _, row in rows)

    tabbed = "\t" in body and path.suffix.lower() != ".csv"
    certain = stated[1] if stated else "\t" if tabbed or path.suffix.lower() == ".tsv" else ""
    rows = max(map(split, certain or "\t;,|"), key=fit)
    # Where its separator is the semicolon, a spreadsheet leaves Harrison, John without quotes.
    if (
        not certain
        and fit(rows)[0] < 2
        and rows == split(",")
        and not re.search(r',(?! )|",', body)
    ):
        if len(rows) > 1 and fit(rows)[1] == len(rows):
            problem = "each comma may part two columns, or belong to a name."
            raise InputError(f"{problem} Put sep=, or sep=; on a first line to say which.", path)
        rows = split("\t")
    first = min((next(n for n, cell in enumerate(row) if cell) for _, row in rows), default=0)
    return [(line, row[first:]) for line, row in rows]


def _cell(text: str) -> str:
    return _GUARD.sub("", " ".join(text.split()))


def _columns(row: Sequence[str]) -> dict[str, int]:
    titles = [re.sub(r"[\W_]+", " ", cell).strip().lower() for cell in row]
    return {
        column: position
        for position, title in reversed(list(enumerate(titles)))
        for column, pattern in _COLUMNS.items()
        if re.fullmatch(pattern, title)
    }


def _table(rows: list[Row], path: Path) -> Iterator[Decision]:
    """Columns are known by their titles. Without titles, the table is a concordance."""
    titled = [n for n, (_, row) in enumerate(rows[:_TITLE_ROWS]) if "heading" in _columns(row)]
    # Only a title, which fills one cell, stands above the row that names the columns.
    titled = [n for n in titled if all(sum(map(bool, row)) == 1 for _, row in rows[:n])]
    top = max(titled, key=lambda n: len(_columns(rows[n][1])), default=0)
    if not titled or (top and not any(any(row[1:]) for _, row in rows)):
        yield from _concordance(rows, path)
        return
    titles = rows[top][1]
    columns = _columns(titles)
    main = ""
    for line, row in rows[top + 1 :]:
        if any(row[len(titles) :]):
            raise InputError("this row has too many cells. Quote a term with a comma.", path, line)
        cells = {column: row[at] for column, at in columns.items() if at < len(row) and row[at]}
        below = [cells.pop(level, "") for level in ("subheading", "subsubheading")]
        main = cells.pop("heading", main if any(below) else "")
        if row != titles:
            # Where a column holds the subheadings, a colon is part of the heading.
            above = main.split(" > ") if "subheading" in columns and ": " in main else _levels(main)
            yield from _entry([*above, *below], cells)


def _concordance(rows: Sequence[Row], path: Path) -> Iterator[Decision]:
    """Word's AutoMark file: the text to find, then the entry to file it under."""
    # A title fills one cell, and an empty row parts it from the table.
    top = next((n for n, (_, row) in enumerate(rows[:_TITLE_ROWS]) if any(row[1:])), 0)
    titled = top and rows[top][0] > rows[top - 1][0] + 1
    paged = [line for line, row in rows if any(map(_CELL_OF_PAGES.match, row[1:]))]
    if 2 * len(paged) >= len(rows) > 0:
        problem = "a column holds page numbers. Name the columns in a first row, as in: term,page"
        raise InputError(problem, path, paged[0])
    for line, (text, *rest) in rows[top if titled else 0 :]:
        if any(rest[1:]):
            raise InputError(
                f"there are over two columns. Name them in a first row: {', '.join(_COLUMNS)}.",
                path,
                line,
            )
        entry = rest[0] if rest and rest[0] else text
        if reference := _REFERENCE.match(entry):
            yield from _entry([text], {"see-also" if reference[1] else "see": reference[2]})
            continue
        name = styled_name(*_levels(entry))
        if name and text.lower() in ("", entry.lower()):
            yield Decision("add", name)
        elif name:
            yield Decision("phrases", name, text)


def _look_paired(lines: Sequence[str]) -> bool:
    pairs = list(zip(lines[::2], lines[1::2], strict=False))
    return len(pairs) > 1 and 2 * sum(left in right for left, right in pairs) > len(pairs)


def _paired(lines: Sequence[str], path: Path) -> list[Row]:
    if len(lines) % 2:
        raise InputError("this line has no partner; --pairs needs two to a term.", path, len(lines))
    return [(n + 1, [_cell(lines[n]), _cell(lines[n + 1])]) for n in range(0, len(lines), 2)]


def _levels(entry: str) -> list[str]:
    """Word puts a colon between levels; `std::map` and `3:2` are single terms."""
    levels = re.split(r" > |(?<![\\:\d]):(?![:/])|(?<=\d):(?![:\d])", entry)
    return [level.replace("\\:", ":") for level in levels]


def _entry(levels: Sequence[str], cells: dict[str, str]) -> Iterator[Decision]:
    if not (name := styled_name(*levels)):
        return
    if not cells.keys() & {"see", "phrases", "sections"}:
        yield Decision("add", name)
    for kind, cell in cells.items():
        items = [cell] if kind == "sort" else [item for item in cell.split(";") if item.strip()]
        if kind == "see" and len(items) > 1:
            kind = "see-also"  # a see reference has one target
        for item in items:
            value = styled_name(*_levels(item)) if kind.startswith("see") else item.strip()
            yield Decision(kind, name, value)
