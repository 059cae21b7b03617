"""Between TeX's spelling of a few words and what they print."""

import functools
import re
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable

from bbi_filter.model.index import Piece, Style, by_style

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323",
    "c": "\u0327", "k": "\u0328", "b": "\u0331",
}  # fmt: skip
LETTERS = {
    "ss": "ß", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "o": "ø", "O": "Ø", "aa": "å",
    "AA": "Å", "l": "ł", "L": "Ł", "i": "ı", "j": "ȷ", "th": "þ", "TH": "Þ", "dh": "ð", "DH": "Ð",
    "dj": "đ", "DJ": "Đ", "ng": "ŋ", "NG": "Ŋ",
}  # fmt: skip
SYMBOLS = {
    **{character: character for character in "%&#$_{}"},
    **dict.fromkeys(("-", "/", "@", "!", "protect", "string", "relax", "allowbreak"), ""),
    **dict.fromkeys((" ", "\n", "\t", ",", ";", ":", "quad", "qquad", "space", "enspace"), " "),
    **dict.fromkeys(("thinspace", "nobreakspace"), " "),
    **dict.fromkeys(("ldots", "dots", "textellipsis"), "…"),
    **LETTERS,
    "TeX": "TeX", "LaTeX": "LaTeX", "LaTeXe": "LaTeX2e", "BibTeX": "BibTeX", "slash": "/",
    "textbar": "|", "textbackslash": "\\", "textbraceleft": "{", "textbraceright": "}",
    "textasciitilde": "~", "textasciicircum": "^", "textasciigrave": "`", "textless": "<",
    "textgreater": ">", "textunderscore": "_", "textdollar": "$", "textquotedbl": '"',
    "textquotesingle": "'", "textendash": "–", "textemdash": "—", "textquoteleft": "‘",
    "textquoteright": "’", "textquotedblleft": "“", "textquotedblright": "”", "lq": "‘", "rq": "’",
    "glqq": "„", "grqq": "“", "glq": "‚", "grq": "‘", "og": "«", "fg": "»", "flqq": "«",
    "frqq": "»", "guillemotleft": "«", "guillemotright": "»", "S": "§", "P": "¶", "dag": "†",
    "ddag": "‡", "copyright": "©", "textcopyright": "©", "textregistered": "®", "pounds": "£",
    "texttrademark": "™", "textsterling": "£", "texteuro": "€", "euro": "€", "textdegree": "°",
    "textmu": "µ", "texttimes": "×", "textbullet": "•", "textperiodcentered": "·",
    "textsection": "§", "textparagraph": "¶", "textdagger": "†", "textdaggerdbl": "‡",
}  # fmt: skip
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "'": "’", "~": " "}
STYLES = {
    **dict.fromkeys(("emph", "textit", "textsl", "em", "it", "itshape", "sl"), Style.ITALIC),
    **dict.fromkeys(("slshape", "mkbibemph"), Style.ITALIC),
    **dict.fromkeys(("texttt", "tt", "ttfamily", "code", "lstinline", "passthrough"), Style.CODE),
}
_SWITCHES = {"em", "it", "itshape", "sl", "slshape", "tt", "ttfamily"}
_INVISIBLE = re.compile(
    r"text[a-z]{2}|\w*(shape|series|family|font|size|indent|skip)|bf|sc|sf|rm|huge|large|small",
    re.IGNORECASE,
)

# Inside another macro's argument TeX writes a mark to the .idx file with one space after each
# control word, and two after a robust one. Spelled so already, an entry is the same anywhere.
_COMMANDS = {Style.ITALIC: "\\textit  ", Style.CODE: "\\texttt  "}
_ESCAPES = {
    **{character: f"\\{character}" for character in "%&#$_"},
    **{
        text: f"\\{name} {{}}"
        for name, text in SYMBOLS.items()
        if name.startswith("text") and text in "|\\{}~^<>`"
    },
    '"': '"{}',  # The group keeps babel's shorthands from taking the next letter.
    "\u00a0": " ",
}
_IN_CODE = str.maketrans(_ESCAPES)
_IN_PROSE = str.maketrans(_ESCAPES | {v: k for k, v in LIGATURES.items() if v != " "})
# What makeindex or hyperref would take for their own syntax.
_IN_MATHS = {
    "|": "\\vert ", "\\|": "\\Vert ", "\\{": "\\lbrace ", "\\}": "\\rbrace ", "\\!": "", "\\@": "",
}  # fmt: skip
_ACCENT_NAMES = {mark: name for name, mark in ACCENTS.items()}
_SYMBOL_NAMES = {
    text: name
    for name, text in SYMBOLS.items()
    if name in LETTERS or name.startswith(("text", "guil"))
}

