"""Changing a database: appends, edits, deletions, undo and compact."""

import random
import resource
import signal
import sqlite3
import struct
import subprocess
import unittest
import zlib
from contextlib import closing

from games import game, line
from harness import INSTRUMENTED, PGNQ, TESTDATA, CliTest
from test_database_faults import FIRST, DatabaseTest, bulky_games

CHANGES = (("delete", "game % 2 = 0", "a.pgnq"), ("edit", "--in-place", "--set", "Site=Here", "a.pgnq"),
           ("index", "--append", "--dedupe", "longer.pgn", "-o", "a.pgnq"), ("compact", "a.pgnq"), ("undo", "a.pgnq"))


class AgainstAList(CliTest):
    """Seeded changes, made to a database and to a plain list of (name, site, plies, year) by number."""

    def append(self, chance, games):
        new = [(f"P{chance.randrange(30)}", "Old", 22 + chance.randrange(3), 2020) for _ in range(5)]
        self.write("new.pgn", "".join(game(line(plies), White=name, Site=site, Date=f"{year}.01.01")
                                      for name, site, plies, year in new))
        self.run_pgnq("index", "--append", "new.pgn", "-o", "a.pgnq")
        return games + [one for one in new if one not in games]

    def delete(self, chance, games):
        digit = chance.randrange(10)
        self.run_pgnq("delete", f'White ~ "{digit}$"', "a.pgnq", status=None)
        return [None if one and one[0].endswith(str(digit)) else one for one in games]

    def edit(self, chance, games):
        plies, year = 22 + chance.randrange(3), 2021 + chance.randrange(3)
        self.run_pgnq("edit", "--in-place", "-w", f"plies = {plies}", "--set", f"Date={year}.01.01", "a.pgnq",
                      status=None)
        return [(*one[:3], year) if one and one[2] == plies else one for one in games]

    def assert_answers(self, games):
        rows = self.objects("export", "--to", "jsonl", "--fields", "game,White,Site,plies,year", "a.pgnq")
        self.assertEqual([tuple(row.values()) for row in rows],
                         [(number, *one) for number, one in enumerate(games, 1) if one])
        years = [one[3] for one in games if one]
        groups = self.objects("stats", "--by", "year", "--format", "json", "a.pgnq")
        self.assertEqual({row["year"]: row["games"] for row in groups}, {year: years.count(year) for year in years})
        self.assertEqual([(root["games"], root["last_year"]) for root in self.objects("tree", "--format", "json", "a.pgnq")],
                         [(len(years), max(years, default=None))])

    def test_seeded_changes(self):
        for seed in range(1 if INSTRUMENTED else 4):
            chance = random.Random(seed)
            (self.folder / "a.pgnq").unlink(missing_ok=True)
            history = [self.append(chance, [])]
            for _ in range(25):
                step = chance.choice([self.append] * 3 + [self.delete, self.edit, self.edit, "undo", "undo", "compact"])
                if step == "undo":
                    self.run_pgnq("undo", "a.pgnq", status=0 if history[1:] else 2)
                    history = history[:-1] or history
                elif step == "compact":
                    self.run_pgnq("compact", "a.pgnq")
                    history = [[one for one in history[-1] if one]]
                elif (changed := step(chance, history[-1])) != history[-1]:
                    history.append(changed)
                self.assert_answers(history[-1])
            self.run_pgnq("info", "--verify", "a.pgnq")


