"""A database gives the answers that its PGN gives, in this release and in every later one."""

import json
import re

from games import game, line
from harness import TESTDATA, CliTest

QUERIES = (
    'after("1. e4 e5 2. Nf3")',
    'position("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R")',
    'pawns("8/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/8")',
    'flip(material = "KRPvKR")',
    'count("[Qq]") >= 3',
    'player ~ "player a" and WhiteElo > 2000',
    'pieces("Pd4") and count("Pc2") = 0',
    "not valid",
)
JOBS = (
    ("clean", "--invalid", "keep"),
    ("clean", "--invalid", "truncate"),
    ("annotate", "--invalid", "keep", "--fix-results"),
    ("export", "--invalid", "keep", "--at", "all", "--variations",
     "--fields", "valid,result,ending,fen,san,comment,nag,clock,eval"),
    ("stats", "--by", "player", "--format", "json"),
    ("tree", "--format", "json"),
    ("tree", "--after", "1. e4 e5", "--format", "json"),
    ("tree", "--after", "1. e4", "--depth", 3, "--where", "result = 1-0", "--format", "json"),
)


class SameAnswers(CliTest):
    def findings(self, source, fields):
        """Sorted, as PGN lists those of a game by their place in its text."""
        found = self.objects("check", "--fail-on", "note", "--format", "json", source, status=None)
        return sorted(json.dumps([finding[field] for field in fields]) for finding in found)

    def assert_same_jobs(self, database, source):
        for job in JOBS:
            with self.subTest(job=job):
                # A game's number and file are those of the input.
                place = r',"top_(game|file)":("[^"]*"|\w+)'
                self.assertEqual(*(re.sub(place, "", self.output(*job, s)) for s in (database, source)))
        self.run_pgnq("info", "--verify", database)

    def assert_same(self, database, source, fields):
        self.assert_same_jobs(database, source)
        self.assertEqual(self.findings(database, fields), self.findings(source, fields))

    def test_every_case_reads_the_same(self):
        source = TESTDATA / "cases"
        self.run_pgnq("index", source, "-o", "a.pgnq")
        self.assert_same("a.pgnq", source, ("ply", "severity", "code", "message", "fen"))
        summaries = [self.run_pgnq("check", s, status=1).stderr.split(b"games, ")[1] for s in ("a.pgnq", source)]
        self.assertEqual(*summaries)

    def test_version_1_still_opens(self):
        """Never rebuild this file: it stands for the databases that users have."""
        source = TESTDATA / "db/version-1.pgn"
        database = self.write("old.pgnq", (TESTDATA / "db/version-1.pgnq").read_bytes())
        self.assert_same(database, source, ("game", "ply", "code"))
        for query in QUERIES:
            with self.subTest(query=query):
                job = ("export", "--invalid", "keep", "--fields", "game", "--where", query)
                wanted = self.output(*job, source)
                self.assertGreater(len(wanted.splitlines()), 1)
                self.assertEqual(self.output(*job, database), wanted)
        self.run_pgnq("index", "--append", "--keep-duplicates", source, "-o", database)
        self.assertEqual(self.output("clean", "--invalid", "keep", database),
                         self.output("clean", "--invalid", "keep", source, source))

    def test_version_2_still_opens(self):
        """Never rebuild this file. It holds version-1.pgn, less game 2, with Site set in game 3 and then
        the same games appended again, and its last change was to delete those."""
        database = self.write("old.pgnq", (TESTDATA / "db/version-2.pgnq").read_bytes())
        source = TESTDATA / "db/version-1.pgn"
        edited = self.output("edit", "-w", "game = 3", "--set", "Site=Edited", source)
        self.write("now.pgn", self.output("find", "game != 2", stdin=edited))
        self.assert_same_jobs(database, "now.pgn")
        self.run_pgnq("undo", database)
        self.assertEqual(self.output("clean", "--invalid", "keep", database),
                         self.output("clean", "--invalid", "keep", "now.pgn", source))

    def test_findings_past_the_listed_ones_keep_their_count(self):
        self.write("a.pgn", game(" ".join(move + "+" for move in line(50))))
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        self.assertIn(b"50 wrong-check-mark", self.run_pgnq("check", "a.pgnq").stderr)

    def test_positions_late_in_a_long_game_are_indexed(self):
        late = game([*line(32), *["Nf3", "Nf6", "Ng1", "Ng8"] * 1100, "Ra2", "Ra7"])
        self.write("a.pgn", (late + game("1. e4") * 31) * 130)
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        fen = self.output("export", "--limit", 1, "a.pgn").strip()
        self.assertEqual(self.output("find", "-c", f'position("{fen}")', "a.pgnq"), "130\n")
        self.assertEqual(self.objects("tree", "--format", "json", "--position", fen,
                                      "a.pgnq")[0]["games"], 130)

    def test_columns_with_many_values_and_repeated_tags_answer_as_the_pgn_does(self):
        """Past 256 and past 65,536 values, a column needs a further byte for each game."""
        self.write("a.pgn", "".join(
            f'[White "W{i * 7 // 10}"]\n[black "B{i // 300}"]\n[Black "second"]\n\n*\n\n'
            for i in range(96_000)))
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        for query in ('White in ("W3", "W300", "W67000")', 'Black ~ "^B(3|300)$"',
                      'Black = "second"'):
            job = ("export", "--fields", "game", "--where", query)
            self.assertEqual(self.output(*job, "a.pgnq"), self.output(*job, "a.pgn"))

    def test_piece_letters_of_another_language_need_no_option_later(self):
        self.write("a.pgn", game("1. Cf3 Cf6") + game("1. e4 e5 2. Re2 Re7 3. Rh8"))
        self.run_pgnq("index", "--pieces", "fr", "a.pgn", "-o", "a.pgnq")
        job = ("export", "--invalid", "keep", "--to", "uci")
        self.assertEqual(self.output(*job, "a.pgnq"), "g1f3 g8f6\ne2e4 e7e5 e1e2 e8e7\n")


