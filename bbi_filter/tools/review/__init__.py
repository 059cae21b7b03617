"""The review page, on which the author edits the index. Each decision is saved to `bbi.toml`."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bbi_filter.config.loading import FILE_NAME, book_folder, find_config
from bbi_filter.formats.book import format_of
from bbi_filter.formats.sources.files import replace_file
from bbi_filter.formats.sources.outputs import require_spare
from bbi_filter.tools.review.actions import Freeze, perform
from bbi_filter.tools.review.page import read_only_copy
from bbi_filter.tools.review.server import ReviewServer
from bbi_filter.tools.review.session import Session
from bbi_filter.tools.review.view import View

log = logging.getLogger(__name__)


class Review:
    def __init__(
        self,
        files: Sequence[Path],
        config: Path | None,
        flags: Mapping[str, Any],
        idx: list[Path],
        proofs: Path | None = None,
    ) -> None:
        self.session = Session(files, _config(files, config), flags, proofs)
        self._view, self._inputs = View(self.session, idx), [*files, *idx]

    def server(self, port: int = 0) -> ReviewServer:
        return ReviewServer(self._view, port)

    def save(self, copy: Path | None = None, freeze: bool = False) -> None:
        """Freeze the headings, write a read-only copy of the page, or both."""
        session = self.session
        if copy:
            read = [*self._inputs, *session.manuscript.files]
            require_spare([copy], read, session.decided.settings)
        if freeze:
            perform(Freeze(on=True), session)
            count = len(session.decided.settings.decisions.frozen)
            log.info("%s: %d headings and subheadings are frozen.", session.config, count)
        if copy:
            replace_file(copy, read_only_copy(self._view).encode())


def _config(files: Sequence[Path], named: Path | None) -> Path:
    """The filter is told no file names, so a new bbi.toml goes where pandoc would be run."""
    first, config = files[0], find_config(book_folder(files), named)
    below = first.is_file() and not first.is_absolute() and ".." not in first.parts
    settled = config.exists() or config.with_suffix(".lock").exists()
    return Path(FILE_NAME) if below and not settled and not format_of([first]).has_root else config
