"""Change the text of `bbi.toml` and leave the author's comments and layout as they are."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct, field, to_builtins
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, Table

from bbi_filter.config.decisions import Decision, Decisions, Person
from bbi_filter.config.loading import VERSION, read_config, settings_from
from bbi_filter.errors import InputError
from bbi_filter.formats.sources.files import replace_file

log = logging.getLogger(__name__)

_NEW_FILE = f"""\
# The settings of this book's index, and your decisions about it. Edit it freely.
version = {VERSION}
"""
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"''' r"|'''[\s\S]*?'{3,5}|'[^']*'|(#.*)"
)


class Change(Struct, frozen=True):
    made: Sequence[Decision] = ()
    withdrawn: Sequence[Decision] = ()
    settings: dict[str, int | bool | None] = field(default_factory=dict)
    """`None` takes a setting out."""
    cast: dict[str, Person | None] = field(default_factory=dict)


def add_decisions(path: Path, decisions: Sequence[Decision]) -> None:
    """Start again if the author saves the file meanwhile, so that neither edit is lost."""
    while True:
        before = read_config(path)
        after = changed_text(before, Change(decisions), path)
        if swap_text(path, before, after):
            break
    added = difference(before, after, path).made
    log.info("%s: %d of the list's %d decisions were new.", path, len(added), len(decisions))


def swap_text(path: Path, before: str, after: str) -> bool:
    """Write `after`, unless the file no longer says `before`."""
    if read_config(path) != before:
        return False
    if after != before:
        replace_file(path, after.encode())
    return True


def difference(before: str, after: str, path: Path) -> Change:
    """The change that leads from one text of the file to another."""
    old, new = settings_from(before, path), settings_from(after, path)
    had, has = dict.fromkeys(old.decisions.all()), dict.fromkeys(new.decisions.all())
    settings = {key: getattr(new, key) for key in ("size", "freeze")}
    return Change(
        [decision for decision in has if decision not in had],
        [decision for decision in had if decision not in has],
        {key: value for key, value in settings.items() if value != getattr(old, key)},
        {
            name: new.cast.get(name)
            for name in old.cast | new.cast
            if old.cast.get(name) != new.cast.get(name)
        },
    )


def reversal(before: str, after: str, now: str, path: Path) -> Change:
    """The change back from `after` to `before`, less whatever the author has set anew since."""
    back, since = difference(after, before, path), difference(after, now, path)
    set_anew = {one[:2] for one in since.made if one.kind in Decisions.SINGLE}
    return Change(
        [decision for decision in back.made if decision[:2] not in set_anew],
        back.withdrawn,
        {key: value for key, value in back.settings.items() if key not in since.settings},
        {name: person for name, person in back.cast.items() if name not in since.cast},
    )


def changed_text(text: str, change: Change, path: Path) -> str:
    had = dict.fromkeys(settings_from(text, path).decisions.all())
    made = [decision for decision in dict.fromkeys(change.made) if decision not in had]
    withdrawn = set(change.withdrawn).intersection(had).difference(change.made)
    if not (made or withdrawn or change.settings or change.cast):
        return text
    start, expected = (text or _NEW_FILE).replace("\r\n", "\n"), _expected(had, made, withdrawn)
    # Among dotted keys a new [table] would swallow the lines after it, so the result is read back.
    for new_table in (tomlkit.table, tomlkit.inline_table):
        with suppress(TOMLKitError, ValueError, InputError):
            needed = Change(made, list(withdrawn), change.settings, change.cast)
            after = _with_comments(start, _edited(start, needed, new_table))
            if set(settings_from(after, path).decisions.all()) == expected:
                return after.replace("\n", "\r\n") if "\r\n" in text else after
    raise InputError(
        "bbi cannot add to decisions laid out like this. "
        "Put each kind under a table of its own, such as [decisions.rename].",
        path,
    )


def _edited(text: str, change: Change, new_table: Callable[[], Any]) -> str:
    document = tomlkit.parse(text)
    for key, value in change.settings.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    for name, person in change.cast.items():
        _cast(document.setdefault("cast", tomlkit.table(is_super_table=True)), name, person)
    for (kind, key), values in _by_list(change.withdrawn).items():
        _withdraw(document["decisions"], kind, key, set(values))
    newest: dict[str, Any] = {}
    lines: dict[str, list[str]] = defaultdict(list)
    for (kind, key), values in _by_list(change.made).items():
        decisions = document.setdefault("decisions", tomlkit.table())
        if key and kind not in decisions:
            decisions[kind] = new_table()
        table, name = (document["decisions"][kind], key) if key else (decisions, kind)
        is_new = name not in table
        # tomlkit scans a table for each key that it adds, so further keys trail the first as text.
        if is_new and kind in newest:
            _make(alone := tomlkit.document(), name, kind, values)
            lines[kind].append(alone.as_string())
            continue
        _make(table, name, kind, values)
        if is_new and key and isinstance(table, Table) and not table.is_super_table():
            newest[kind] = table.item(name)
    for kind, item in newest.items():
        item.trivia.trail += "".join(lines[kind])
    return tomlkit.dumps(document)


def _cast(cast: Any, name: str, person: Person | None) -> None:
    if person is None:
        cast.pop(name, None)
        return
    cast.setdefault(name, {})
    for key, value in to_builtins(person).items():
        if not value:
            cast[name].pop(key, None)
        elif cast[name].get(key) != (value := value if isinstance(value, str) else list(value)):
            cast[name][key] = value


def _with_comments(before: str, after: str) -> str:
    """A comment that went with a deleted value comes back, on a line where that value stood."""
    comments = _comments(before)
    lost = Counter(comments.values()) - Counter(_comments(after).values())
    if not lost:
        return after
    lines, result = after.split("\n"), []
    for tag, low, high, start, end in SequenceMatcher(
        None, before.split("\n"), lines
    ).get_opcodes():
        for number in range(low, high) if tag != "equal" else ():
            if lost[comment := comments.get(number, "")]:
                lost[comment] -= 1
                result.append(comment)
        result += lines[start:end]
    return "\n".join([*result, *lost.elements()])


def _comments(text: str) -> dict[int, str]:
    """By their line, counted from 0."""
    found, line, counted = {}, 0, 0
    for token in _STRING_OR_COMMENT.finditer(text):
        if token[1]:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            found[line] = token[1].rstrip()
    return found


def _expected(
    had: Iterable[Decision], made: Sequence[Decision], withdrawn: set[Decision]
) -> set[Decision]:
    kept = (decision for decision in (*had, *made) if decision not in withdrawn)
    return set({one[:2] if one.kind in Decisions.SINGLE else one: one for one in kept}.values())


def _by_list(decisions: Iterable[Decision]) -> dict[tuple[str, str], list[str]]:
    """The values for each list or key of the file. A list of headings has no key."""
    lists = defaultdict(list)
    for kind, key, value in decisions:
        lists[kind, key if value else ""].append(value or key)
    return lists


def _make(table: Any, name: str, kind: str, values: list[str]) -> None:
    if kind in Decisions.SINGLE:
        table[name] = values[-1]
        return
    old = table.get(name)
    if isinstance(old, Array) and "#" in old.as_string():
        old.extend(values)
        return
    # tomlkit takes quadratic time to grow an array, so one without comments is written afresh.
    items = [*([old] if isinstance(old, str) else old or ()), *values]
    spelled = [tomlkit.string(str(item)).as_string() for item in items]
    on_one_line = name != kind and len(name) + len(", ".join(spelled)) < 90
    lines = "".join(f"    {item},\n" for item in spelled)
    table[name] = tomlkit.array(f"[{', '.join(spelled)}]" if on_one_line else f"[\n{lines}]")


def _withdraw(decisions: Any, kind: str, key: str, values: set[str]) -> None:
    table, name = (decisions[kind], key) if key else (decisions, kind)
    old = table[name]
    if isinstance(old, str) or values.issuperset(old):
        del table[name]
    else:
        for position in reversed([at for at, item in enumerate(old) if item in values]):
            del old[position]
    if key and not table and "#" not in tomlkit.dumps({kind: table}):
        del decisions[kind]
