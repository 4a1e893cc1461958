"""What one run of a program costs."""

import os
import resource
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float  # of the processor, in user and system mode
    megabytes: float  # resident at the peak
    was_stopped: bool = False
    output: str = ""


def measure(command: Sequence[str], folder: Path, limit: float = 3600, statuses: Sequence[int] = (0,)) -> Cost:
    """Stops the command after `limit` seconds of the processor. Any other failure ends the benchmark."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (ceil(limit), ceil(limit)))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    was_stopped = process.returncode == -signal.SIGKILL
    if process.returncode not in statuses and not was_stopped:
        raise SystemExit(f"error: {' '.join(command)} failed:\n{text[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, was_stopped, text)


def print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown."""
    for row in (head, ["---"] * len(head), *rows):
        print("| " + " | ".join(row) + " |")
