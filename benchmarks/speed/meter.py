"""Run a command, and print its seconds, peak megabytes and exit status.

A process of its own, because on Linux a child's peak memory starts at its parent's.
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress

import psutil

LIMIT = 300
_SECONDS_PER_SAMPLE = 0.1


def main(command: list[str]) -> None:
    start, together = time.perf_counter(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.returncode is None:
        try:
            sys.stderr.buffer.write(process.communicate(timeout=_SECONDS_PER_SAMPLE)[1])
        except subprocess.TimeoutExpired:
            together = max(together, _bytes_in_use())
            if time.perf_counter() - start > LIMIT:
                print(f"stopped after {LIMIT} s", file=sys.stderr)
                process.kill()
                process.wait()
    seconds = time.perf_counter() - start
    # The system knows each process's own peak exactly; only their sum has to be sampled.
    unit = 1 if sys.platform == "darwin" else 1024
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
    print(seconds, max(largest, together) / 1e6, process.returncode)


def _bytes_in_use() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_info().rss
    return total


if __name__ == "__main__":
    main(sys.argv[1:])
