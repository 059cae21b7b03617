"""Writing one of the author's files so that a crash leaves it whole."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from bbi_filter.errors import InputError

_STAGED = ".bbi-" + "[0-9a-f]" * 12 + ".tmp"


def replace_file(path: Path, content: bytes) -> None:
    """Keep the file's permissions, and a symbolic link to it."""
    if path.exists() and not path.is_file():  # A rename would destroy a pipe or a device.
        path.write_bytes(content)
        return
    with turn_to_write([path]) as cleanup:
        stage(path.resolve(), content, cleanup).replace(path.resolve())


@contextmanager
def turn_to_write(paths: Iterable[Path]) -> Iterator[ExitStack]:
    """Wait for the user's other runs, and clear what a killed one has left beside these files."""
    from filelock import FileLock

    # The file outlives the run, so it cannot be in the book's folder.
    user = zlib.crc32(os.fsencode(os.path.expanduser("~")))  # noqa: PTH111
    with FileLock(Path(tempfile.gettempdir(), f"bbi-{user:08x}.lock")), ExitStack() as cleanup:
        for folder in {path.resolve().parent for path in paths}:
            for left in folder.glob(_STAGED):
                with suppress(PermissionError):
                    left.unlink()
        yield cleanup


def stage(path: Path, content: bytes, cleanup: ExitStack, like: Path | None = None) -> Path:
    """A complete file beside `path`, with its permissions and owner, or with those of `like`."""
    staged, like = path.with_name(f".bbi-{token_hex(6)}.tmp"), like or path
    try:
        with staged.open("xb") as file:
            cleanup.callback(staged.unlink, missing_ok=True)
            if like.exists():
                _copy_attributes(like, staged)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    return staged


def _copy_attributes(path: Path, staged: Path) -> None:
    status = path.stat()
    with suppress(PermissionError, AttributeError):  # Only some users and systems have chown.
        os.chown(staged, status.st_uid, status.st_gid)
    shutil.copystat(path, staged)
