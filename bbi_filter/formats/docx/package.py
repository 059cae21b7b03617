"""The zip archive that holds a Word file's parts."""

from __future__ import annotations

import codecs
import io
import posixpath
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bbi_filter.errors import InputError
from bbi_filter.formats.docx.elements import NOTHING, Element, XmlError, parse
from bbi_filter.formats.sources.source import MOST_BYTES, MOST_ZIPPED_BYTES

BODY = "officeDocument"
"""Parts go by the last word of their relationship's type."""
NOTES = ("footnotes", "endnotes")

_CUSTOM = re.compile(r"(?i)customXml/item\d*\.xml")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Part(NamedTuple):
    xml: bytes
    """In UTF-8, whatever the archive has."""
    root: Element


Parts = Mapping[str, Part]


class Splice(NamedTuple):
    """New bytes for a stretch of a part."""

    part: str
    start: int
    end: int
    xml: bytes = b""


def edited(parts: Parts, splices: Iterable[Splice]) -> dict[str, bytes]:
    """Each part's XML. Insertions at one offset keep their order."""
    pieces: dict[str, list[bytes]] = {kind: [] for kind in parts}
    done = dict.fromkeys(parts, 0)
    for kind, start, end, xml in sorted(splices, key=lambda splice: splice[:3]):
        pieces[kind] += [parts[kind].xml[done[kind] : start], xml]
        done[kind] = end
    return {kind: b"".join([*pieces[kind], parts[kind].xml[done[kind] :]]) for kind in parts}


@dataclass
class Package:
    path: Path
    data: bytes
    members: dict[str, ZipInfo]
    """The body, and the parts to which it refers."""
    signed: bool

    @classmethod
    def open(cls, path: Path) -> Package:
        if not path.is_file():
            raise InputError("not an ordinary file", path)
        if path.stat().st_size > MOST_ZIPPED_BYTES:
            raise InputError(f"exceeds bbi's limit of {MOST_ZIPPED_BYTES // 10**6} MB", path)
        data = path.read_bytes()
        if data.startswith(_COMPOUND_FILE):
            problem = "has a password, or is in Word's old format; save it as .docx without one"
            raise InputError(problem, path)
        with _archive(path, data) as archive:
            _require_plain(archive.infolist(), path)
            top = _related(archive, "", path)
            if BODY not in top:
                raise InputError("is a zip archive, but holds no Word document", path)
            members = _related(archive, top[BODY].filename, path) | {BODY: top[BODY]}
        return cls(path, data, members, "origin" in top)

    def part(self, kind: str) -> Part:
        """An empty one if the file has none."""
        if kind not in self.members:
            return Part(b"", NOTHING)
        with _archive(self.path, self.data) as archive:
            return _part(archive, self.members[kind], self.path)

    def custom_parts(self) -> list[Part]:
        """Those in which Word keeps data, such as the works that the file cites."""
        with _archive(self.path, self.data) as archive:
            members = (each for each in archive.infolist() if _CUSTOM.fullmatch(each.filename))
            return [_part(archive, member, self.path) for member in members]

    def with_parts(self, xml: Mapping[str, bytes]) -> bytes:
        """The archive with these parts, and all its other members as they were."""
        new, result = {self.members[kind].filename: xml[kind] for kind in xml}, io.BytesIO()
        with _archive(self.path, self.data) as old, ZipFile(result, "w") as archive:
            archive.comment = old.comment
            for member in old.infolist():
                with old.open(member) as source, archive.open(copy(member), "w") as target:
                    if member.filename in new:
                        encoding = _UTF16.get(source.read(2), "utf-8")
                        target.write(new[member.filename].decode().encode(encoding))
                    else:
                        shutil.copyfileobj(source, target)
        return result.getvalue()


@contextmanager
def _archive(path: Path, data: bytes) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise InputError(f"is no Word file, or a damaged one ({error})", path) from None


def _require_plain(members: list[ZipInfo], path: Path) -> None:
    """No member is unpacked beyond the size that it declares, so the sum is a true bound."""
    if sum(member.file_size for member in members) > MOST_ZIPPED_BYTES:
        raise InputError(f"unpacks to over bbi's limit of {MOST_ZIPPED_BYTES // 10**6} MB", path)
    if len({member.filename.lower() for member in members}) < len(members):
        raise InputError("is damaged: two of its parts have one name", path)
    for member in members:
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            problem = "is encrypted, or packed in a way that Word does not read"
            raise InputError(f"{member.filename} {problem}", path)


def _part(archive: ZipFile, member: ZipInfo, path: Path) -> Part:
    try:
        if member.file_size > MOST_BYTES:
            raise XmlError(f"unpacks to over bbi's limit of {MOST_BYTES // 10**6} MB")
        with archive.open(member) as file:
            data = file.read(member.file_size + 1)
        xml = data.decode(_UTF16[data[:2]]).encode() if data[:2] in _UTF16 else data
        return Part(xml, parse(xml))
    except XmlError as error:
        raise InputError(f"{member.filename} {error}", path) from None


def _related(archive: ZipFile, name: str, path: Path) -> dict[str, ZipInfo]:
    """The parts to which a part refers, or the package itself if `name` is empty."""
    members = {unquote(member.filename).lower(): member for member in archive.infolist()}
    folder, base = posixpath.split(unquote(name).lower())
    listed = members.get(posixpath.join(folder, "_rels", f"{base}.rels"))
    found = {}
    for relationship in _part(archive, listed, path).root.children if listed else ():
        kind, target = (relationship.attributes.get(key, "") for key in ("Type", "Target"))
        target = posixpath.normpath(posixpath.join("/", folder, unquote(target).lower()))
        if member := members.get(target.lstrip("/")):
            found[kind.rpartition("/")[2]] = member
    return found
