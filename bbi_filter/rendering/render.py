"""The index alone, as text in one of several formats."""

from typing import Literal

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.locators import Link
from bbi_filter.rendering.pages import Pages
from bbi_filter.rendering.printed import printed_indexes
from bbi_filter.rendering.stored import as_csv, as_json
from bbi_filter.rendering.templating import Templates
from bbi_filter.rendering.words import PILCROW, words_for

TextFormat = Literal["text", "markdown", "html", "latex", "json", "csv"]

_TEMPLATES = {
    "text": "index.txt.j2",
    "markdown": "index.md.j2",
    "html": "index.html.j2",
    "latex": "index.tex.j2",
}


def render_index(
    index: Index,
    manuscript: Manuscript,
    settings: Settings,
    to: TextFormat = "text",
    *,
    link: Link | None = None,
    pages: Pages | None = None,
    titled: bool = True,
    standalone: bool = False,
) -> str:
    """Every named index, one after another.

    `titled=False` leaves out the first title; `standalone` makes HTML a whole page.
    """
    if to == "json":
        return as_json(index, manuscript, settings, pages)
    sign = words_for(index.language).paragraph if to == "text" else PILCROW
    indexes = printed_indexes(index, manuscript, settings, link, pages, sign)
    if to == "csv":
        return as_csv(indexes)
    templates = Templates(settings)
    body = "\n".join(
        templates.fill(
            _TEMPLATES[to],
            index=printed,
            title=printed.title if titled or position else "",
            level=1,
            format=to,
        )
        for position, printed in enumerate(indexes)
    )
    if to == "html" and standalone:
        title = indexes[0].title if indexes else words_for(index.language).title
        book = manuscript.title
        return templates.fill(
            "page.html.j2", body=body, title=title, book=book, language=index.language
        )
    return body
