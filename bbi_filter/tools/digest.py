"""A book's parts and their key terms, as a picture and as a page of summaries."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from bbi_filter.composing.digest import Part, digest
from bbi_filter.config.settings import Settings
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.model.index import Heading
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.pipeline import read_words
from bbi_filter.rendering.spelling import as_markdown, as_text, as_xml, without_list_marker

_LINE = 18
_LABEL_CHARACTERS = 44
_LEFT, _RIGHT, _WIDTH = 380, 680, 1060
_THICKEST = 4


def save_digest(
    manuscript: Manuscript, settings: Settings, graph: Path | None, summary: Path | None
) -> None:
    parts = digest(read_words(manuscript, settings), settings)
    for path, write in ((graph, graph_picture), (summary, summary_page)):
        if path:
            replace_file(path, write(parts).encode())


def summary_page(parts: Sequence[Part]) -> str:
    """Markdown."""
    blocks = []
    for part in parts:
        blocks.append(f"## {as_markdown(part.title)}")
        terms = " · ".join(as_markdown(heading.pieces) for heading in part.terms)
        blocks.append(without_list_marker(terms))
        if part.summary:
            blocks.append("> " + without_list_marker(" ".join(map(as_markdown, part.summary))))
    return "\n\n".join(blocks) + "\n"


def graph_picture(parts: Sequence[Part]) -> str:
    """SVG: parts on the left, terms on the right, and lines as thick as the contrast."""
    owners: dict[Heading, list[int]] = {}
    for number, part in enumerate(parts):
        for term in part.terms:
            owners.setdefault(term, []).append(number)
    height = _LINE * (max(len(owners), len(parts)) + 2)
    part_y = _heights(len(parts), height)
    # A term stands level with its parts, so that few lines cross.
    terms = sorted(owners, key=lambda term: fmean(owners[term]))
    term_y = dict(zip(terms, _heights(len(terms), height), strict=True))
    lines = [
        f'<line x1="{_LEFT}" y1="{y}" x2="{_RIGHT}" y2="{term_y[term]}" '
        f'stroke-width="{_THICKEST * contrast / max(part.terms.values()):.2f}"/>'
        for part, y in zip(parts, part_y, strict=True)
        for term, contrast in part.terms.items()
    ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
            f'viewBox="0 0 {_WIDTH} {height}" font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            '<g stroke="#667" stroke-opacity="0.4">',
            *lines,
            '</g><g class="parts" text-anchor="end" font-weight="bold">',
            *(_node(p.title, _LEFT, y, -12, "#e6b800") for p, y in zip(parts, part_y, strict=True)),
            '</g><g class="terms">',
            *(_node(as_text(term.pieces), _RIGHT, y, 12, "#e66a00") for term, y in term_y.items()),
            "</g></svg>\n",
        ]
    )


def _heights(count: int, height: int) -> list[int]:
    return [round(_LINE + (height - 2 * _LINE) * (row + 0.5) / count) for row in range(count)]


def _node(label: str, x: int, y: int, offset: int, colour: str) -> str:
    short = textwrap.shorten(label, _LABEL_CHARACTERS, placeholder="…")
    return (
        f'<g><title>{as_xml(label)}</title><circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>'
        f'<text x="{x + offset}" y="{y + 4}">{as_xml(short)}</text></g>'
    )
