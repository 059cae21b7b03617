"""Files that one of pandoc's readers can read for bbi."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bbi_filter.config.settings import Settings
from bbi_filter.errors import InputError
from bbi_filter.formats.interface import Reading
from bbi_filter.formats.pandoc.ast import file_div, read_ast
from bbi_filter.formats.pandoc.ast_marks import DOCBOOK_NAMESPACE
from bbi_filter.formats.pandoc.nodes import Node, bbi_metadata
from bbi_filter.formats.pandoc.running import decoded, run_pandoc
from bbi_filter.formats.sources.source import LINE_END, MOST_ZIPPED_BYTES, Sources


@dataclass(frozen=True)
class PandocReader:
    name: str
    prepare: Callable[[bytes], bytes] = bytes
    """Changes the copy of a file that pandoc gets."""
    zipped: bool = False
    sandbox: bool = False
    """For a reader that would otherwise fetch what a file names, such as a web page's frames."""

    def __call__(self, files: Sequence[Path], settings: Settings) -> Reading:
        sources = Sources(settings.project, files)
        document: Node = {"meta": {}, "blocks": []}
        for path in files:
            part = self.parse(path, sources)
            document["meta"] = part["meta"] | document["meta"]
            document["blocks"].append(file_div(path, part["blocks"]))
        return Reading(read_ast(document, folder=files[0].parent), bbi_metadata(document), sources)

    def parse(self, path: Path, sources: Sources) -> Node:
        if not self.zipped:
            data = LINE_END.sub("\n", sources.load(path).text).encode()
        elif path.stat().st_size > MOST_ZIPPED_BYTES:
            raise InputError(f"exceeds bbi's limit of {MOST_ZIPPED_BYTES // 10**6} MB", path)
        else:
            data = path.read_bytes()
        options = [f"--from={self.name}", "--to=json", *["--sandbox"] * self.sandbox]
        # A zipped book holds about ten characters for each byte, and others may include files.
        [line] = run_pandoc(options, self.prepare(data), [str(path)], 10 * len(data), path.parent)
        return decoded(line, str(path))


def with_docbook_namespace(xml: bytes) -> bytes:
    """Only in this namespace does pandoc read the words of an `indexterm`."""
    if DOCBOOK_NAMESPACE.encode() in xml:
        return xml
    return xml.replace(b"<indexterm", f'<indexterm xmlns="{DOCBOOK_NAMESPACE}"'.encode())
