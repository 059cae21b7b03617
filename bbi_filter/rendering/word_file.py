"""The index alone as a Word file, as publishers ask for it."""

import io
import zipfile

from msgspec.structs import replace

from bbi_filter.config.settings import Settings
from bbi_filter.model.index import Index
from bbi_filter.model.manuscript import Manuscript
from bbi_filter.rendering.pages import Pages
from bbi_filter.rendering.printed import printed_indexes
from bbi_filter.rendering.spelling import as_word_runs
from bbi_filter.rendering.templating import Templates

_SCHEMAS = "http://schemas.openxmlformats.org"
_WORD = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_TYPE}.document.main+xml"/>'
    f'<Override PartName="/word/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>'
)
_TITLE = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{}</w:p>'


def word_file(
    index: Index, manuscript: Manuscript, settings: Settings, pages: Pages | None = None
) -> bytes:
    """Paragraphs in Word's own index styles, in one column and without fields."""
    settings = replace(settings, elide=settings.elide is not False)
    templates = Templates(settings)
    body = "".join(
        _TITLE.format(as_word_runs(printed.title))
        + templates.fill("index.docx.xml.j2", index=printed, field="")
        for printed in printed_indexes(index, manuscript, settings, pages=pages)
    )
    body = body or "<w:p/>"
    styles = templates.fill("index.styles.xml.j2", language=index.language)
    parts = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _relationship("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": _relationship("styles", "styles.xml"),
        "word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_WORD}>{styles}</w:styles>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, xml in parts.items():
            # A bare ZipInfo has a fixed date, so the same index gives the same bytes.
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            package.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _relationship(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )
