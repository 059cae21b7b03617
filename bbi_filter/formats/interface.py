"""What bbi asks of a format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from bbi_filter.config.settings import Settings
from bbi_filter.formats.sources.changes import Changes, plan_changes
from bbi_filter.formats.sources.edits import Edits
from bbi_filter.formats.sources.source import Sources
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript


@dataclass
class Reading:
    """A book that has been read. A format that marks adds its way back to the source."""

    manuscript: Manuscript
    metadata: dict[str, Any]
    """The `bbi` settings that the document itself gives."""
    sources: Sources


R = TypeVar("R", bound=Reading)


@dataclass(frozen=True)
class Format(Generic[R]):
    suffixes: str
    """In lower case, with spaces between them."""
    read: Callable[[Sequence[Path], Settings], R]
    mark: Callable[[R, Index, Settings], Edits] | None = None
    """The marks to insert, shown to leave the text as it reads. None if bbi only reads."""
    verify: Callable[[Sources, Edits], Changes] = plan_changes
    """The edited files, shown to be the author's own again once the marks are taken out."""
    has_root: bool = False
    """Whether the first file includes the others, and so stands in the project's own folder."""
    prints_index: bool = False
    """Whether the book's build makes an index of the author's marks without bbi."""
