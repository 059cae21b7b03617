"""An mdBook's chapters."""

import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bbi_filter.errors import InputError
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Load, Project
from bbi_filter.formats.markdown.values import table

_MDBOOKS_OWN_KEYS = ("command", "before", "after", "renderers", "optional")


def read(path: Path, load: Load) -> Project:
    try:
        config = tomllib.loads(load(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}", path) from None
    project = read_summary(mdbook_folder(path.parent, config) / "SUMMARY.md", load)
    project.about = mdbook_about(config)
    theme = table(table(config.get("output")).get("html")).get("theme", "theme")
    project.head = path.parent / str(theme) / "head.hbs"
    return project


def mdbook_folder(root: Path, config: dict[str, Any]) -> Path:
    return root / str(table(config.get("book")).get("src", "src"))


def mdbook_about(config: dict[str, Any]) -> dict[str, Any]:
    book, own = table(config.get("book")), table(table(config.get("preprocessor")).get("bbi"))
    return {
        "title": book.get("title"),
        "author": book.get("authors"),
        "lang": book.get("language"),
        "bbi": {key: value for key, value in own.items() if key not in _MDBOOKS_OWN_KEYS},
    }


def read_summary(path: Path, load: Load) -> Project:
    from markdown_it import MarkdownIt

    chapters, depth, in_title = [], 0, False
    for token in MarkdownIt().parse(load(path)):
        if token.tag in ("ul", "ol"):
            depth += token.nesting
        links = (each for each in token.children or () if each.type == "link_open")
        for link in () if in_title else links:
            target = unquote(str(link.attrs["href"]).partition("#")[0])
            if target and "://" not in target:
                file = path.parent / target
                chapters.append(Chapter(file, numbered=depth > 0, depth=max(depth - 1, 0)))
        in_title = token.type == "heading_open"
    return Project(Flavour.MDBOOK, path.parent, chapters, listing=path)