class Upkeep(DatabaseTest):
    def setUp(self):
        super().setUp()
        self.write("longer.pgn", game([*line(36), "{more}"], White="Player 30") + game(line(4), White="New"))

    def said(self, *args, **how):
        return self.run_pgnq(*args, **how).stderr.decode()

    def games(self):
        self.run_pgnq("info", "--verify", "a.pgnq")
        return self.output("clean", "--invalid", "keep", "a.pgnq")

    def test_a_copy_improves_the_stored_game_and_can_be_appended_again(self):
        self.assertRegex(self.said(*CHANGES[2]), "1 new.* 1 improved")
        self.assertEqual(self.output("export", "--no-header", "--fields", "game,plies", "-w",
                                     'ever(comment = "note 30") and ever(comment = "more")', "a.pgnq"), "31,36\n")
        self.assertRegex(self.said(*CHANGES[2]), "0 new.* 2 known")

    def test_a_copy_with_another_result_is_kept_and_named(self):
        for result in ("1-0", "0-1"):
            self.write("copy.pgn", game(line(44), White="Disputed", Result=result))
            said = self.said("index", "--append", "--dedupe", "copy.pgn", "-o", "a.pgnq")
        self.assertRegex(said, "conflict: the stored .*Disputed.* is 1-0, and a new game .* is 0-1")
        self.assertEqual(self.output("export", "--no-header", "--fields", "result", "-w", 'White = "Disputed"',
                                     "a.pgnq"), "1-0\n0-1\n")

    def test_a_dry_run_changes_nothing(self):
        self.run_pgnq(*CHANGES[0])
        before = self.database.read_bytes()
        for change in (("delete", "true", "a.pgnq"), ("undo", "a.pgnq"), ("compact", "a.pgnq")):
            self.assertIn("would", self.said(*change, "--dry-run"))
            self.assertEqual(self.database.read_bytes(), before)

    def test_compact_gives_room_back_and_a_reader_goes_on(self):
        self.write("more.pgn", bulky_games(100))
        self.run_pgnq("index", "--append", "more.pgn", "-o", "a.pgnq")
        wanted = self.run_pgnq("clean", "a.pgnq").stdout
        with subprocess.Popen([PGNQ, "clean", "-j1", "a.pgnq"], cwd=self.folder, env=self.env,
                              stdout=subprocess.PIPE) as reader:
            start = reader.stdout.read(1)
            for change in (CHANGES[1], ("undo", "a.pgnq"), ("delete", f"game > {FIRST}", "a.pgnq"), CHANGES[3]):
                self.run_pgnq(*change)
            self.assertEqual(start + reader.stdout.read(), wanted)
        self.assertLess(self.database.stat().st_size, 2 * self.size)

    def each_change(self, start):
        """Yields each change with the games before and after it, on a fresh copy of the database."""
        for change in CHANGES:
            self.write("a.pgnq", start)
            before = self.games()
            if self.run_pgnq(*change, status=None).returncode == 0:
                after = self.games()
                self.write("a.pgnq", start)
                yield change, before, after

    def starts(self):
        self.run_pgnq("delete", "game = 1", "a.pgnq")
        return self.database.read_bytes(), (TESTDATA / "db/version-1.pgnq").read_bytes()

    @unittest.skipIf(INSTRUMENTED, "the limit would hit the instrument's own files")
    def test_a_full_disk_at_any_point_changes_all_or_nothing(self):
        failures = 0
        for start in self.starts():
            for change, before, after in self.each_change(start):
                for room in (1000, len(start) // 2, len(start), len(start) + 8192):
                    self.write("a.pgnq", start)
                    status = self.run_pgnq(*change, status=None, preexec_fn=lambda room=room: resource.setrlimit(
                        resource.RLIMIT_FSIZE, (room, room))).returncode
                    self.assertEqual(self.games(), after if status == 0 else before, (change, room))
                    failures += status == 2
        self.assertGreater(failures, 10)

    def test_a_kill_while_it_writes_changes_all_or_nothing(self):
        self.write("more.pgn", bulky_games(100))
        self.run_pgnq("index", "--append", "more.pgn", "-o", "a.pgnq")
        for start in self.starts():
            for change, before, after in self.each_change(start):
                files = set(self.folder.iterdir())
                writer = subprocess.Popen([PGNQ, *change, "-q"], cwd=self.folder, env=self.env)
                while writer.poll() is None and set(self.folder.iterdir()) == files:
                    pass
                writer.send_signal(signal.SIGKILL)
                writer.wait()
                self.assertIn(self.games(), (before, after), change)

    def test_the_first_change_upgrades_version_1(self):
        self.write("a.pgnq", (TESTDATA / "db/version-1.pgnq").read_bytes())
        before = self.games()
        self.assertIn("version 2", self.said("delete", "game = 1", "a.pgnq"))
        self.run_pgnq("undo", "a.pgnq")
        self.assertEqual(self.games(), before)
        self.assertEqual(self.objects("info", "--format", "json", "a.pgnq")[0]["version"], 2)

    def rewrite_segment(self, change):
        """Changes the list of sections, and makes its checksum right."""
        with closing(sqlite3.connect(self.database)) as store, store:
            block, data = store.execute("SELECT id, data FROM blocks WHERE instr(data, ?)", [b"value:plies"]).fetchone()
            data = change(data[:-4])
            check = zlib.crc32(struct.pack("<Q", block) + data)
            store.execute("UPDATE blocks SET data = ? WHERE id = ?", [data + struct.pack("<I", check), block])

    def test_only_a_required_section_of_a_later_release_is_refused(self):
        self.rewrite_segment(lambda data: data + b"\5later\0\1\0\0\0")
        self.assertEqual(self.count(), FIRST)
        self.rewrite_segment(lambda data: data + b"\5vital\1\1\0\0\0")
        self.assertIn("a newer pgnq is needed", self.said("find", "true", "a.pgnq", status=2))

    def test_values_of_other_rules_are_not_used(self):
        """The column of plies gets another's name: if it were used, the answer would be wrong."""
        def make_stale(data):
            at = data.index(b"value:plies") + len(b"value:plies")
            for _ in range(4):
                at += next(size for size in range(1, 11) if data[at + size - 1] < 128)
            stale = data[:at] + bytes([data[at] ^ 1]) + data[at + 1:]
            return stale.replace(b"value:valid", b"value:vvvvv").replace(b"value:plies", b"value:valid")

        self.rewrite_segment(make_stale)
        self.assertEqual(self.count(), FIRST)
