"""How the input is divided never shows, limits hold, and a terminal gets what a pipe does not."""

import os
import pty
import random
import signal
import subprocess
import time
import unittest

from harness import INSTRUMENTED, PGNQ, TESTDATA, CliTest

HEAD = b'[Event "?"]\n\n'
NEXT = b'\n\n[Event "Next"]\n\n1. Ke2 *\n'


def mixture(seed):
    """Every sample case and some layouts without Event tags, in a seeded order."""
    parts = [p.read_bytes() for p in sorted((TESTDATA / "cases").glob("*.pgn")) if "utf16" not in p.name]
    parts += [b"1. e4 e5 * 1. d4 d5 1-0 " * 40, b'[White "A"]\r\r1. e4 *\r' * 40, b'[Event "x"]\n' * 40]
    parts += [b'[Site "s"]\n[Event "x"]\n\n1. e4 Ke7 *\n' * 40]
    parts += [b"1. e4 (1. d4 1-0 note 2. c4 * 1. e4 * " + b"$1 " * n + b") * " for n in (0, 50, 300, 400)]
    parts *= 3
    random.Random(seed).shuffle(parts)
    return b"\n".join(parts)


class SameBytes(CliTest):
    def outcome(self, command, *args, stdin=b"", **env):
        done = self.run_pgnq(*command, *args, stdin=stdin, status=None, env={**self.env, **env})
        return done.returncode, *(text.replace(b"in.pgn", b"-") for text in (done.stdout, done.stderr))

    def test_chunk_size_threads_and_simd_change_nothing(self):
        commands = [("check", "--fail-on", "note"), ("clean",), ("export", "--fields", "game,line,fen", "--limit", 300)]
        for seed, command in enumerate(commands):
            data = mixture(seed)
            self.write("in.pgn", data)
            whole = self.outcome(command, "-j1", "in.pgn")
            self.assertGreater(len(whole[1]), 10_000)
            for simd in ("avx2", "off"):
                self.assertEqual(self.outcome(command, "in.pgn", PGNQ_SIMD=simd), whole, simd)
            for size, threads in ((1, 3), (100, 1), (700, 7), (5000, 2)):
                how = {"PGNQ_CHUNK_SIZE": str(size)}
                self.assertEqual(self.outcome(command, f"-j{threads}", "in.pgn", **how), whole, size)
                self.assertEqual(self.outcome(command, f"-j{threads}", stdin=data, **how), whole, size)


class Limits(CliTest):
    def errors(self, game):
        found = self.objects("check", "--format", "json", stdin=game + NEXT, status=1)
        return [(f["game"], f["code"]) for f in found if f["severity"] == "error"]

    def assert_limit(self, within, past):
        self.assertEqual(self.errors(within), [(2, "illegal-move")])
        self.assertEqual(self.errors(past), [(1, "limit-exceeded"), (2, "illegal-move")])

    def test_tags(self):
        self.assert_limit(*(b"".join(b'[T%d "v"]\n' % i for i in range(n)) + b"*" for n in (1000, 1001)))

    def test_plies(self):
        game = HEAD + b"Nf3 Nf6 Ng1 Ng8 " * 5000
        self.assert_limit(game + b"*", game + b"e4 *")

    def test_depth(self):
        self.assert_limit(*(HEAD + b"1. e4 " + b"(1. d4 " * n + b")" * n + b" *" for n in (1000, 1001)))

    @unittest.skipIf(INSTRUMENTED, "too slow under a sanitizer or an emulator")
    def test_size(self):
        lines = 70 << 10
        game = HEAD + b"1. e4 {" + (b"x" * 1023 + b"\n") * lines + b"} *"
        self.write("big.pgn", game + NEXT)
        for source, stdin in (("big.pgn", b""), ("-", game + NEXT)):
            found = self.objects("check", "--format", "json", source, stdin=stdin, status=1)
            self.assertEqual([(f["line"], f["code"]) for f in found], [(1, "limit-exceeded"), (lines + 7, "illegal-move")])
        done = self.run_pgnq("clean", "--invalid", "keep", "big.pgn", status=1)
        self.assertIn(b"kept only the tags of game 1", done.stderr)

    def test_large_games_within_the_limits_are_kept_whole(self):
        cleaned = self.output("clean", stdin=HEAD + b"1. e4 " + b"(1. d4) " * 20_000 + b"{" + b"word " * 200_000 + b"} *")
        self.assertEqual((cleaned.count("d4"), cleaned.count("word")), (20_000, 200_000))


class Terminal(CliTest):
    def on_terminal(self, *args, feed=(), **env):
        """What appears on a terminal that is standard output and error, and input too without `feed`."""
        screen, terminal = pty.openpty()
        stdin = subprocess.PIPE if feed else terminal
        with subprocess.Popen([PGNQ, *args], stdin=stdin, stdout=terminal, stderr=terminal, cwd=self.folder, env={**self.env, **env}) as pgnq:
            os.close(terminal)
            for data in feed:
                pgnq.stdin.write(data)
                pgnq.stdin.flush()
                time.sleep(0.7)
        shown = b""
        try:
            while more := os.read(screen, 4096):
                shown += more
        except OSError:
            pass  # Linux ends a closed terminal with EIO
        os.close(screen)
        return shown.decode().replace("\r\n", "\n")

    def test_a_finding_shows_its_line_with_a_caret(self):
        self.write("a.pgn", "1. e4 {é\x1b} Ke7 *\n")
        self.assertIn("  1. e4 {é\\x1B} Ke7 *\n" + " " * 16 + "^\n", self.on_terminal("check", "a.pgn", NO_COLOR="1"))
        self.assertIn("\x1b[1;31merror", self.on_terminal("check", "a.pgn"))

    def test_control_characters_are_escaped(self):
        self.write("a.pgn", '[White "\x1b[2J"]\n\n1. e4 {\x07} *\n\n[White "\x1b[2J"]\n\n1. \x1b *\n')
        for command in (("clean",), ("check", "--color", "never"), ("export", "--fields", "White")):
            shown = self.on_terminal(*command, "a.pgn")
            self.assertIn("\\x1B[2J", shown)
            self.assertNotRegex(shown, "[\x07\x1b]")

    def test_no_input_shows_the_usage(self):
        self.assertIn("Usage: pgnq check", self.on_terminal("check"))

    def test_a_long_run_shows_progress_and_takes_it_away(self):
        feed = [(HEAD + b"1. e4 *\n\n") * 30_000] * 2
        self.assertRegex(self.on_terminal("check", "-j1", feed=feed), "games, .* a second\x1b\\[K\r\x1b\\[Kpgnq: 60,000 games")
        self.assertEqual(self.on_terminal("check", "-q", feed=feed), "")


class ClosedPipe(CliTest):
    def test_ends_in_silence(self):
        path = self.write("a.pgn", (HEAD + b"1. e4 *\n\n") * 50_000)
        with subprocess.Popen([PGNQ, "clean", path], stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=self.env) as pgnq:
            pgnq.stdout.close()
            self.assertEqual(pgnq.stderr.read(), b"")
        self.assertEqual(pgnq.returncode, -signal.SIGPIPE)
