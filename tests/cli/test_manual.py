"""Holds pgnq(1) to the tables of options and findings, and runs its examples and the README's."""

import re
import shutil
import subprocess
import zipfile

from harness import ROOT, TESTDATA, TIMEOUT, CliTest

MANUAL = re.sub(r"\\f[BIR]|\\&", "", (ROOT / "man/pgnq.1").read_text())
for escape, character in ((r"\-", "-"), (r"\(dq", '"'), (r"\(aq", "'"), (r"\(ti", "~"), (r"\e", "\\")):
    MANUAL = MANUAL.replace(escape, character)
README = (ROOT / "README.md").read_text()


def section(title):
    return MANUAL.split(f"\n.SH {title}\n")[1].split("\n.SH ")[0]


def subsections(title):
    return dict(part.split("\n", 1) for part in ("\n" + section(title)).split("\n.SS ")[1:])


def entries(text):
    """The heads of a list's entries, with their bodies."""
    return dict(part.split("\n", 1) for part in ("\n" + text).split("\n.TP\n")[1:])


def spellings(text):
    """Each option in a list, as "-o, --output", with any choices that follow it."""
    found = re.findall(r"^ *((?:-\w, )?--[\w-]+)(?: ([a-z]+(?:\|[a-z]+)+)(?=\s))?", text, re.M)
    return dict(found)


def documented(text):
    return spellings("".join(head + "\n" for head in entries(text)))


class Tables(CliTest):
    def test_every_command_has_its_options_and_no_others(self):
        listing = self.output("--help").split("Commands:\n")[1].split("\n\n")[0]
        commands, parts = re.findall(r"^  (\w+)", listing, re.M), subsections("COMMANDS")
        self.assertEqual(list(parts), commands)
        common, common_offered = documented(section("COMMON OPTIONS")), set()
        for command in commands:
            with self.subTest(command):
                text = self.output(command, "--help").split("\nExamples:")[0]
                own, shared = (
                    spellings("".join(re.findall(r"^ {2,6}-.*\n", part, re.M)))
                    for part in text.split("\nCommon options:")
                )
                manual = documented(parts[command])
                if command in ("annotate", "analyze"):
                    manual |= documented(parts["clean"])
                self.assertEqual(set(manual), set(own))
                for option, choices in (own | shared).items():
                    written = (common | manual)[option]
                    self.assertEqual(written if choices else "", choices, option)
                common_offered |= set(shared)
        self.assertEqual(set(common), common_offered)

    def test_every_finding_is_listed(self):
        text = self.output("check", "--help").split("--ignore")[1].split(":")[1].split("\n\n")[0]
        codes = [word for word in re.findall(r"[a-z-]+", text) if word != "or"]
        listed = [code for part in subsections("FINDINGS").values() for code in entries(part)]
        self.assertCountEqual(listed, codes)

    def test_the_readme_names_every_command(self):
        for command in subsections("COMMANDS"):
            self.assertIn(f"`{command}`", README.split("\n## Commands\n")[1])


class Examples(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copy(TESTDATA / "round7.pgn", self.folder)
        shutil.copy(TESTDATA / "query/games.pgn", self.folder)
        self.output("find", "valid", "games.pgn", "-o", "dump.pgn.zst")
        (self.folder / "archives").mkdir()
        with zipfile.ZipFile(self.folder / "archives/2021.zip", "w") as archive:
            archive.writestr("games.pgn", self.output("annotate", "--fix-results", "dump.pgn.zst"))

    def shell(self, *options):
        command = ["bash", *options]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=TIMEOUT
        )

    def must_work(self, script):
        """It succeeds, and prints or writes something."""
        before = set(self.folder.iterdir())
        done = self.shell("-e", "-o", "pipefail", "-c", script)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("match", done.stderr)
        made = [path.stat().st_size for path in set(self.folder.iterdir()) - before]
        self.assertTrue(all(made) and (made or done.stdout))

    def test_manual(self):
        examples = re.findall(r"\.EX\n(.*?)\.EE", section("EXAMPLES"), re.S)
        self.assertGreaterEqual(len(examples), 5)
        for example in examples:
            with self.subTest(example):
                if example.startswith("pgnq check"):
                    self.assertRegex(self.shell("-c", example).stderr, r"\d+ games, 0 invalid")
                else:
                    self.must_work(example)

    def test_readme(self):
        blocks = re.findall(r"```(\w+)\n(.*?)```", README.split("\n## Use it\n")[1], re.S)
        self.assertGreaterEqual(len(blocks), 5)
        for kind, block in blocks:
            with self.subTest(block):
                if kind == "console":
                    command, output = block.split("\n", 1)
                    done = self.shell("-c", command.removeprefix("$ "))
                    self.assertEqual((done.stdout, done.stderr), (output, ""))
                else:
                    self.must_work(block)
