"""pandoc's reader drops an `XE` field's index and range, so it gets a copy that spells them out."""

import html
import io
import re
import zipfile
import zlib
from collections import defaultdict

from bbi_filter.formats.pandoc.files import MOST_ZIPPED_BYTES, PandocReader
from bbi_filter.formats.pandoc.word_fields import SEPARATOR
from bbi_filter.formats.sources.splicing import spliced
from bbi_filter.model.index import Kind

_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_FIELD = re.compile(
    r'<w:fldChar\b[^>]*"begin"(?:(?!<w:fldChar\b).)*|<w:fldSimple\b[^>]*', re.DOTALL
)
_INSTRUCTION = re.compile(r'(<w:instrText\b[^>]*(?<!/)>)([^<]*)|(\bw:instr=")([^"]*)')
_QUOTED = r'"(?:\\.|[^"\\])*"'
_SWITCH = re.compile(rf"{_QUOTED}|\\([fry])\s*({_QUOTED}|[^\s\\]+)")
_MARKUP = re.compile(r"<w:p(?:\s[^>]*)?(?<!/)>|</w:p>|<w:bookmark(?:Start|End)\b[^>]*/>")


def _with_switches_kept(docx: bytes) -> bytes:
    """A copy for pandoc to read, in which `\\f` and `\\r` have a form that it passes on."""
    copy = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(docx)) as files, zipfile.ZipFile(copy, "w") as copied:
            if sum(file.file_size for file in files.infolist()) > MOST_ZIPPED_BYTES:
                return docx
            parts = {name: files.read(name).decode() for name in files.namelist() if name in _PARTS}
            changed = {name: _rewritten(xml) for name, xml in parts.items()}
            if changed == parts:
                return docx
            for name in dict.fromkeys(files.namelist()):
                copied.writestr(name, changed.get(name) or files.read(name))
    except (zipfile.BadZipFile, zlib.error, UnicodeError, RuntimeError):
        return docx  # pandoc names the damage
    return copy.getvalue()


read_docx = PandocReader("docx", _with_switches_kept, zipped=True)


def _rewritten(xml: str) -> str:
    bookmarks = _bookmarks(xml)
    added: dict[int, list[str]] = defaultdict(list)
    edits = []
    for field in _FIELD.finditer(xml):
        parts = list(_INSTRUCTION.finditer(xml, *field.span()))
        instruction = html.unescape("".join(part[2] or part[4] or "" for part in parts))
        switches = {key: value.strip('"') for key, value in _SWITCH.findall(instruction) if key}
        if not re.match(r"\s*XE\b", instruction) or not switches.keys() & {"f", "r"}:
            continue
        rest = _SWITCH.sub(lambda found: "" if found[1] else found[0], instruction)
        reading, index = switches.get("y", ""), switches.get("f", "")
        carried = {
            kind: html.escape(f'{rest} \\y "{SEPARATOR.join((reading, kind, index))}"')
            for kind in (Kind.POINT, Kind.OPEN, Kind.CLOSE)
        }
        ends = bookmarks.get(switches.get("r", "").lower(), ())
        for kind, at in zip((Kind.OPEN, Kind.CLOSE), ends, strict=False):
            added[at].append(_runs(carried[kind]))
        texts = ["" if ends else carried[Kind.POINT], *[""] * len(parts)]
        for part, text in zip(parts, texts, strict=False):
            edits.append((*part.span(2 if part[1] else 4), text))
    edits += [(at, at, "".join(runs)) for at, runs in added.items()]
    return spliced(xml, sorted(edits))


def _bookmarks(xml: str) -> dict[str, tuple[int, int]]:
    """Where each starts and ends, moved into the nearest paragraph that it covers."""
    starts: dict[str, tuple[str, int]] = {}
    waiting: dict[str, str] = {}
    found, depth, last_end = {}, 0, 0
    for tag in _MARKUP.finditer(xml):
        pairs = dict(re.findall(r'w:(id|name)="([^"]*)"', tag[0]))
        if tag[0] == "</w:p>":
            depth, last_end = depth - 1, tag.start()
        elif not tag[0].startswith("<w:bookmark"):
            depth += 1
            starts |= {number: (name, tag.end()) for number, name in waiting.items()}
            waiting.clear()
        elif "name" in pairs and depth:
            starts[pairs.get("id", "")] = pairs["name"], tag.end()
        elif "name" in pairs:
            waiting[pairs.get("id", "")] = pairs["name"]
        elif start := starts.pop(pairs.get("id", ""), None):
            found[html.unescape(start[0]).lower()] = start[1], tag.start() if depth else last_end
    return found


def _runs(instruction: str) -> str:
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "end"))
    return f'{begin}<w:r><w:instrText xml:space="preserve">{instruction}</w:instrText></w:r>{end}'
