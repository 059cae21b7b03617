"""Run a command, and print its seconds, peak megabytes and exit status.

A process of its own, because on Linux a child's peak memory starts at its parent's.
"""

import resource
import subprocess
import sys
import time

LIMIT = 300
TIMED_OUT = 124


def main(command: list[str]) -> None:
    # `run` would poll for its timeout, and so round the time up, if it had no pipe to wait on.
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=LIMIT
        )
        status, said = done.returncode, done.stderr
    except subprocess.TimeoutExpired:
        status, said = TIMED_OUT, f"stopped after {LIMIT} s".encode()
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6, status)
    sys.stderr.buffer.write(said)


if __name__ == "__main__":
    main(sys.argv[1:])
