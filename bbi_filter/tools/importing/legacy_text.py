"""Decode a list of terms. Text that is not Unicode is read as Windows-1252 only if that fits."""

import codecs
import re
from pathlib import Path

from bbi_filter.errors import InputError

_MARKS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_WESTERN = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "is")
_RIVALS = {"mac-roman": _WESTERN, "cp1250": ("cs", "pl", "hu", "ro", "sk", "sl"), "cp1254": ("tr",)}
_WORD = re.compile(r"[^\W\d_]+")
# What a wrong encoding leaves: a capital or a sign within a word, or a word of accents alone.
_GARBLED = re.compile(
    r"[^\W\d_][À-ÞŠŒŽŸ][a-z]|[a-z][À-ÞŠŒŽŸ]|[^\W\d_][^\w\s\x00-\x7f’´–—·\xad][a-z]"
    r"|[a-z]{2}[‚ƒˆ˜‡‰¹³¼½¾¿¥]|[^\x00-\x7f]{4}|\ufffd"
)


def decoded(data: bytes, path: Path, encoding: str | None = None) -> str:
    try:
        return data.decode(encoding or _MARKS.get(data[:2], "utf-8")).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"`{encoding}` is no encoding. Try cp1252 or mac-roman.", path) from None
    except UnicodeError:
        if encoding or data[:2] in _MARKS:
            raise InputError(
                f"this is not {encoding or 'UTF-16'}. Save it as UTF-8.", path
            ) from None
    if _is_western(data):
        return data.decode("cp1252")
    sample = next(line for line in data.splitlines() if not line.isascii())[:40]
    readings = ", ".join(
        f"{name} reads “{sample.decode(name, 'replace')}”"
        for name in ("cp1252", "mac-roman", "cp1250", "cp1251")
    )
    raise InputError(
        f"its encoding is not clear: {readings}. Name it with --encoding, or save it as UTF-8.",
        path,
    )


def _is_western(data: bytes) -> bool:
    """Whether Windows-1252 makes words of it, and no other encoding does as well."""
    text = data.decode("cp1252", "replace")
    if _GARBLED.search(text):
        return False
    known = _known_words(text, _WESTERN)
    for encoding, languages in _RIVALS.items():
        if (rival := data.decode(encoding, "replace")) != text:
            # Mac text read as Windows-1252 nearly always looks garbled, so Mac loses a tie.
            tie_loses = encoding != "mac-roman" and not known and _words(rival) != _words(text)
            if _known_words(rival, languages) > known or tie_loses:
                return False
    return True


def _words(text: str) -> set[str]:
    return {word.casefold() for word in _WORD.findall(text) if len(word) > 1 and not word.isascii()}


def _known_words(text: str, languages: tuple[str, ...]) -> int:
    from wordfreq import get_frequency_dict

    unknown = words = _words(text)
    for language in languages:
        if unknown:
            frequencies = get_frequency_dict(language, "small")
            unknown = {word for word in unknown if word not in frequencies}
    return len(words) - len(unknown)
