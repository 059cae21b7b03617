"""The words that indexes print in each language, for writing them and for knowing them again."""

import functools
import re
import tomllib
from importlib.resources import files

# Forms that people write and bbi does not.
_OTHER_SEE = ("see under", "siehe unter", "s.")
_OTHER_SEE_ALSO = ("see also under", "cf.", "s. a.", "s.a.", "s. auch", "vgl.")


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
