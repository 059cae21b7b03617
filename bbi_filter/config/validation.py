"""Check settings against their class, and say of each mistake how to mend it."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any, get_args, get_origin

import msgspec
from msgspec import Struct, inspect

from bbi_filter.config.decisions import Decisions
from bbi_filter.config.indexes import INDEX_NAME, LENGTH, Contents, Size
from bbi_filter.config.settings import Settings
from bbi_filter.config.toml_lines import Keys

_SET_BY_BBI = ((Settings, "project"), (Decisions, "file"))
_YES_AND_NO = {"yes": True, "on": True, "no": False, "off": False}


class BadSetting(Exception):
    def __init__(self, keys: Keys, problem: str) -> None:
        self.keys, self.problem = keys, problem


def checked(value: Any, kind: Any, typed: bool, keys: Keys = ()) -> Any:
    """`value` as plain data that fits `kind`. Flags and metadata are not `typed`: all is text."""
    is_struct = _is_struct(kind)
    if not is_struct and get_origin(kind) is not dict:
        return _plain_value(value, kind, typed, keys)
    if not isinstance(value, Mapping):
        raise BadSetting(keys, f"`{'.'.join(keys)}` must be a table of key = value lines.")
    table = {}
    for key, inner in value.items():
        name = str(key)
        if is_struct or keys == ("indexes",):
            name, dot, rest = name.partition(".")
            inner = {rest: inner} if dot else inner
        if is_struct and name not in _fields(kind):
            raise BadSetting((*keys, str(key)), _unknown(keys, name, kind))
        if keys == ("indexes",) and not INDEX_NAME.fullmatch(name):
            problem = f"`{name}` cannot name an index. Use a to z, digits and hyphens."
            raise BadSetting((*keys, name), f"{problem} Its `title` may be any text.")
        if not name.strip():
            raise BadSetting((*keys, name), f"a key in `{'.'.join(keys)}` is empty. Fill it in.")
        inner_kind = _fields(kind)[name] if is_struct else get_args(kind)[1]
        table[name] = checked(inner, inner_kind, typed, (*keys, name))
    return table


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A question that offers the nearest of `known`, after a space; empty if none is near."""
    nearest = get_close_matches(word, list(known), 1, cutoff)
    return f" Did you mean `{nearest[0]}`?" if nearest else ""


def setting_names(kind: Any = Settings, above: str = "") -> Iterator[str]:
    """Every key that can be set, with dots for its tables."""
    for name, inner in _fields(kind).items():
        if _is_struct(inner):
            yield from setting_names(inner, f"{above}{name}.")
        else:
            yield above + name


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


@cache
def _fields(kind: Any) -> dict[str, Any]:
    fields = msgspec.structs.fields(kind)
    return {f.encode_name: f.type for f in fields if (kind, f.name) not in _SET_BY_BBI}


def _unknown(keys: Keys, name: str, kind: Any) -> str:
    problem = f"there is no setting `{'.'.join((*keys, name))}`."
    if keys and name in ("version", *_fields(Settings)):
        return f"{problem} Move `{name}` above the first [table]."
    elsewhere = [known for known in setting_names() if known.endswith(f".{name}")]
    if elsewhere:
        return f"{problem} It belongs under [{elsewhere[0].rpartition('.')[0]}]."
    hint = suggestion(name.lower().replace("_", "-"), _fields(kind))
    return problem + (hint or f" These exist: {', '.join(_fields(kind))}.")


def _plain_value(value: Any, kind: Any, typed: bool, keys: Keys) -> Any:
    deciding = keys[0] in ("decisions", "cast")
    if kind is Size and isinstance(value, str):
        if LENGTH.fullmatch(value):
            return value
        if typed or not value.strip().isdecimal() or not int(value):
            raise _bad_value(value, kind, keys)
        value = int(value)
    if keys[-1] == "kinds" and not deciding:
        kind = tuple[Contents, ...]
    if get_origin(kind) is tuple and isinstance(value, str):
        value = [value] if typed or deciding else [item.strip() for item in value.split(",")]
    if kind in (bool, bool | None) and not typed:
        value = _YES_AND_NO.get(str(value).lower(), value)
    if kind is str and not typed and type(value) in (int, float):
        value = str(value)
    try:
        result = msgspec.convert(value, kind, strict=typed)
    except msgspec.ValidationError:
        raise _bad_value(value, kind, keys) from None
    if deciding and not all(map(str.strip, [result] if isinstance(result, str) else result)):
        raise BadSetting(keys, f"`{'.'.join(keys)}` holds an empty text. Fill it in.")
    return result


def _bad_value(value: Any, kind: Any, keys: Keys) -> BadSetting:
    wanted = inspect.type_info(kind)
    if isinstance(wanted, inspect.UnionType):
        wanted = next(one for one in wanted.types if not isinstance(one, inspect.NoneType))
    problem = f"`{'.'.join(keys)}` cannot be {value!r:.60}. It takes {_described(wanted)}."
    if kind is Size:
        problem += ' A length is written "600 lines" or "8 pages".'
    if isinstance(wanted, inspect.LiteralType):
        problem += suggestion(str(value).lower(), map(str, wanted.values))
    return BadSetting(keys, problem)


def _described(wanted: inspect.Type) -> str:
    match wanted:
        case inspect.LiteralType():
            return " or ".join(f'"{value}"' for value in wanted.values)
        case inspect.BoolType():
            return "true or false, without quotes"
        case inspect.IntType() | inspect.FloatType():
            bounds = {"from": wanted.ge, "above": wanted.gt, "up to": wanted.le, "below": wanted.lt}
            noun = "a whole number" if isinstance(wanted, inspect.IntType) else "a number"
            words = (f"{word} {bound}" for word, bound in bounds.items() if bound is not None)
            return " ".join((noun, *words)) + ", without quotes"
        case inspect.VarTupleType():
            return f"a list in brackets, each item {_described(wanted.item_type)}"
        case inspect.TupleType():
            return f"a list of {len(wanted.item_types)} items in brackets"
    return "text in quotes"
