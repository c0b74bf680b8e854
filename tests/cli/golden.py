#!/usr/bin/env python3
"""golden.py [--update] FILE.t...: run the commands of each file and compare what they print."""

import difflib
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import TIMEOUT, environment

INDENT = "  "


@dataclass
class Step:
    """A command, with the prose before it and the output expected after it."""

    prose: list[str] = field(default_factory=list)
    command: list[str] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)


def parse(lines: list[str]) -> list[Step]:
    steps = [Step()]
    for line in lines:
        starts_command = line.startswith(INDENT + "$ ")
        if steps[-1].command and (starts_command or not line.startswith(INDENT)):
            steps.append(Step())
        step = steps[-1]
        continues = step.command and not step.expected and re.match(INDENT + ">( |$)", line)
        if starts_command or continues:
            step.command.append(line)
        elif step.command:
            step.expected.append(line)
        else:
            step.prose.append(line)
    return steps


def show_line(line: bytes, prefix: str) -> str:
    text = line.decode(errors="surrogateescape")
    odd = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\udc80-\udcff]"
    misleading = r"^(\$ |>( |$)|2> |\[\d+\]$|\(blank\)$)"
    if re.search(odd, text) or re.match(misleading, text):
        escaped = re.sub(rf"{odd}|\\|^(?={misleading}).", escape, text)
        return f"{INDENT}{prefix}{escaped} (esc)"
    return INDENT + prefix + (text or "(blank)")


def escape(match: re.Match[str]) -> str:
    return "".join(f"\\x{byte:02x}" for byte in match[0].encode(errors="surrogateescape"))


def show_stream(data: bytes, prefix: str) -> list[str]:
    *lines, unended = data.split(b"\n")
    shown = [show_line(line, prefix) for line in lines]
    return shown + [show_line(unended, prefix) + " (no-eol)"] if unended else shown


def matches(expected: str, actual: str) -> bool:
    if expected.endswith(" (re)"):
        return re.fullmatch(expected.removesuffix(" (re)"), actual) is not None
    if expected.endswith(" (glob)"):
        parts = expected.removesuffix(" (glob)").split("*")
        return re.fullmatch(".*".join(map(re.escape, parts)), actual) is not None
    return expected == actual


def keep_patterns(expected: list[str], actual: list[str]) -> list[str]:
    """The actual lines, each replaced by the next expected line that matches it, if one does."""
    result, start = [], 0
    for line in actual:
        found = next((i for i in range(start, len(expected)) if matches(expected[i], line)), None)
        result.append(line if found is None else expected[found])
        start = start if found is None else found + 1
    return result


def run_steps(steps: list[Step], top: Path) -> None:
    """One shell runs them all, so variables and the working folder carry over."""
    script = ""
    for number, step in enumerate(steps):
        if step.command:
            record = shlex.quote(str(top / str(number)))
            command = "\n".join(line[len(INDENT) + 2 :] for line in step.command)
            script += f"{{ {command}\n}} >{record}.out 2>{record}.err; echo $? >{record}.status\n"
    (top / "script").write_text(script, encoding="utf-8")
    for name in ("work", "tmp"):
        (top / name).mkdir()
    with subprocess.Popen(
        ["bash", top / "script"],
        cwd=top / "work",
        env=environment(top / "tmp"),
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            shell.wait(TIMEOUT)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(shell.pid, signal.SIGKILL)


def recorded(record: Path) -> list[str]:
    if not record.with_suffix(".status").exists():
        raise SystemExit(f"step {int(record.name) + 1} did not end: a hang, an exit or bad syntax")
    status = int(record.with_suffix(".status").read_text())
    return (
        show_stream(record.with_suffix(".out").read_bytes(), "")
        + show_stream(record.with_suffix(".err").read_bytes(), "2> ")
        + ([f"{INDENT}[{status}]"] if status else [])
    )


def check(path: Path, update: bool) -> bool:
    lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    steps, actual = parse(lines), []
    if not any(step.command for step in steps):
        raise SystemExit(f"{path} holds no command")
    with tempfile.TemporaryDirectory(prefix="pgnq-test-") as top:
        run_steps(steps, Path(top))
        for number, step in enumerate(steps):
            actual += step.prose + step.command
            if step.command:
                actual += keep_patterns(step.expected, recorded(Path(top, str(number))))
    for line in difflib.unified_diff(lines, actual, str(path), "actual", lineterm=""):
        print(line)
    if update and actual != lines:
        path.write_text("\n".join(actual) + "\n", encoding="utf-8")
    return update or actual == lines


def main(args: list[str]) -> int:
    paths = [Path(arg) for arg in args if arg != "--update"]
    if not paths:
        raise SystemExit(__doc__)
    results = [check(path, "--update" in args) for path in paths]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
