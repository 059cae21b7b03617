"""A small book whose index has every feature, and ways to take it through the filter."""

import json
import re
import shutil
import zipfile
from dataclasses import replace
from urllib.parse import urldefrag, urljoin

import pypandoc
import pytest
from tools import EXAMPLES, run

from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import read_ast
from bbi_filter.formats.pandoc.spans import quoted
from bbi_filter.pipeline import build_index
from bbi_filter.tools.filter import index_document

PANDOC = pypandoc.get_pandoc_path()
PANDOCS = pytest.mark.parametrize(
    "pandoc",
    [
        pytest.param(PANDOC, id="bundled"),
        pytest.param(
            shutil.which("pandoc"),
            id="system",
            marks=pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc"),
        ),
    ],
)
EXAMPLE = [EXAMPLES / "book/metadata.yaml", *sorted(EXAMPLES.glob("book/[0-9]*.md"))]

AWKWARD = [
    "a < b & c",
    'say "hi"',
    "back\\slash",
    "C# $5",
    "@home *now*",
    "read_csv: x",
    "Yahoo! a|b",
    "{brace 100%",
    "x+y [z], (w)",
    "=1; --n",
]
"""Headings made of every format's special characters."""

BREAK = "```{=latex}\n\\newpage\n```\n\n```{=typst}\n#pagebreak()\n```"


def mark(entry, shown="", **pairs):
    words = [f"{key.replace('_', '-')}={quoted(value)}" for key, value in pairs.items()]
    return f"[{shown}]{{.index entry={quoted(entry)} {' '.join(words)}}}"


def book(*extra):
    """One chapter a page in LaTeX and Typst, with marks in both of the authors' usual syntaxes."""
    awkward = "".join(mark(text.replace("!", "!!")) for text in [*AWKWARD, *extra])
    return rf"""---
title: Weather
lang: en
---

# Clouds

A [cloud]{{.index mention="principal"}} is water. The cirrus\index{{cloud!cirrus}} is high,
and a second [cloud]{{.index}} is low. A storm{mark("storm", range="open")} gathers.
An [éclair]{{.index}} is a flash, and an [echo]{{.index}} follows, and an [eddy]{{.index}}.
Fog\index{{fog|see{{cloud}}}} lies low.

{BREAK}

# Rain

It was {mark("Howard, Luke", "Howard", index="names")} who named the
stratus\index{{cloud!stratus}} and its fragments\index{{cloud!stratus!fractus}}.
The *[Beagle]{{.index font="italic"}}* carried a [barometer]{{.index}}.[^note]
The storm{mark("storm", range="close")} ends. Odd words{awkward} follow.

[^note]: It held [mercury]{{.index}}.

{BREAK}

# Wind

One more [cloud]{{.index}} passes.\index{{cloud|seealso{{storm}}}} Call [`gust()`]{{.index}}
with the angle [$\alpha$]{{.index sort="alpha"}} and stop.
"""


def parsed(markdown, pandoc=PANDOC, reader="markdown"):
    return json.loads(run(pandoc, "-f", reader, "-t", "json", stdin=markdown).stdout)


def filtered(markdown, to, pandoc=PANDOC, **settings):
    """The filter's output for the author's marks alone, so that no model has a say."""
    flags = {key.replace("_", "-"): value for key, value in settings.items()}
    return index_document(parsed(markdown, pandoc), to, flags={"choose": "false", **flags})


def written(document, to, *arguments, pandoc=PANDOC, cwd=None):
    done = run(pandoc, "-f", "json", "-t", to, *arguments, stdin=json.dumps(document), cwd=cwd)
    assert not done.stderr
    return done.stdout


def convert(markdown, to, *arguments, pandoc=PANDOC, cwd=None, **settings):
    document = filtered(markdown, to, pandoc, **settings)
    return written(document, to, *arguments, pandoc=pandoc, cwd=cwd)


def manuscript_and_index(markdown):
    manuscript = read_ast(parsed(markdown))
    return manuscript, build_index(manuscript, Settings(choose=False))


def as_bbis(index):
    """The same index, as if bbi had chosen every entry."""
    for _, _, entry in index.walk():
        for kind in (entry.locators, entry.see, entry.see_also):
            kind[:] = [replace(each, by_author=False) for each in kind]
    return index


def pdf_pages(path):
    """The text of each page, in the order in which it was set."""
    return run("pdftotext", "-raw", path, "-").stdout.split("\f")[:-1]


def lines(text):
    return [re.sub(r"\s+", " ", line).strip() for line in text.splitlines() if line.strip()]


def folio(page):
    """The page's number, alone in the foot, or else at one end of the running head."""
    head, *_, foot = lines(page) * 2 or ["", ""]
    found = re.fullmatch(r"\d+", foot) or re.search(r"^\d+\b|\b\d+$", head)
    return found and found[0]


def broken_links(pages, to=""):
    """Among links to names that start with `to`, those that lead nowhere; and the count of all."""
    names = {name: re.findall(rf'\sid="({to}[^"]+)"', text) for name, text in pages.items()}
    assert all(len(ids) == len(set(ids)) for ids in names.values())
    links = [
        urldefrag(urljoin(name, href))
        for name, text in pages.items()
        for href in re.findall(rf'<a\s[^>]*?href="([^"]*#{to}[^"]+)"', text)
    ]
    return [link for link in links if link.fragment not in names.get(link.url, ())], len(links)


def zipped_pages(path):
    with zipfile.ZipFile(path) as files:
        names = [name for name in files.namelist() if name.endswith("html")]
        return {name: files.read(name).decode() for name in names}
