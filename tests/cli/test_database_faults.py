"""A database outlives kills, full disks and other writers, and damage never goes unnoticed."""

import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing

from games import game, line
from harness import INSTRUMENTED, PGNQ, TIMEOUT, CliTest

FIRST = 40
APPEND_AGAIN = ("index", "--append", "--keep-duplicates", "first.pgn", "-o", "a.pgnq")


def bulky_games(count):
    """Their comments hardly compress, so that few games make many transactions."""
    noise = random.Random(1)
    return "".join(game([*line(20), f"{{{noise.randbytes(20_000).hex()}}}"]) for _ in range(count))


class DatabaseTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("first.pgn", "".join(game([*line(i), f"{{note {i}}}"], White=f"Player {i}")
                                        for i in range(FIRST)))
        self.run_pgnq("index", "first.pgn", "-o", "a.pgnq")
        self.database = self.folder / "a.pgnq"
        self.size = self.database.stat().st_size

    def count(self, **how):
        return int(self.output("find", "-c", "valid", "a.pgnq", **how))

    def assert_holds(self, *counts):
        self.run_pgnq("info", "--verify", "a.pgnq")
        self.assertIn(self.count(), counts)

    def start_append(self, *args):
        append = subprocess.Popen([PGNQ, "index", "-q", "--append", "--memory", "16M", *args,
                                   "-o", "a.pgnq"], cwd=self.folder, env=self.env,
                                  stdin=subprocess.PIPE)
        self.addCleanup(append.stdin.close)
        self.addCleanup(append.wait)
        self.addCleanup(append.kill)
        return append

    def wait_until(self, condition, append):
        deadline = time.monotonic() + TIMEOUT
        while not condition() and append.poll() is None:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.0005)

    def start_half_append(self):
        """One that has committed blocks, and waits for the rest of its input."""
        append = self.start_append("-j1")
        append.stdin.write(bulky_games(350).encode())
        append.stdin.flush()
        self.wait_until(lambda: self.database.stat().st_size > self.size + 4_000_000, append)
        return append