class ManyGames(CliTest):
    COUNT = 6000

    def setUp(self):
        super().setUp()
        orders = ("abcdefgh", "hgfedcba", "badcfehg")
        games = (game(line(i % 61, orders[i % 3]), White=f"Player {i % 700}", Site=f"Board {i}",
                      WhiteElo=1500 + i % 900) + "Some words.\n\n" * (i % 500 == 0)
                 for i in range(self.COUNT))
        self.write("a.pgn", "".join(games))

    def test_the_file_is_the_same_at_any_thread_count_and_from_a_pipe(self):
        self.run_pgnq("index", "-j1", "a.pgn", "-o", "1.pgnq")
        self.run_pgnq("index", "-j5", "-o", "5.pgnq", stdin=(self.folder / "a.pgn").read_bytes(),
                      env={**self.env, "PGNQ_CHUNK_SIZE": "3000"})
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("1.pgnq", "5.pgnq")])

    def test_little_memory_makes_segments_and_the_same_answers(self):
        self.run_pgnq("index", "--memory", "1M", "a.pgn", "-o", "a.pgnq")
        info, = self.objects("info", "--verify", "--format", "json", "a.pgnq")
        self.assertGreater(info["segments"], 2)
        self.assertEqual(info["games"], self.COUNT)
        plain = {**self.env, "PGNQ_NO_INDEX": "all"}
        for job in (("clean",), ("tree", "--after", "1. a3 a6"),
                    ("clean", "--where", 'White = "Player 7" and WhiteElo < 2000'),
                    ("export", "--fields", "game,fen", "--at", "match", "--limit", 1700,
                     "--where", 'after("1. a3 a6 2. b3")')):
            wanted = self.output(*job, "a.pgn")
            self.assertEqual(self.output(*job, "a.pgnq"), wanted)
            self.assertEqual(self.output(*job, "a.pgnq", env=plain), wanted)

    def test_groups_by_several_columns_and_their_aggregates(self):
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        for options in (("--by", "player,plies"), ("--by", "White,WhiteElo", "--where", "plies > 40"),
                        ("--by", "White,plies", "--fields", "count(),mean(WhiteElo),max(Site),distinct(plies)")):
            job = ("stats", *options, "--format", "csv")
            self.assertEqual(self.output(*job, "a.pgnq"), self.output(*job, "a.pgn"))

    def test_a_tree_forgets_a_few_deleted_games(self):
        """The first loses no top game, so the stored counts are mended. The second does."""
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        plain = {**self.env, "PGNQ_NO_INDEX": "all"}
        job = ("tree", "--depth", 3, "--format", "json", "a.pgnq")
        for going, left in (("WhiteElo = 1510", self.COUNT - 7), ("WhiteElo = 2399", self.COUNT - 13)):
            self.run_pgnq("delete", going, "a.pgnq")
            [tree] = self.objects(*job)
            self.assertEqual(tree["games"], left)
            self.assertEqual([tree], self.objects(*job, env=plain))

    def test_shards_in_order_are_the_whole(self):
        self.run_pgnq("index", "--memory", "1M", "a.pgn", "-o", "a.pgnq")
        for job in (("check", "--fail-on", "note"), ("clean", "--where", "WhiteElo > 2300")):
            parts = [self.output(*job, "--shard", f"{i}/7", "a.pgnq", "a.pgnq", status=None)
                     for i in range(1, 8)]
            self.assertTrue(all(parts))
            self.assertEqual("".join(parts), self.output(*job, "a.pgnq", "a.pgnq", status=None))
        trees = [self.write(f"{i}.json", self.output("tree", "--format", "json", "--shard",
                                                     f"{i}/2", "a.pgnq")) for i in (1, 2)]
        self.assertEqual(self.output("merge", "--format", "json", *trees),
                         self.output("tree", "--format", "json", "a.pgn"))
