"""The index alone as a Word file, as publishers ask for it."""

import io
import json
import os
import subprocess

import panflute
import pypandoc

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.pages import Pages
from bbi_filter.rendering.printed import printed_indexes
from bbi_filter.rendering.templating import Templates

_FIRST_ZIP_DATE = "315532800"


def word_file(
    index: Index, manuscript: Manuscript, settings: Settings, pages: Pages | None = None
) -> bytes:
    """Plain paragraphs with hanging indents, one column, no fields."""
    # pandoc takes JSON only in its own version, which an empty document shows.
    document = panflute.load(io.StringIO(_pandoc("markdown", "json", b"").decode()))
    document.metadata["lang"] = index.language
    for printed in printed_indexes(index, manuscript, settings, pages=pages):
        xml = Templates(settings).fill("index.docx.xml.j2", index=printed, field="")
        document.content.append(panflute.Header(panflute.Str(printed.title)))
        document.content.append(panflute.RawBlock(xml.strip("\n"), "openxml"))
    return _pandoc("json", "docx", json.dumps(document.to_json()).encode())


def _pandoc(reader: str, writer: str, given: bytes) -> bytes:
    command = [pypandoc.get_pandoc_path(), f"--from={reader}", f"--to={writer}", "--output=-"]
    # pandoc would stamp the file with the time, and the same index must give the same bytes.
    environment = {"SOURCE_DATE_EPOCH": _FIRST_ZIP_DATE, **os.environ}
    done = subprocess.run(command, input=given, capture_output=True, check=True, env=environment)
    return done.stdout
