"""The filter's whole job: pandoc's JSON document in, the same with an index out."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bbi_filter.config.loading import load_settings
from bbi_filter.config.settings import Settings
from bbi_filter.formats.pandoc.ast import AstManuscript, read_ast
from bbi_filter.formats.pandoc.broken_marks import read_mended
from bbi_filter.formats.pandoc.nodes import Node, bbi_metadata
from bbi_filter.formats.pandoc.writers import add_index, allow_printindex, forget_earlier_run
from bbi_filter.formats.pandoc.writers.clearing import clear_some_marks
from bbi_filter.formats.sources.ownership import own_marks
from bbi_filter.pipeline import build_index

log = logging.getLogger(__name__)


def index_document(
    document: Node,
    output_format: str,
    folder: Path = Path(),
    flags: Mapping[str, Any] | None = None,
) -> Node:
    """Add marks and an index to `document`, in place, for the pandoc writer `output_format`.

    `folder` is where to look for `bbi.toml`; `flags` override it and the document's metadata.
    """
    settings = load_settings(folder, None, bbi_metadata(document), flags)
    forget_earlier_run(document)
    manuscript = _read_without_own_marks(document, settings)
    index = build_index(manuscript, settings)
    if any(index.entries.values()):
        add_index(document, manuscript, index, output_format, settings)
    else:
        log.info("bbi: nothing to index in this document, so it is unchanged.")
        allow_printindex(document, output_format)
    return document


def _read_without_own_marks(document: Node, settings: Settings) -> AstManuscript:
    """Marks from `bbi mark --in-place` are made anew, so that the author's decisions reach them."""
    manuscript = read_mended(document, settings.latex.marks)
    if not (own := own_marks(manuscript, settings.project)):
        return manuscript
    clear_some_marks(manuscript, own)
    return read_ast(document, settings.latex.marks)
