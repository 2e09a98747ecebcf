"""Runs a command, and measures it together with all the processes that it starts."""

import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

Command = Sequence[Union[str, Path]]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    output: str


def proportional_megabytes(pid: int) -> float:
    """Counts a page that several processes share once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(proportional_megabytes(int(child)) for child in children)


def measure(
    command: Command, statuses: Sequence[int], cwd: Optional[Path] = None, memory: bool = False
) -> Cost:
    """Fails unless the command exits with one of `statuses`."""
    samples = [0.0]
    ended = threading.Event()

    def watch(pid: int) -> None:
        while not ended.wait(0.1):
            samples.append(proportional_megabytes(pid))

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=log)
        if memory:
            threading.Thread(target=watch, args=[process.pid], daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode not in statuses:
        raise SystemExit(f"{output[-2000:]}\nfailed: {' '.join(map(str, command))}")
    # A run may end before its first sample.
    megabytes = max(samples) or usage.ru_maxrss / 1024
    return Cost(wall, usage.ru_utime + usage.ru_stime, megabytes, output)
