"""An installed copy works away from the checkout, and so does the example of libpgnq(3)."""

import re
import subprocess
import unittest

from harness import INSTRUMENTED, PGNQ, CliTest

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(pgnq 1.0 REQUIRED)
add_executable(example example.c)
target_link_libraries(example pgnq::pgnq)
"""
GAMES = '[White "Player A"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[White "Player B"]\n\n1. e4 *\n'
MATE = "Player A: rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3\n"


@unittest.skipIf(INSTRUMENTED, "the library needs its sanitizer or emulator")
class Install(CliTest):
    def shell(self, command):
        done = subprocess.run(command, shell=True, cwd=self.folder, env=self.env, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def setUp(self):
        super().setUp()
        self.shell(f"cmake --install '{PGNQ.parent}' --prefix first && mv first moved")
        self.prefix = self.folder / "moved"
        self.library = next(self.prefix.rglob("libpgnq.so"))
        self.manual = (self.prefix / "share/man/man3/libpgnq.3").read_text()
        example = re.search(r"(?ms)^\.Bd -literal.*?\n(.*)^\.Ed", self.manual)[1]
        self.write("example.c", example.replace("\\e", "\\"))
        self.write("a.pgn", GAMES)

    def test_the_program_and_its_files(self):
        self.assertEqual(self.shell("moved/bin/pgnq find -c checkmate a.pgn"), "1\n")
        for name in ("bin/pgnq-cluster", "share/man/man1/pgnq.1",
                     "share/bash-completion/completions/pgnq",
                     "share/zsh/site-functions/_pgnq", "share/fish/vendor_completions.d/pgnq.fish"):
            self.assertGreater((self.prefix / name).stat().st_size, 0)

    def test_the_example_with_pkg_config(self):
        self.env["PKG_CONFIG_PATH"] = str(self.library.with_name("pkgconfig"))
        self.env["LD_LIBRARY_PATH"] = str(self.library.parent)
        self.shell("cc -Wall -Wextra -Werror example.c $(pkg-config --cflags --libs pgnq)")
        self.assertEqual(self.shell("./a.out a.pgn"), MATE)

    def test_the_example_with_cmake(self):
        self.write("CMakeLists.txt", PROJECT)
        self.shell(f"cmake -B build '-DCMAKE_PREFIX_PATH={self.prefix}' && cmake --build build")
        self.assertEqual(self.shell("build/example a.pgn"), MATE)

    def test_the_library_the_header_and_the_manual_agree(self):
        header = (self.prefix / "include/pgnq/pgnq.h").read_text()
        declared = set(re.findall(r"\b(pgnq_\w+)\(", header))
        symbols = self.shell(f"nm -D '{self.library}'")
        self.assertEqual(set(re.findall(r"(?m)^\w+ [^A] (\w+)", symbols)), declared)
        self.assertEqual(set(re.findall(r"(?m)^\.Fn (pgnq_\w+) \S", self.manual)), declared)
        self.assertNotRegex(symbols, r" [UB] (_?exit|stdout|stderr|printf|puts)\b")
