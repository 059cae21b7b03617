"""mdBook hands a preprocessor its chapters as JSON and takes them back: here with an index."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bbi_filter.config.settings import Settings
from bbi_filter.formats.markdown.chapters import MarkdownBook, read_project
from bbi_filter.formats.markdown.dialects import CODE_SPAN, index_command, prose_stretches
from bbi_filter.formats.markdown.marking.anchors import place_anchors
from bbi_filter.formats.markdown.marking.placing import marked_text
from bbi_filter.formats.markdown.projects import Chapter, Flavour, Project
from bbi_filter.formats.markdown.toolchains.mdbook import mdbook_about, mdbook_folder
from bbi_filter.formats.sources.edits import GENERATED
from bbi_filter.formats.sources.ownership import Owners
from bbi_filter.formats.sources.source import Sources
from bbi_filter.formats.sources.splicing import Splice, spliced
from bbi_filter.model.index import SUBJECTS, Index
from bbi_filter.rendering.printed import title_of
from bbi_filter.rendering.render import render_index
from bbi_filter.rendering.templating import Templates
from bbi_filter.rendering.words import words_for

Json = dict[str, Any]

_AUTHORS_MARK = re.compile(
    rf"{CODE_SPAN}|\[(?P<term>[^\[\]]*)\]\{{\.index\b(?:\"[^\"]*\"|[^{{}}\"])*\}}"
    r"|(?P<command>\\index[\[{])|\\."
)


class Preprocessor:
    def __init__(self, context: Json, contents: Json) -> None:
        self.root = Path(context["root"])
        self.about = mdbook_about(context["config"])
        self._web = context["renderer"] == "html"
        self._folder = mdbook_folder(self.root, context["config"])
        # mdBook 0.5 renamed `sections`.
        self._items: list[Any] = contents["items" if "items" in contents else "sections"]
        self._chapters = {
            self._folder / chapter["path"]: chapter
            for chapter in _chapters(self._items)
            if chapter.get("path")
        }

    def read(self, settings: Settings) -> MarkdownBook:
        chapters = [
            Chapter(path, numbered=bool(each.get("number")), depth=len(each["parent_names"]))
            for path, each in self._chapters.items()
        ]
        sources = Sources(settings.project, [self.root])
        owners = Owners(sources.lock)

        def load(path: Path) -> str:
            """Marks from `bbi mark --in-place` are made anew, so that decisions reach them."""
            if given := self._chapters.get(path):
                return owners.separate(sources.name(path), given["content"]).text
            return sources.load(path).text

        project = Project(Flavour.MDBOOK, self._folder, chapters, self.about)
        project.set_aside(project.index_page(settings))
        return read_project(project, sources, load, settings)

    def add_index(self, book: MarkdownBook, index: Index, settings: Settings) -> None:
        """Change the chapters in place. The files that they came from are not touched."""
        page = book.project.index_page(settings)
        writable = [str(path) for path in self._chapters if str(path) in book.files]
        placed, links = place_anchors(book, index, page, writable)
        style = Templates(settings).fill("highlight.html.j2") * self._web
        for name in writable:
            marked = marked_text(book.files[name].text, placed.get(name, []))
            text = spliced(marked, _mark_removals(marked))
            # Appended, the style could fall into a block of code that is never closed.
            self._chapters[Path(name)]["content"] = f"{style}\n{text}" if name in placed else text
        if not any(index.entries.values()):
            return
        title = title_of(SUBJECTS, words_for(index.language), settings)
        chapter = self._chapters.get(page) or self._new_chapter(page, title)
        own = "" if chapter["content"].startswith(GENERATED) else chapter["content"].strip()
        printed = render_index(
            index,
            book.manuscript,
            settings,
            "html" if self._web else "markdown",
            link=links.__getitem__,
            titled=False,
        )
        chapter["content"] = f"{own or '# ' + chapter['name']}\n\n{printed}"

    def _new_chapter(self, page: Path, title: str) -> Json:
        chapter: Json = {
            "name": title,
            "content": "",
            "number": None,
            "sub_items": [],
            "path": page.relative_to(self._folder).as_posix(),
            "source_path": None,
            "parent_names": [],
        }
        self._items.append({"Chapter": chapter})
        return chapter


def _chapters(items: list[Any]) -> Iterator[Json]:
    for item in items:
        if isinstance(item, dict) and "Chapter" in item:
            yield item["Chapter"]
            yield from _chapters(item["Chapter"]["sub_items"])


def _mark_removals(text: str) -> Iterator[Splice]:
    """mdBook would print the author's marks, which the index now holds."""
    for at, end in prose_stretches(text):
        while found := _AUTHORS_MARK.search(text, at, end):
            command = index_command(text, found.start()) if found["command"] else None
            at = command.end if command else found.end()
            if command or found["term"] is not None:
                yield found.start(), at, found["term"] or ""
