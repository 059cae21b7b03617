"""Running the real programs that judge bbi's output."""

import re
import shutil
import subprocess
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock

EXAMPLES = Path(__file__).parent.parent / "examples"
PIPELINE = "en_core_web_sm"
needs_pipeline = pytest.mark.skipif(not find_spec(PIPELINE), reason=f"needs {PIPELINE}")
# Each fills a cache of the user's on first use, which a second run may find half written or locked.
_ONE_AT_A_TIME = re.compile(r"quarto|context|(-|--pdf-engine=)?lualatex|-pdflua")
_TURN = FileLock(EXAMPLES.parent / "build" / "tests.lock")


def needs(*programs):
    """Skip a test where one of these programs is not installed."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def run(*command, cwd=None, stdin=None, status=0):
    """Run a program, require its exit status, and return the finished process."""
    words = [str(word) for word in command]
    with _TURN if any(map(_ONE_AT_A_TIME.fullmatch, words)) else nullcontext():
        done = subprocess.run(
            words,
            cwd=cwd,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done
