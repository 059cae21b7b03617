"""Awkward Markdown, and a judge of marked Markdown that shares no code with the marker."""

import json
import random
import re

from indexed import PANDOC
from tools import run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.markdown.chapters import read_markdown
from bbi_filter.formats.markdown.marking import mark_markdown
from bbi_filter.formats.sources.edits import inserted
from bbi_filter.model.index import SUBJECTS, Entry, Heading, Index, Locator, Place

WORDS = ["tide", "pilot", "buoy", "quay", "fog", "éclair", "Mr.", "Inc.", "C++", "it's", "a", "12"]
# Each `@` becomes a few words.
INLINES = [
    *["@"] * 12,
    *("*@*", "**@**", "_@_", "***@***", "*@*s", "`@`", "``@ ` @``", "$@$", "$$@$$", '"@"', "'@'"),
    *("[@](http://x.org/tide)", "[@][key]", "[key]", "[key][]", "[@]", "![@](fog.png)", "[^n]"),
    *("^[@]", "[see \0tide, @]", "\0pilot", "[@]{.smallcaps}", "[@]{.underline}", "~~@~~", "(@)"),
    *("<b>@</b>", "<!-- @ -->", '<a href="tide">@</a>', "<http://x.org/quay>", "http://x.org/fog"),
    *("&eacute;", "&amp;", "\\*", "\\emph{@}", "\\index{tide}", "[@]{.index}", "x^2^", "H~2~O"),
    *(
        "@!",
        "@:",
        "@.",
        "@,",
        "@---@",
        "@...",
        "{@}",
        "\n",
        "  \n",
        "\\\n",
        "*",
        "_",
        "`",
        "$",
        "|",
    ),
    *("]", "[", '"', "'", "tide_pool", "e\u0301te\u0301", "潮汐", "[The quay]", "\t"),
]
# Each `@` becomes a line of inlines.
BLOCKS = [
    *["@"] * 6,
    *("# @", "@\n===", "## The quay", "> @\n> @", "> @\n@", "- @\n- @", "1. @\n\n   @\n2. @"),
    *("- [ ] @", "@\n:   @", "| @\n| @", "    @", "```\n@\n```", "~~~ {.c}\n@\n~~~", "@\n- @"),
    *("::: note\n@\n:::", "::: no-index\n@\n:::", "<div>\n@\n</div>", "<pre>\n@\n</pre>"),
    *("![@](fog.png)", "[key]: http://x.org 'tide'", "[^n]: @\n\n    @", "<!--\n@\n-->", "* * *"),
    *("| @ | @ |\n|--|---|\n| @ | @ |\n\n: @", "\\begin{quote}\n@\n\\end{quote}", "@\n# @"),
    "tide   fog\n------ -----\npilot  quay\nbuoy   tide",
    "+-------+-----+\n| pilot | fog |\n+-------+-----+",
]


def generated(seed, blocks=12):
    dice = random.Random(seed)

    def words(_):
        return " ".join(dice.choices(WORDS, k=dice.randint(1, 3)))

    def line(_):
        parts = dice.choices(INLINES, k=dice.randint(1, 6))
        return re.sub("@", words, "".join(p + dice.choice([" "] * 5 + [""]) for p in parts))

    text = "\n\n".join(re.sub("@", line, block) for block in dice.choices(BLOCKS, k=blocks))
    return text.replace("\0", "@") + "\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return [folder / name for name in files]


def read(*paths, **settings):
    folder = paths[0] if paths[0].is_dir() else paths[0].parent
    return read_markdown(paths, Settings(project=str(folder), **settings))


def marked(paths, pattern=r"\w+", syntax="latex", **settings):
    """The files' texts with a mark of `x` for each match in the manuscript, placed by bbi."""
    chosen = Settings(project=str(paths[0].parent), syntax=syntax, **settings)
    book = read_markdown(paths, chosen)
    locators = {
        place: Locator(place, len(found[0]) if place == (number, found.end()) else 0)
        for number, passage in enumerate(book.manuscript.passages)
        for found in re.finditer(pattern, passage.text)
        if (place := book.manuscript.markable_place(Place(number, found.end())))
    }
    index = Index({SUBJECTS: [Entry(Heading.of("x"), sorted(locators.values()), letter="X")]})
    edits = mark_markdown(book, index, chosen)
    return {
        source.path.name: inserted(source.text, edits.insertions.get(source, []))[0]
        for source in book.sources.loaded.values()
    }


def meaning(text, reader="markdown", pandoc=PANDOC):
    """pandoc's reading of a text, less the marks of `x`."""
    return _unmarked(json.loads(run(pandoc, "-f", reader, "-t", "json", stdin=text).stdout))


def _unmarked(value):
    if isinstance(value, dict):
        return {key: _unmarked(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    kept, items = [], iter(value)
    for item in items:
        match item:
            case {"t": "RawInline", "c": [_, "\\index{x}"]}:
                more = []
            case {"t": "RawInline", "c": [_, raw]} if raw.startswith('<a id="bbi-'):
                more = [] if next(items)["c"][1] == "</a>" else [item]
            case {"t": "Span", "c": [["", ["index"], [["entry", "x"]]], inlines]}:
                more = _unmarked(inlines)
            case _:
                more = [_unmarked(item)]
        for each in more:
            if kept and all(isinstance(n, dict) and n.get("t") == "Str" for n in (kept[-1], each)):
                each = {"t": "Str", "c": kept.pop()["c"] + each["c"]}
            kept.append(each)
    return kept
