"""The few words that an index prints in each language, to write them and to recognise them."""

import functools
import logging
import re
import tomllib
from importlib.resources import files
from typing import NamedTuple

log = logging.getLogger(__name__)

PILCROW = "¶"
# Forms that people write and bbi does not.
_OTHER_SEE = ("see under", "siehe unter", "s.")
_OTHER_SEE_ALSO = ("see also under", "cf.", "s. a.", "s.a.", "s. auch", "vgl.")


class IndexWords(NamedTuple):
    title: str
    names: str
    see: str
    see_also: str
    symbols: str
    note: str
    beginning: str
    search: str
    paragraph: str = PILCROW


@functools.cache
def words_for(language: str) -> IndexWords:
    """The words for a BCP 47 tag such as `de-CH`; English where the table lacks the language."""
    table = word_table()
    code = re.split("[-_]", language.lower())[0] or "en"
    if code not in table:
        log.warning(
            "bbi: no translation of 'Index' and 'see' into '%s', so they are in English. "
            "The settings `title` and `templates` change them.",
            language,
        )
    return IndexWords(**table.get(code, table["en"]))


@functools.cache
def word_table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("bbi_filter.templates").joinpath("words.toml").read_text("utf-8"))


@functools.cache
def reference_word(abbreviated: bool = False) -> str:
    """A pattern for *see* or *see also* in any language. Its group `also` matches the second."""

    def any_of(kind: str, others: tuple[str, ...]) -> str:
        words = {row[kind] for row in word_table().values()}
        words |= {word for word in others if abbreviated or "." not in word}
        ordered = sorted(sorted(words), key=len, reverse=True)
        return "|".join(r"\s+".join(map(re.escape, word.split())) for word in ordered)

    return rf"(?i:(?P<also>{any_of('see_also', _OTHER_SEE_ALSO)})|{any_of('see', _OTHER_SEE)})"
