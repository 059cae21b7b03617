"""What the classes and identifiers of pandoc's Divs and Spans say about the text in them."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from bbi_filter.model.manuscript import Role

Attributes = Sequence[Any]
"""pandoc's triple: an identifier, classes, and key-value pairs."""


def _table(*rows: tuple[Role, str]) -> dict[str, Role]:
    return {name: role for role, names in rows for name in names.split()}


# Quarto drops these after the filter has run, and every mark in them, in some formats.
_CONDITIONAL = (Role.EXCLUDED, "content-visible content-hidden")
_BLOCKS = _table(
    _CONDITIONAL,
    (Role.DEFINITION, "definition defn def glossary glossentry"),
    (Role.THEOREM, "theorem lemma corollary proposition conjecture hypothesis axiom principle"),
    (Role.EXERCISE, "exercise exercises example proof solution problem activity answer hint"),
    (Role.QUOTATION, "epigraph quote quotation verse"),
    (Role.CAPTION, "caption figcaption"),
    (Role.TITLE, "title"),
    (Role.NOTE, "footnote footnotes endnotes"),
    (Role.EXCLUDED, "no-index noindex references csl-bib-body csl-entry thebibliography"),
    (Role.EXCLUDED, "bibliography toc index theindex hidden"),
)
_BLOCK_IDENTIFIERS = _table((Role.EXCLUDED, "refs index TOC"))
# Quarto names the kind of a block by the start of its identifier.
_BLOCK_PREFIXES = _table(
    (Role.DEFINITION, "def"),
    (Role.THEOREM, "thm lem cor prp cnj"),
    (Role.EXERCISE, "exm exr sol"),
)
_INLINES = _table(
    _CONDITIONAL,
    (Role.DEFINED, "dfn term defn def firstterm glossterm keyterm key-term newterm definition"),
    (Role.EMPHASIS, "emph emphasis em italic"),
    (Role.STRONG, "strong bold"),
    (Role.EXCLUDED, "no-index noindex"),
)
_BOXES = ("callout", "note", "tip", "warning", "caution", "important", "sidebar", "remark")
_FLOAT = re.compile(r"(?:fig|tbl|lst)[-:]")
_HTML_LABEL = re.compile(
    r"""<(?:(?P<title>h[1-6]|summary)\b|(?:fig)?caption\b|p\s+class=["']caption["'])[^<>]*>\s*\Z""",
    re.IGNORECASE,
)

SOUL = frozenset({"mark", "underline", "ul"})
"""Spans that LaTeX sets with the soul package, which stops at a mark."""


def block_role(attributes: Attributes) -> Role:
    identifier = attributes[0]
    prefix, dash, _ = identifier.partition("-")
    role = _role_of(tuple(attributes[1]), block=True)
    role |= _BLOCK_IDENTIFIERS.get(identifier, Role.PLAIN)
    return role | _BLOCK_PREFIXES.get(prefix, Role.PLAIN) if dash else role


def inline_role(attributes: Attributes) -> Role:
    return _role_of(tuple(attributes[1]), block=False)


def is_box(attributes: Attributes) -> bool:
    """Whether a heading in this Div is the title of a box rather than of a section."""
    if "section" in attributes[1]:
        return False
    boxed = Role.DEFINITION | Role.THEOREM | Role.EXERCISE
    return bool(block_role(attributes) & boxed) or any(
        name.startswith((*_BOXES, "panel-")) for name in attributes[1]
    )


def ends_with_caption(attributes: Attributes) -> bool:
    """Whether this Div is a figure or table of Quarto's or pandoc-crossref's."""
    return bool(_FLOAT.match(attributes[0]))


def role_after(html: str) -> Role:
    """The role of the text that follows a raw HTML block, which may open a title or caption."""
    label = _HTML_LABEL.match(html, max(html.rfind("<"), 0))
    return Role.PLAIN if not label else Role.TITLE if label["title"] else Role.CAPTION


@functools.cache
def _role_of(classes: tuple[str, ...], block: bool) -> Role:
    role = Role.PLAIN
    # Quarto's extension adds this class to conditional content that the format prints.
    shown = _CONDITIONAL[1].split() if "bbi-shown" in classes else []
    for name in set(classes).difference(shown):
        role |= (_BLOCKS if block else _INLINES).get(name.lower(), Role.PLAIN)
    return role
