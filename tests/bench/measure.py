"""Times whole processes, and prints them side by side."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

SEARCH_PATH = os.environ["PATH"] + ":/usr/games"
LAYOUT = "{:34} {:>9} {:>12} {:>9}  {:22} {:>9} {:>7}  {}"


@dataclass(frozen=True)
class Timing:
    label: str
    seconds: float
    peak: int = 0  # in bytes


def find(program: str) -> str | None:
    return shutil.which(program, path=SEARCH_PATH)


def run_once(command: Sequence[object]) -> float:
    """Output goes to a file, because grep skips work when it goes to the null device."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        status = subprocess.call(words, stdin=subprocess.DEVNULL, stdout=out, stderr=messages)
        seconds = time.perf_counter() - start
        if status not in (0, 1):
            messages.seek(0)
            sys.exit(f"{' '.join(words)}: status {status}: {messages.read(500).decode()}")
    return seconds


def peak_memory(command: Sequence[object]) -> int:
    """By GNU time: a child of Python would count Python's own memory."""
    timer = find("time")
    if not timer:
        return 0
    with tempfile.NamedTemporaryFile("r") as report:
        run_once([timer, "--quiet", "-f", "%M", "-o", report.name, *command])
        return int(report.read()) * 1024


def best_time(command: Sequence[object], runs: int) -> float:
    """The best of `runs`, or of fewer once they have taken five seconds."""
    times = [run_once(command)]
    while len(times) < runs and sum(times) < 5:
        times.append(run_once(command))
    return min(times)


def own_time(command: Sequence[object]) -> tuple[float, float]:
    """The wall time, and the processor time without that of the programs it started."""
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        with open(f"/proc/{process.pid}/stat") as status:
            user, system = status.read().rpartition(") ")[2].split()[11:13]
    if process.returncode != 0:
        sys.exit(f"{command[1]}: status {process.returncode}")
    return seconds, (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def print_heading() -> None:
    print(LAYOUT.format("pgnq", "time", "games/s", "peak", "against", "time", "speed", "goal"))


def print_row(ours: Timing, games: int, other: Timing | None = None, goal: float = 0) -> None:
    """`goal` is the least speed, as a multiple of the other's."""
    peak = f"{ours.peak / 2**20:.1f} MiB" if ours.peak else ""
    cells = [ours.label, duration(ours.seconds), f"{games / ours.seconds:,.0f}", peak]
    if other:
        speed = other.seconds / ours.seconds
        verdict = f"{goal:.3g}x{'' if speed >= goal else ' MISSED'}" if goal else ""
        cells += [other.label, duration(other.seconds), f"{speed:.3g}x", verdict]
    print(LAYOUT.format(*cells, *[""] * 4).rstrip(), flush=True)


def print_figure(what: str, value: float, least: float = 0, most: float = float("inf")) -> None:
    goal = f"at least {least:g}" if least else f"at most {most:g}"
    missed = "" if (value >= least if least else value <= most) else " MISSED"
    print(f"  {what}: {value:.3g} (goal: {goal}){missed}", flush=True)
