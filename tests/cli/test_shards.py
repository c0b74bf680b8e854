"""--shard, and the options that put saved shards together again."""

import gzip
import subprocess
import zipfile

from collection import collection
from harness import CliTest

ROWS = ("export", "--invalid", "keep", "--fields", "file,game,line,Site,plies")


class Shards(CliTest):
    def assert_shards_are_the_whole(self, *inputs, count=5, even=True):
        whole = self.run_pgnq(*ROWS, "-q", *inputs, status=None)
        parts = [
            self.run_pgnq(*ROWS, "-q", "--shard", f"{i}/{count}", *inputs, status=None)
            for i in range(1, count + 1)
        ]
        self.assertGreater(len(whole.stdout), 100)
        self.assertEqual(b"".join(part.stdout for part in parts), whole.stdout)
        self.assertEqual(b"".join(part.stderr for part in parts), whole.stderr)
        self.assertEqual(max(part.returncode for part in parts), whole.returncode)
        if even:
            for part in parts:
                self.assertAlmostEqual(len(part.stdout) * count / len(whole.stdout), 1, delta=0.4)

    def test_plain(self):
        self.assert_shards_are_the_whole(self.write("a.pgn", collection(500)))

    def test_one_line_without_tags(self):
        self.assert_shards_are_the_whole(self.write("a.pgn", "1. e4 e5 1-0 " * 500))

    def test_more_shards_than_games(self):
        self.write("a.pgn", "1. e4 *\n" * 9)
        self.assert_shards_are_the_whole("a.pgn", count=12, even=False)

    def test_compressed(self):
        text = collection(20_000)
        self.write("a.pgn.gz", gzip.compress(text, 1))
        self.assert_shards_are_the_whole("a.pgn.gz", count=3)
        for tool in ("zstd", "xz"):
            self.write(tool, subprocess.check_output([tool, "-1"], input=text))
            self.assert_shards_are_the_whole(tool, count=3, even=False)

    def test_utf16(self):
        text = collection(3000).decode(errors="replace")
        self.assert_shards_are_the_whole(self.write("a.pgn", text.encode("utf-16")), count=3)

    def test_archive(self):
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for seed, count in enumerate((5000, 1, 0, 9000, 30, 5000)):
                archive.writestr(f"{seed}.pgn", collection(count, seed))
        self.assert_shards_are_the_whole("a.zip", count=3)

    def test_many_files(self):
        for seed in range(30):
            self.write(f"many/{seed:02}.pgn", collection(seed % 4 * 20, seed))
        self.write("page.html", "<html>" + "<p>No games here</p>\n" * 5000)
        self.assert_shards_are_the_whole("many")
        self.assert_shards_are_the_whole("gone", "many", "page.html", "many", "lost", even=False)

    def test_database(self):
        self.run_pgnq("index", self.write("a.pgn", collection(3000)), "-o", "a.pgnq")
        self.assert_shards_are_the_whole("a.pgnq")
        self.assert_shards_are_the_whole("a.pgn", "a.pgnq", "a.pgn", even=False)

    def test_a_range_is_its_shards_together(self):
        self.write("a.pgn", collection(200))
        shards = ("2/4", "3/4", "2-3/4")
        one, two, both = (self.output(*ROWS, "--shard", shard, "a.pgn") for shard in shards)
        self.assertEqual(one + two, both)

    def test_refusals(self):
        self.write("a.pgn", "1. e4 *")
        for shard in ("0/2", "3/2", "1", "1/0", "2-1/2", "1-3/2", "1-/2", "-1/2", "1/2/3"):
            done = self.run_pgnq("check", "--shard", shard, status=2)
            self.assertIn(b"--shard takes", done.stderr)
        self.assertIn(b"standard input", self.run_pgnq("check", "--shard", "1/2", status=2).stderr)


