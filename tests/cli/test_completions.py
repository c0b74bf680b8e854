"""The completion scripts, in the real shells."""

import os
import pty
import select
import shlex
import shutil
import subprocess
import unittest

from harness import TIMEOUT, CliTest

# What is typed, and what Tab makes of it.
LINES = {
    "pgnq chec": "pgnq check",
    "pgnq check --fail": "pgnq check --fail-on",
    "pgnq check --fail-on wa": "pgnq check --fail-on warning",
    "pgnq check --format=j": "pgnq check --format=json",
    "pgnq clean --strip nags,va": "pgnq clean --strip nags,variations",
    "pgnq clean -o gam": "pgnq clean -o games.pgn",
    "pgnq clean --width 9 gam": "pgnq clean --width 9 games.pgn",
    "pgnq clean --width gam": "pgnq clean --width gam",
    "pgnq completions fi": "pgnq completions fish",
}


class Completions(CliTest):
    def prepare(self, shell):
        self.write("games.pgn", "")
        self.run_pgnq("completions", shell, "-o", "_pgnq")

    def type_lines(self, command, setup):
        """Types each line and Tab into the shell, where `pgnq` then only records its arguments."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        record = 'pgnq() { echo "pgnq $*" >>typed; }; PS1=READY$((1+1))'
        how = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
        with subprocess.Popen(command, cwd=self.folder, env=self.env, **how) as shell:
            os.close(theirs)
            try:
                for keys in (f"{setup}; {record}", *(line + "\t" for line in LINES)):
                    os.write(ours, keys.encode() + b"; echo DONE$((1+1))\n")
                    shown = b""
                    while b"READY2" not in shown.partition(b"DONE2")[2]:
                        self.assertTrue(select.select([ours], [], [], TIMEOUT)[0], shown)
                        shown += os.read(ours, 4096)
            finally:
                shell.kill()
        typed = (self.folder / "typed").read_text().splitlines()
        self.assertEqual([line.rstrip("=,") for line in typed], list(LINES.values()))

    def test_bash(self):
        self.prepare("bash")
        self.type_lines(["bash", "--norc", "-i"], "source _pgnq")

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh(self):
        self.prepare("zsh")
        self.type_lines(["zsh", "-fi"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D")

    @unittest.skipUnless(shutil.which("fish"), "fish is not installed")
    def test_fish(self):
        self.prepare("fish")
        asks = "".join(f"; echo (complete -C {shlex.quote(line)})" for line in LINES)
        offers = subprocess.check_output(["fish", "--no-config", "-c", "source _pgnq" + asks],
                                         cwd=self.folder, env=self.env, text=True)
        expected = [done.split()[-1] if done != line else "" for line, done in LINES.items()]
        self.assertEqual([offer.partition("\t")[0] for offer in offers.splitlines()], expected)

    def test_one_known_shell_must_be_named(self):
        for operands in ([], ["csh"], ["bash", "zsh"]):
            self.assertIn(b"bash, zsh or fish", self.run_pgnq("completions", *operands, status=2).stderr)
