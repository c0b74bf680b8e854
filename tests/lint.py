"""lint.py BUILD [FILE...]: run each linter on its files, side by side. `./dev lint` calls this."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CPPCHECK = [
    "cppcheck",
    "--quiet",
    "--std=c11",
    "--enable=warning,portability,performance",
    "--library=posix,gnu",
    "--inline-suppr",
    "--suppress=readdirCalled",  # it advises readdir_r, which is deprecated
    "--error-exitcode=1",
    "-D__GNUC__",
    "-DPGNQ_VERSION=\"\"",
    "-Isrc",
    "-Iinclude",
]
# Debian's ESLint finds its modules under any Node.js only if it is told where they are. Its
# default format needs a package that it only recommends.
ESLINT = ["env", "NODE_PATH=/usr/share/nodejs", "eslint", "--format=unix", "--config", ".eslintrc.json"]
TSC = ["tsc", "--allowJs", "--checkJs", "--noEmit", "--strict", "--target", "es2020"]
Command = list[str]


def files_under(paths: list[str]) -> list[str]:
    """Files that git knows or would add, by their path from the root."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return sorted({n for n in names if (ROOT / n).is_file() and not n.startswith("testdata/")})


def language(name: str) -> str:
    if Path(name).suffix:
        return Path(name).suffix
    first_line = (ROOT / name).read_bytes().partition(b"\n")[0]
    if not first_line.startswith(b"#!"):
        return ""
    return ".py" if b"python" in first_line else ".sh"


def compiler_checks(build: Path, sources: list[str]) -> list[Command]:
    """clang-tidy, and the compiler with warnings as errors, with the flags of the build."""
    entries = json.loads((build / "compile_commands.json").read_text())
    known = {os.path.relpath(Path(entry["file"]).resolve(), ROOT): entry for entry in entries}
    commands = []
    for source in sources:
        entry = known.get(source, known["tests/support/test.c"])
        compiler, *flags = shlex.split(entry["command"].partition(" -o ")[0])
        flags = [flag for flag in flags if "lto" not in flag or not flag.startswith("-f")]
        # The assertions tell the analyser what cannot happen.
        commands.append(["clang-tidy", "--quiet", source, "--", *flags, "-UNDEBUG", "-Qunused-arguments"])
        commands.append([compiler, *flags, "-Werror", "-fsyntax-only", source])
    return commands


def commands_for(build: Path, names: list[str]) -> list[Command]:
    def written_in(*suffixes: str) -> list[str]:
        return [name for name in names if language(name) in suffixes]

    product = [name for name in written_in(".c") if name.startswith("src/")]
    typed = [name for name in written_in(".py") if not re.match("tests/(?!bench/)", name)]
    mypy = ["mypy", "--strict", "--ignore-missing-imports", "--scripts-are-modules"]
    groups = [
        ([*mypy, f"--cache-dir={build}/mypy"], typed),
        *((CPPCHECK, product[start : start + 10]) for start in range(0, len(product), 10)),
        (["clang-format", "--dry-run", "--Werror"], written_in(".c", ".h")),
        (["pyflakes3"], written_in(".py")),
        (ESLINT, written_in(".js")),
        (TSC, written_in(".js")),
        (["shellcheck"], written_in(".sh")),
        (["mandoc", "-T", "lint", "-W", "warning"], written_in(".1", ".3", ".5", ".7")),
    ]
    commands = [tool + files for tool, files in groups if files]
    return commands + compiler_checks(build, written_in(".c"))


def passes(command: Command) -> bool:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        report = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout + done.stderr)
        print(f"{command[0]} failed:\n{report}", end="", flush=True)
    return done.returncode == 0


def main(build: str, *paths: str) -> int:
    names = files_under([str(Path(path).resolve()) for path in paths])
    if not names:
        sys.exit("no such files")
    commands = commands_for(Path(build).resolve(), names)
    if not paths:
        commands.append([sys.executable, "tests/structure.py"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(passes, commands)).count(False)
    print(f"lint: {len(names)} files, {failed} checks failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