class Saved(CliTest):
    def setUp(self):
        super().setUp()
        self.write("a.pgn", collection(400))

    def save(self, command, shard, *options, status=0):
        args = (*command, "--shard", shard, "--save-shard", "-", *options)
        return self.run_pgnq(*args, status=status).stdout

    def outcome(self, *args, **how):
        done = self.run_pgnq(*args, status=None, **how)
        return done.returncode, done.stdout, done.stderr

    def test_counted_shards_gather_into_the_whole(self):
        self.write("a.pgn", collection(200) + b"1. e4 e5 *\n" * 5000 + collection(100, 2))
        command = ("check", "--fail-on", "note", "a.pgn")
        saved, games, lines = b"", 0, 0
        for i in range(1, 8):
            saved += self.save(command, f"{i}/7", "--shard-skip", f"{games}:{lines}")
            [counts] = self.objects(*command, "--shard", f"{i}/7", "--survey")
            games, lines = games + counts["games"], lines + counts["lines"]
        gathered = self.outcome(*command, "--gather", "-", stdin=saved)
        self.assertEqual(gathered, self.outcome(*command))

    def test_a_shard_that_skips_reads_nothing_far_before_it(self):
        command = (*ROWS, "a.pgn")
        saved = self.save(command, "2/2", "--shard-skip", "7:9")
        text = (self.folder / "a.pgn").read_bytes()
        self.write("a.pgn", b"\n" * 10_000 + text[10_000:])
        self.assertEqual(self.save(command, "2/2", "--shard-skip", "7:9"), saved)

    def test_shards_in_files(self):
        command = ("stats", "--by", "White", "--top", 3, "a.pgn")
        for i in (1, 2):
            self.assertEqual(self.output(*command, "--shard", f"{i}/2", "--save-shard", i), "")
        self.write("all", (self.folder / "1").read_bytes() + (self.folder / "2").read_bytes())
        self.assertEqual(self.outcome(*command, "--gather", "all"), self.outcome(*command))

    def test_a_damaged_input_is_named_once(self):
        self.write("cut.pgn.gz", gzip.compress(collection(400))[:-2000])
        command = ("find", "-c", "true", "cut.pgn.gz")
        saved = b"".join(self.save(command, f"{i}/3", status=None) for i in (1, 2, 3))
        gathered = self.outcome(*command, "--gather", "-", stdin=saved)
        self.assertEqual(gathered, self.outcome(*command))
        self.assertEqual((gathered[0], gathered[2].count(b"cut.pgn.gz")), (2, 1))

    def test_gathering_refuses_anything_but_each_shard_once(self):
        command = ("clean", "-q", "a.pgn")
        one, two = self.save(command, "1/2"), self.save(command, "2/2")
        for saved, message in (
            (one, "shard 2 is missing"),
            (one + one, "shard 1 stands where 2 should"),
            (one + two + two, "more follows the last shard"),
            (one + two[:5000], "shard 2 is cut off"),
            (one + two[:-9] + b"x" + two[-8:], "shard 2 is damaged"),
            (one + self.save((*command, "--width", 0), "2/2"), "with other options"),
            (collection(1), "is not as --save-shard writes it"),
        ):
            done = self.run_pgnq(*command, "--gather", "-", "-o", "out", stdin=saved, status=2)
            self.assertIn(message, done.stderr.decode())
            self.assertFalse((self.folder / "out").exists())

    def test_numbers_may_be_unknown_where_nothing_rests_on_them(self):
        lone_returns = collection(200, 2).replace(b"\n", b"\r")
        self.write("a.pgn", collection(200) + b"1. e4 Ke7 *\n" * 3000 + lone_returns)
        for command in (
            ("check", "--format", "json", "--fail-on", "note", "a.pgn", "a.pgn"),
            ("clean", "a.pgn"),
            ("clean", "--invalid", "fail", "-w", "plies = 1", "a.pgn"),
        ):
            saved = [self.save(command, f"{i}/9", "--shard-skip", "unknown") for i in range(1, 10)]
            gathered = self.outcome(*command, "--gather", "-", stdin=b"".join(saved))
            self.assertEqual(gathered, self.outcome(*command))
            self.assertFalse(self.objects(*command, "--survey")[0]["numbered"])

    def test_queries_fields_and_tables_need_true_numbers(self):
        commands = (("find", "game = 5"), ("find", "-l", "check"), ("stats", "--by", "line"), ROWS)
        for command in commands:
            self.assertTrue(self.objects(*command, "a.pgn", "--survey")[0]["numbered"])
            self.save((*command, "a.pgn"), "2/2", "--shard-skip", "unknown", status=2)

    def test_survey_tells_the_kinds_of_file(self):
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        self.run_pgnq("find", "check", "a.pgn", "-o", "a.gz")
        [survey] = self.objects("check", "--survey", "a.pgn", "a.pgnq", "a.gz")
        wanted = {"a.pgn": "plain", "a.pgnq": "database", "a.gz": "packed"}
        files = [{"size": (self.folder / n).stat().st_size, "kind": k} for n, k in wanted.items()]
        self.assertEqual(survey["files"], files)
