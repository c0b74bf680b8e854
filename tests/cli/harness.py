"""What the tests of the command line share. See README.md."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
PGNQ = Path(os.environ.get("PGNQ", ROOT / "build/pgnq")).resolve()
# Under a sanitizer or an emulator, a process cannot have its memory limited or its calls replaced.
INSTRUMENTED = "PGNQ_INSTRUMENTED" in os.environ
TIMEOUT = 120


def environment(temporary: Path) -> dict[str, str]:
    """The same surroundings on every machine, with the pgnq under test first on PATH."""
    kept = ("ASAN_", "UBSAN_", "LSAN_", "TSAN_", "QEMU_", "PGNQ_")
    return {
        **{name: value for name, value in os.environ.items() if name.startswith(kept)},
        "PATH": f"{PGNQ.parent}:/usr/bin:{os.environ['PATH']}:/usr/games",
        "HOME": str(temporary),
        "TMPDIR": str(temporary),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "PYTHONDONTWRITEBYTECODE": "1",
        "ROOT": str(ROOT),
        "TESTDATA": str(TESTDATA),
    }


class CliTest(unittest.TestCase):
    """Each test works in a fresh folder, `self.folder`, and has its own TMPDIR."""

    maxDiff = None

    def setUp(self) -> None:
        top = tempfile.TemporaryDirectory(prefix="pgnq-test-")
        self.addCleanup(top.cleanup)
        self.folder, self.temporary = Path(top.name, "work"), Path(top.name, "tmp")
        self.folder.mkdir()
        self.temporary.mkdir()
        self.env = environment(self.temporary)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_pgnq(
        self, *args: object, stdin: str | bytes = b"", status: int | None = 0, **how: Any
    ) -> "subprocess.CompletedProcess[bytes]":
        """Runs pgnq and requires `status`, unless that is None. `how` goes to subprocess.run."""
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": self.env, **how}
        done: "subprocess.CompletedProcess[bytes]" = subprocess.run(
            [PGNQ, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            cwd=self.folder,
            timeout=TIMEOUT,
            **how,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"pgnq {args}: {done.stderr!r}")
        return done

    def output(self, *args: object, **how: Any) -> str:
        return self.run_pgnq(*args, **how).stdout.decode()

    def objects(self, *args: object, **how: Any) -> list[Any]:
        """Standard output as JSON, one value a line."""
        return [json.loads(line) for line in self.run_pgnq(*args, **how).stdout.splitlines()]
