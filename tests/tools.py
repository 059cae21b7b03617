"""Running the real programs that judge bbi's output."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
PIPELINE = "en_core_web_sm"
needs_pipeline = pytest.mark.skipif(not find_spec(PIPELINE), reason=f"needs {PIPELINE}")


def needs(*programs):
    """Skip a test where one of these programs is not installed."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def run(*command, cwd=None, stdin=None, status=0):
    """Run a program, require its exit status, and return the finished process."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done