_ARGUMENT = re.compile(r"\{[^}]")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TOKEN = re.compile(
    r"""\$(?P<math>(?:\\.|[^$\\])+)\$ | \\\((?P<math2>.+?)\\\)
    | \\ensuremath\s*\{(?P<math3>(?:[^{}]|\{[^{}]*\})*)\}
    | \\verb\*?(?P<fence>[^a-zA-Z\s])(?P<code>.*?)(?P=fence)
    | \\(?P<accent>[`'^~=."]|[uvrHdckb](?![a-zA-Z]))\s*
        (?:\{\s*(?P<base>\\[ij]|[^\\{}]?)\s*\}|(?P<base2>\\[ij](?![a-zA-Z])\s*|[^\\{}]))
    | \\(?P<word>[a-zA-Z]+)\s* | \\(?P<symbol>.) | ---? | `` | '' | [a-zA-Z]+ | .""",
    re.VERBOSE | re.DOTALL,
)


def closing_brace(tex: str, start: int, end: int = sys.maxsize) -> int:
    """Where the group whose content begins at `start` closes, or -1."""
    depth = 1
    for found in _BRACE.finditer(tex, start, end):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return found.start()
    return -1


def accented(accent: str, base: str) -> str:
    """What `\\'{e}` prints, given `'` and `e`."""
    if not base:
        return accent if accent in "^~" else ""
    return unicodedata.normalize("NFC", base.strip().removeprefix("\\") + ACCENTS[accent])


def printed(tex: str) -> tuple[Piece, ...]:
    """The text and styles that a few words of TeX print. An unknown macro prints its argument."""
    pieces: list[Piece] = []
    styles, upcoming = [Style.PLAIN], None
    for token in _TOKEN.finditer(tex):
        kind, text, style = token.lastgroup or "", token[0], styles[-1]
        if kind.startswith("math"):
            text, style = token[kind], Style.MATH
        elif kind == "code":
            text, style = token[kind], Style.CODE
        elif kind.startswith("base"):
            text = accented(token["accent"], token[kind])
        elif kind:
            name, text = token[kind], ""
            if name in _SWITCHES:
                styles[-1] = STYLES[name]
            elif name in STYLES:
                upcoming = STYLES[name]
            elif name in SYMBOLS:
                text = SYMBOLS[name]
            elif not _INVISIBLE.fullmatch(name) and not _ARGUMENT.match(tex, token.end()):
                text = name if kind == "word" else " "
        elif text == "{":
            styles.append(upcoming or style)
            text, upcoming = "", None
        elif text == "}":
            styles, text = styles[:-1] or styles, ""
        elif style is not Style.CODE:
            text = LIGATURES.get(text, text)
        if text:
            pieces.append(Piece(text, style))
    return merged(pieces)


def printed_text(tex: str) -> str:
    return "".join(piece.text for piece in printed(tex))


def merged(pieces: list[Piece]) -> tuple[Piece, ...]:
    """Neighbours of one style joined, with single spaces and none at either end."""
    texts = [Piece(re.sub(r"\s+", " ", text), style) for text, style in by_style(pieces)]
    trims: tuple[tuple[int, Callable[[str], str]], ...] = ((0, str.lstrip), (-1, str.rstrip))
    for end, trim in trims if texts else ():
        texts[end] = texts[end]._replace(text=trim(texts[end].text))
    return tuple(piece for piece in texts if piece.text)


def spelled(pieces: Iterable[Piece]) -> str:
    """TeX that prints these pieces. Only maths is taken as TeX; all else stays text."""
    return "".join(map(_spelled, pieces))


@functools.lru_cache(maxsize=1 << 12)  # A heading stands in many marks.
def _spelled(piece: Piece) -> str:
    text = re.sub(r"\s+", " ", piece.text)
    if piece.style is Style.MATH:
        return "$" + re.sub(r"\\.|\|", lambda found: _IN_MATHS.get(found[0], found[0]), text) + "$"
    text = re.sub(r"-(?=-)", "-\0", text)
    text = text.translate(_IN_CODE if piece.style is Style.CODE else _IN_PROSE).replace("\0", "{}")
    return f"{_COMMANDS[piece.style]}{{{text}}}" if piece.style in _COMMANDS else text


def with_macros(tex: str, kept: Collection[str] = ()) -> str:
    """The same TeX with macros for accents and symbols, but for the characters in `kept`."""

    def macro(found: re.Match[str]) -> str:
        parts = unicodedata.normalize("NFD", found[0])
        text, marks = parts[0], parts[1:]
        if all(character.isascii() or character in kept for character in found[0]):
            return found[0]
        if found[0] in _SYMBOL_NAMES and not marks:
            return f"\\{_SYMBOL_NAMES[found[0]]} {{}}"
        if not text.isascii() or not all(mark in _ACCENT_NAMES for mark in marks):
            return found[0]
        for name in map(_ACCENT_NAMES.__getitem__, marks):
            text = f"\\{name}{' ' * name.isalpha()}{{{text}}}"
        return text

    return re.sub(r"\w[\u0300-\u036f]+|[^\0-\x7f]", macro, tex)
