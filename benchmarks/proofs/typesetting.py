"""A pandoc document as page proofs: by LaTeX, or as a Word file by LibreOffice."""

import io
import re
import subprocess
import zipfile
from pathlib import Path

import pypandoc
from msgspec.json import encode

from bbi_filter.formats.pandoc.nodes import Node

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_HEADER_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.header+xml"
_HEADER = (
    f'<w:hdr {_W}><w:p><w:r><w:t xml:space="preserve">First proofs    </w:t></w:r>'
    '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:hdr>'
)
_FIRST_WORD_PAGE = 7
"""So that a page's number differs from its position in the file."""


def by_latex(document: Node, pdf: Path, columns: int = 1) -> None:
    """With contents in roman front matter, running heads, and no page labels in the file."""
    options = [
        *("--standalone", "--toc", "--top-level-division=chapter", "--metadata=title:Proofs"),
        *("-Vdocumentclass=book", "-Vhyperrefoptions=pdfpagelabels=false"),
        "-Vgeometry=paperwidth=6in,paperheight=9in,margin=1in",
        *["-Vclassoption=twocolumn"] * (columns > 1),
    ]
    pdf.with_suffix(".tex").write_bytes(_pandoc(document, "latex", *options))
    # TeX leaves out a character that its fonts lack, and goes on. The second run has the contents.
    for draft in (["-draftmode"], []):
        command = ["pdflatex", "-interaction=batchmode", *draft, pdf.stem]
        subprocess.run(command, cwd=pdf.parent, capture_output=True, check=False)


def by_word(document: Node, pdf: Path, columns: int = 1) -> None:
    """With a running head that holds the page's number."""
    section = (
        f'<w:sectPr><w:headerReference xmlns:r="{_RELATION}" w:type="default" r:id="head"/>'
        '<w:pgSz w:w="9978" w:h="14173"/><w:pgMar w:top="1440" w:bottom="1200" w:left="1200" '
        f'w:right="1200" w:header="720"/><w:pgNumType w:start="{_FIRST_WORD_PAGE}"/>'
        f'<w:cols w:num="{columns}" w:space="360"/></w:sectPr>'
    )
    changes = {
        "word/document.xml": (r"(?s)<w:sectPr\b.*?(?=</w:body>)", section),
        "word/_rels/document.xml.rels": (
            "(?=</Relationships>)",
            f'<Relationship Id="head" Type="{_RELATION}/header" Target="header1.xml"/>',
        ),
        "[Content_Types].xml": (
            "(?=</Types>)",
            f'<Override PartName="/word/header1.xml" ContentType="{_HEADER_TYPE}"/>',
        ),
    }
    docx = pdf.with_suffix(".docx")
    plain = zipfile.ZipFile(io.BytesIO(_pandoc(document, "docx")))
    with zipfile.ZipFile(docx, "w") as headed:
        headed.writestr("word/header1.xml", _HEADER)
        for name in plain.namelist():
            data = plain.read(name)
            headed.writestr(
                name, re.sub(*changes[name], data.decode()) if name in changes else data
            )
    profile = f"-env:UserInstallation={(pdf.parent / 'profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", docx.name]
    subprocess.run(command, cwd=pdf.parent, capture_output=True, check=True)


def first_sheet(pdf: Path) -> int:
    """The position in the file, from 1, that page 1 has or would have."""
    if pdf.with_suffix(".docx").exists():
        return 2 - _FIRST_WORD_PAGE
    # TeX's log names each page that it ships, and the count starts again after the front matter.
    pages = re.findall(r"\[(\d+)[\s{\]]", pdf.with_suffix(".log").read_text("latin-1"))
    return len(pages) - pages[::-1].index("1")


def _pandoc(document: Node, writer: str, *options: str) -> bytes:
    command = [pypandoc.get_pandoc_path(), "--from=json", f"--to={writer}", "--output=-", *options]
    return subprocess.run(command, input=encode(document), capture_output=True, check=True).stdout
