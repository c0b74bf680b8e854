"""analyze, with a real engine."""

import shutil
import unittest

from harness import CliTest

BLUNDER = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n"
QUIET = "1. d4 d5 2. c4 e6 3. Nc3 Nf6 *\n\n"
CHESS960 = """[Variant "Chess960"]
[FEN "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1"]

1. O-O-O O-O 2. e4 *

"""


@unittest.skipUnless(shutil.which("stockfish", path="/usr/games"), "needs Debian's stockfish")
class Stockfish(CliTest):
    def analyze(self, text, *args):
        return self.output("analyze", "-j1", *(args or ("--nodes", 5000)), stdin=text)

    def rows(self, text, fields, *args):
        return self.objects("export", "--to", "jsonl", "--fields", fields, *args, stdin=text)

    def test_finds_a_blunder_and_the_mate(self):
        self.env["PATH"] = "/nowhere"
        analysed = self.analyze(BLUNDER)
        for query in ("nag = 4", "win_loss >= 15"):
            rows = self.rows(analysed, "san,mate", "--at", "match", "--where", query)
            self.assertEqual(rows, [{"san": "Nf6", "mate": 1}])
        self.assertEqual(self.rows(analysed, "win_percent"), [{"win_percent": 100}])
        self.assertEqual(self.analyze(analysed), analysed)
        self.run_pgnq("check", "--fail-on", "note", stdin=analysed)

    def test_a_game_gets_the_same_review_in_any_company(self):
        games = [QUIET, CHESS960, BLUNDER, QUIET]
        for limit in (("--nodes", 5000), ("--depth", 6)):
            alone = "".join(self.analyze(game, *limit) for game in games)
            self.assertEqual(self.analyze("".join(games), *limit), alone)
            self.assertEqual(self.analyze("".join(games), *limit, "-j2"), alone)

    def test_chess960_castling(self):
        rows = self.rows(self.analyze(CHESS960), "eval", "--at", "all")
        self.assertTrue(all(abs(row["eval"]) < 2 for row in rows[1:]), rows)

    def test_sees_a_repetition_coming(self):
        start = '[FEN "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"]\n\n'
        game = start + "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 *"
        rows = self.rows(self.analyze(game), "eval", "--at", "all")
        self.assertGreater(rows[1]["eval"], 3)
        self.assertEqual(rows[7]["eval"], 0)
