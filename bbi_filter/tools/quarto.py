"""The Quarto extension's jobs. Quarto filters each chapter of an HTML book in its own process."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from bbi_filter.config.loading import load_settings
from bbi_filter.formats.pandoc.nodes import Node, bbi_metadata
from bbi_filter.formats.quarto.chapter import follow_plan
from bbi_filter.formats.quarto.plan import chapter_name, load_plan, save_plan
from bbi_filter.formats.sources.files import replace_file


@dataclass(frozen=True)
class QuartoProject:
    folder: Path

    def install(self) -> Path:
        """Copy the extension into the project, and return its folder."""
        target = self.folder / "_extensions" / "bbi"
        target.mkdir(parents=True, exist_ok=True)
        for file in files("bbi_filter.formats.quarto").joinpath("extension").iterdir():
            replace_file(target / file.name, file.read_bytes())
        return target

    def plan(self) -> None:
        """Index the whole book and store the result. Only this step pays for the slow imports."""
        from bbi_filter.formats.quarto.planning import make_plan, read_web_book
        from bbi_filter.pipeline import build_index

        project = self.folder
        if book := read_web_book(project, load_settings(project)):
            settings = load_settings(project, metadata=book.metadata)
            save_plan(project, make_plan(book, build_index(book.manuscript, settings), settings))

    def filter_chapter(self, document: Node, file: Path) -> None:
        """Add the chapter's share of the stored index to its document."""
        settings = load_settings(self.folder, metadata=bbi_metadata(document))
        follow_plan(document, load_plan(self.folder), chapter_name(self.folder, file), settings)
