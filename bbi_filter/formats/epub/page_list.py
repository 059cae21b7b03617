"""An EPUB's text by print page, as its page-list or its page breaks divide it."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from bbi_filter.errors import InputError
from bbi_filter.formats.aligning import Printed
from bbi_filter.formats.sources.source import MOST_ZIPPED_BYTES
from bbi_filter.model.pages import in_series

_BLOCKS = re.compile(r"p|div|h\d|li|t[dh]|d[dt]|br|aside|section|blockquote|figcaption|caption|pre")
_NUMBER = re.compile(r"\s*\[?(\d{1,4})\b")
_WORD_FOR_PAGE = re.compile(r"(?i)^(?:page|seite|pg?\.?) +|[\[\]{}]")

Targets = dict[str, dict[str, str]]
"""Each page's label, by a file's name and an identifier in it; empty for the file's start."""


def read_page_list(path: Path) -> list[Printed]:
    """Empty if the book names no pages."""
    try:
        with zipfile.ZipFile(path) as files:
            if sum(file.file_size for file in files.infolist()) > MOST_ZIPPED_BYTES:
                raise InputError(f"exceeds bbi's limit of {MOST_ZIPPED_BYTES // 10**6} MB", path)
            text = _read(files)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        LookupError,
        RuntimeError,
    ) as error:
        raise InputError(f"is damaged, or is not an EPUB file ({error})", path) from None
    pages = list(in_series(text.labels))
    lines = (Printed(line, pages[page], _number(line)) for line, page in text.lines)
    return list(lines) if any(pages) else []


def _read(files: zipfile.ZipFile) -> "_Text":
    container = ElementTree.fromstring(files.read("META-INF/container.xml"))
    name = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(files.read(name))
    names = set(files.namelist())
    listed = package.iterfind(".//{*}item")
    items = {
        item.get("id"): item for item in listed if _resolved(name, item.get("href", "")) in names
    }
    targets: Targets = {}
    for item in items.values():
        if "nav" in item.get("properties", "").split() or "dtbncx" in item.get("media-type", ""):
            contents = _resolved(name, item.attrib["href"])
            for address, label in _links(files.read(contents)):
                file, _, identifier = address.partition("#")
                targets.setdefault(_resolved(contents, file), {})[unquote(identifier)] = label
    text = _Text(listed=bool(targets))
    spine = (reference.get("idref") for reference in package.iterfind(".//{*}itemref"))
    for file in (_resolved(name, items[key].attrib["href"]) for key in spine if key in items):
        text.add(files.read(file).decode("utf-8", "replace"), targets.get(file, {}))
    return text


def _links(contents: bytes) -> Iterator[tuple[str, str]]:
    """The addresses and labels in EPUB 3's `page-list` or EPUB 2's `pageList`."""
    if not re.search(b"page-list|pageList", contents):
        return
    root = ElementTree.fromstring(contents)
    for nav in root.iterfind(".//{*}nav"):
        if "page-list" in nav.get("{http://www.idpf.org/2007/ops}type", "").split():
            for link in nav.iterfind(".//{*}a"):
                yield link.get("href", ""), "".join(link.itertext())
    for target in root.iterfind(".//{*}pageTarget"):
        yield target.findall("{*}content")[0].get("src", ""), target.findtext(".//{*}text", "")


def _resolved(base: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(address)))


def _number(line: str) -> str:
    return found[1] if (found := _NUMBER.match(line)) else ""


class _Text(HTMLParser):
    def __init__(self, listed: bool) -> None:
        super().__init__()
        self.labels = [""]
        self.lines: list[tuple[str, int]] = []
        """Each with its page's position in `labels`."""
        self._listed, self._hidden, self._line = listed, False, list[str]()
        self._targets: Mapping[str, str] = {}

    def add(self, page: str, targets: Mapping[str, str]) -> None:
        self._targets = targets
        self._turn(targets.get(""))
        self.feed(page)
        self.close()
        self._end_line()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attrs}
        self._hidden = tag in ("title", "style", "script")
        if _BLOCKS.fullmatch(tag):
            self._end_line()
        if given.get("id"):
            self._turn(self._targets.get(given["id"]))
        if not self._listed and "pagebreak" in given.get("epub:type", "") + given.get("role", ""):
            self._turn(given.get("aria-label") or given.get("title"))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._line.append(data)

    def _turn(self, label: str | None) -> None:
        if label:
            self._end_line()
            self.labels.append(_WORD_FOR_PAGE.sub("", label.strip()))

    def _end_line(self) -> None:
        if line := "".join(self._line).replace("\xad", "").strip():
            self.lines.append((line, len(self.labels) - 1))
        self._line.clear()