class Writers(DatabaseTest):
    def test_readers_go_on_and_a_second_writer_is_told(self):
        append = self.start_half_append()
        self.assert_holds(FIRST)
        for mode in ("--append", "--force"):
            refused = self.run_pgnq("index", mode, "first.pgn", "-o", "a.pgnq", status=2)
            self.assertIn(b"a.pgnq: another pgnq is writing to it", refused.stderr)
        append.stdin.close()
        self.assertEqual(append.wait(), 0)
        self.assert_holds(FIRST + 350)

    def test_the_next_append_removes_what_a_killed_one_left(self):
        append = self.start_half_append()
        append.kill()
        append.wait()
        self.assert_holds(FIRST)
        self.run_pgnq(*APPEND_AGAIN)
        self.assert_holds(2 * FIRST)
        self.assertLess(self.database.stat().st_size, 3 * self.size)

    def kill_within_transaction(self, grown, number=signal.SIGKILL):
        journal = self.folder / "a.pgnq-journal"
        append = self.start_append("more.pgn")
        self.wait_until(lambda: self.database.stat().st_size > grown and journal.exists(), append)
        append.send_signal(number)
        append.wait()

    def test_a_kill_within_a_transaction_adds_all_or_nothing(self):
        self.write("more.pgn", bulky_games(500))
        before = self.database.read_bytes()
        for grown in (0, self.size, 5_000_000, 9_000_000):
            self.write("a.pgnq", before)
            self.kill_within_transaction(grown)
            self.assert_holds(FIRST, FIRST + 500)

    def test_an_interrupt_leaves_no_journal(self):
        self.write("more.pgn", bulky_games(500))
        self.kill_within_transaction(0, signal.SIGTERM)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.pgnq", "first.pgn", "more.pgn"])
        self.assert_holds(FIRST, FIRST + 500)

    def test_an_old_journal_does_not_spoil_a_new_database(self):
        self.write("more.pgn", bulky_games(500))
        self.kill_within_transaction(self.size)
        self.database.unlink()
        self.run_pgnq("index", "first.pgn", "first.pgn", "-o", "a.pgnq")
        self.assert_holds(2 * FIRST)

    def test_a_reader_keeps_the_games_that_it_started_with(self):
        self.write("more.pgn", bulky_games(100))
        self.run_pgnq("index", "--append", "more.pgn", "-o", "a.pgnq")
        wanted = self.run_pgnq("clean", "a.pgnq").stdout
        with subprocess.Popen([PGNQ, "clean", "-j1", "a.pgnq"], cwd=self.folder, env=self.env,
                              stdout=subprocess.PIPE) as reader:
            start = reader.stdout.read(1)
            self.run_pgnq(*APPEND_AGAIN)
            self.run_pgnq("index", "--force", "first.pgn", "-o", "a.pgnq")
            self.assertEqual(start + reader.stdout.read(), wanted)
        self.assertEqual(reader.returncode, 0)

    @unittest.skipIf(INSTRUMENTED, "the limit would hit the instrument's own files")
    def test_a_full_disk_adds_nothing_and_gives_its_room_back(self):
        self.write("more.pgn", bulky_games(500))
        for room in (self.size, self.size + 100_000, 6_000_000):
            def limit(room=room):
                signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

            for mode in ("--append", "--force"):
                full = self.run_pgnq("index", mode, "more.pgn", "-o", "a.pgnq", status=2,
                                     preexec_fn=limit)
                self.assertIn(b"a.pgnq: cannot write", full.stderr)
                self.assertEqual(sorted(os.listdir(self.folder)),
                                 ["a.pgnq", "first.pgn", "more.pgn"])
                self.assertEqual(self.database.stat().st_size, self.size)
                self.assert_holds(FIRST)

    @unittest.skipIf(INSTRUMENTED, "the limit would hit the instrument's own files")
    def test_a_new_database_fails_without_room_for_its_last_page(self):
        self.write("more.pgn", bulky_games(50))
        self.run_pgnq("index", "more.pgn", "-o", "whole.pgnq")
        size = (self.folder / "whole.pgnq").stat().st_size
        for room, status in ((size - 1, 2), (size, 0)):
            self.run_pgnq("index", "more.pgn", "-o", "b.pgnq", status=status,
                          preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
            self.assertEqual((self.folder / "b.pgnq").exists(), status == 0)

    def test_a_read_only_folder_can_be_read_but_not_written(self):
        how = {}
        if os.geteuid() == 0:
            # Root may write anywhere, so another user runs a copy of the program.
            if INSTRUMENTED:
                self.skipTest("another user cannot run an instrumented program")
            how = {"user": 65534, "executable": shutil.copy(PGNQ, self.folder)}
            self.folder.parent.chmod(0o755)
        self.folder.chmod(0o555)
        self.addCleanup(self.folder.chmod, 0o755)
        for mode in (0o444, 0o666):
            self.database.chmod(mode)
            self.assertEqual(self.count(**how), FIRST)
            refused = self.run_pgnq(*APPEND_AGAIN, status=2, **how)
            self.assertIn(b"a.pgnq: cannot write", refused.stderr)
        self.assert_holds(FIRST)


class Damage(DatabaseTest):
    def alter(self, statement, *values):
        shutil.copy(self.database, self.folder / "b.pgnq")
        with closing(sqlite3.connect(self.folder / "b.pgnq")) as connection, connection:
            connection.execute(statement, values)

    def assert_refused(self, words, *job):
        self.assertIn(words, self.run_pgnq(*job, "b.pgnq", status=2).stderr.decode())

    def test_verify_reads_every_block(self):
        with closing(sqlite3.connect(self.database)) as connection:
            blocks = connection.execute("SELECT id, data FROM blocks").fetchall()
        self.assertGreater(len(blocks), 20)
        for number, data in blocks:
            self.alter("UPDATE blocks SET data = ? WHERE id = ?", bytes([data[0] ^ 1]) + data[1:],
                       number)
            self.assert_refused(f"b.pgnq: the database is damaged: block {number} ", "info",
                                "--verify")

    def test_a_block_that_is_missing_or_misplaced(self):
        self.alter("DELETE FROM blocks WHERE id = 2")
        self.assert_refused("b.pgnq: the database is damaged", "clean")
        self.alter("UPDATE blocks SET data = (SELECT data FROM blocks WHERE id = 4) WHERE id = 3")
        self.assert_refused("b.pgnq: the database is damaged", "clean")

    def test_any_byte_gives_the_right_answer_or_status_2(self):
        job = ("find", 'White ~ "1" and after("1. a3")', "b.pgnq")
        good, noise, noticed = self.database.read_bytes(), random.Random(2), 0
        self.write("b.pgnq", good)
        wanted = self.output(*job)
        used = [at for at in range(16, len(good)) if good[at]]
        for at in noise.sample(used, 40):
            self.write("b.pgnq", good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1:])
            done = self.run_pgnq(*job, status=None)
            noticed += done.returncode == 2
            self.assertTrue(done.returncode == 2 or done.stdout.decode() == wanted, at)
            self.assertIn(done.returncode, (0, 2))
        self.assertGreater(noticed, 5)

    def test_a_file_that_is_cut_off(self):
        for size in (16, 100, 4096, self.size - 4096, self.size - 1):
            self.write("b.pgnq", self.database.read_bytes()[:size])
            self.assert_refused("b.pgnq: ", "info", "--verify")

    def test_other_versions_and_other_programs(self):
        self.alter("PRAGMA user_version = 3")
        self.assert_refused("has format version 3, and this pgnq reads up to version 2", "info")
        self.assert_refused("has format version 3", "index", "--append", "first.pgn", "-o")
        self.alter("PRAGMA application_id = 0")
        self.assert_refused("not a pgnq database", "clean")

    def test_nothing_in_the_schema_runs(self):
        self.alter("CREATE TRIGGER spoil AFTER INSERT ON blocks"
                   " BEGIN DELETE FROM blocks WHERE id = 1; END")
        self.run_pgnq(*APPEND_AGAIN[:-1], "b.pgnq")
        self.run_pgnq("info", "--verify", "b.pgnq")
