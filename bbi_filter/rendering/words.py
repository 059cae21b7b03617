"""The few words that an index prints, in the book's language."""

import functools
import logging
import re
from typing import NamedTuple

from bbi_filter.rendering.index_words import word_table

log = logging.getLogger(__name__)


class Words(NamedTuple):
    title: str
    names: str
    see: str
    see_also: str
    symbols: str
    note: str


@functools.cache
def words_for(language: str) -> Words:
    """The words for a BCP 47 tag such as `de-CH`; English where the table lacks the language."""
    table = word_table()
    code = re.split("[-_]", language.lower())[0] or "en"
    if code not in table:
        log.warning(
            "bbi: no translation of 'Index' and 'see' into '%s', so they are in English. "
            "The settings `title` and `templates` change them.",
            language,
        )
    return Words(**table.get(code, table["en"]))
