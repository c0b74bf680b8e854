"""Runs each row of the cookbook's table "Coming from pgn-extract" through both programs."""

import re
import shlex
import shutil
import subprocess
import unittest

from games import game, line, values
from harness import ROOT, CliTest

PGN_EXTRACT = shutil.which("pgn-extract") or shutil.which("pgn-extract", path="/usr/games")
SECTION = (ROOT / "docs/cookbook.md").read_text().partition("## Coming from pgn-extract")[2]
ROWS = dict(re.findall(r"(?m)^\| `(-.*?)` \| `pgnq (.*?)` \|", SECTION))

MATE = "1. e4 { a note } e5 $1 ( 1... c5 2. Nf3 ) 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#"
PROMOTION = "1. O-O Kd7 2. a8=Q Kd6 3. Rf6+"
GAMES = "".join([
    game(MATE, Event="mate", WhiteElo=2100),
    game(PROMOTION, Event="set-up", White="Other, Ben", Black="Player, Ana", Result="*", SetUp=1,
         FEN="4k3/P7/8/8/8/8/8/4K2R w K - 0 1"),
    game(line(32), Event="long", WhiteElo=1900, Result="1/2-1/2"),
    game(line(32), Event="copy", WhiteElo=1900, Result="1/2-1/2"),
    game("1. f3 e5 2. g4 Qh4#", Event="wrong result", White="Third, Cleo"),
])
MISMATCH = game("1. d4", Event="mismatch").replace("d4 1-0", "d4 0-1")
ECO = '[ECO "C23"]\n[Opening "Bishop\'s opening"]\n\n1. e4 e5 2. Bc4 *\n'

# Flags that came after the release in Debian, and older ones that give the same games.
OLDER_FLAGS = {"--minply 7": "-pl7", "-Wfen": "-Wepd", "--fixtagstrings": ""}


def words(text):
    return re.findall(r"[(){}]|[^\s(){}]+", text)


def without_tags(text):
    return words(re.sub(r"(?m)^\[.*\]$", "", text))


def coordinates(text):
    return re.findall(r"[a-h][1-8][a-h][1-8]q?", text.lower())


def positions(text):
    return [row.split()[:4] for row in text.splitlines() if row]


def leading_tags(text):
    return [tags.splitlines()[:3] for tags in text.split("\n\n") if "WhiteElo" in tags]


def with_plain_fens(text):
    return re.sub(r" [a-h][36] (\d+ \d+ })", r" - \1", " ".join(words(text)))


def tag(name):
    return lambda text: values(text, name)


# What must be equal in the two outputs, where the table says that they differ in the rest.
SELECTING = ("-D", "-ttags.txt", "-TwPlayer", "-TbPlayer", "-Tr1-0", "--minply 7", "--checkmate",
             "--nosetuptags")
ESSENCE = {
    **dict.fromkeys(SELECTING, tag("Event")),
    "-Rorder.txt": leading_tags,
    "-Wuci": coordinates,
    "-Wlalg": lambda text: words(re.sub("[+#]", "", text).lower()),
    "-Wepd": positions,
    "-Wfen": positions,
    "--fixresulttags": tag("Result"),
    "--fencomments": with_plain_fens,
    "--notags": without_tags,
    "--plycount": tag("PlyCount"),
}
TESTED_APART = ("-o out.pgn", "-w60", "-#2", "-e", "--nobadresults")


@unittest.skipUnless(PGN_EXTRACT, "pgn-extract is not installed")
class Rows(CliTest):
    def setUp(self):
        super().setUp()
        self.write("games.pgn", GAMES)
        self.write("tags.txt", 'White "Player"\nWhiteElo >= "2000"\n')
        self.write("query.txt", 'White ~ "^Player" and WhiteElo >= 2000\n')
        self.write("order.txt", "White\nBlack\nWhiteElo\n")

    def theirs(self, flag):
        command = [PGN_EXTRACT, "--quiet", *OLDER_FLAGS.get(flag, flag).split(), "games.pgn"]
        env = {**self.env, "ECO_FILE": "eco.pgn"}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True,
                              check=True).stdout

    def ours(self, flag, *more):
        return self.output(*shlex.split(ROWS[flag]), *more, "games.pgn")

    def test_both_give_the_same(self):
        self.assertLessEqual({*ESSENCE, *TESTED_APART}, set(ROWS))
        for flag in ROWS:
            if flag not in TESTED_APART:
                with self.subTest(flag):
                    essence = ESSENCE.get(flag, words)
                    wanted = essence(self.theirs(flag))
                    self.assertTrue(wanted)
                    self.assertEqual(essence(self.ours(flag)), wanted)

    def test_output_file(self):
        self.theirs("-o out.pgn")
        wanted = words((self.folder / "out.pgn").read_text())
        (self.folder / "out.pgn").unlink()
        self.assertEqual(self.ours("-o out.pgn"), "")
        self.assertEqual(words((self.folder / "out.pgn").read_text()), wanted)

    def test_width(self):
        ours, theirs = self.ours("-w60"), self.theirs("-w60")
        self.assertEqual(words(ours), words(theirs))
        for text in (ours, theirs):
            self.assertIn(max(map(len, text.splitlines())), range(55, 61))

    def test_games_to_a_file(self):
        self.theirs("-#2")
        self.ours("-#2")
        ours, theirs = ([values(path.read_text(), "Event") for path in sorted(self.folder.glob(names))]
                        for names in ("parts/*", "?.pgn"))
        self.assertEqual((ours, len(ours)), (theirs, 3))

    def test_openings(self):
        self.write("eco.pgn", ECO)
        self.write("games.pgn", game(MATE))
        theirs = self.theirs("-e")
        self.assertEqual(values(theirs, "ECO"), ["C23"])
        self.assertEqual(values(self.ours("-e"), "ECO"), ["C23"])
        ours = self.ours("-e", "--openings", "eco.pgn")
        self.assertEqual(values(ours, "Opening"), values(theirs, "Opening"))

    def test_bad_results(self):
        self.write("games.pgn", GAMES + MISMATCH)
        theirs = values(self.theirs("--nobadresults"), "Event")
        self.assertNotIn("mismatch", theirs)
        self.assertEqual(values(self.ours("--nobadresults"), "Event"),
                         [event for event in theirs if event != "wrong result"])


class Hints(CliTest):
    def test_each_flag_names_its_row(self):
        for flag, ours in ROWS.items():
            with self.subTest(flag):
                message = self.run_pgnq(*flag.split(), "games.pgn", status=2).stderr.decode()
                self.assertIn("pgn-extract's", message)
                for option in re.findall(r"--(?!en-passant)[a-z-]+", ours):
                    self.assertIn(option, message)

    def test_after_a_command(self):
        for flag, way in (("-C", "--strip comments"), ("-Wuci", "--to uci"), ("-w75", "--width"),
                          ("--notags", "--strip tags"), ("-TwPlayer", "White ~")):
            self.assertIn(way, self.run_pgnq("clean", flag, stdin=GAMES, status=2).stderr.decode())

    def test_a_log_file_is_not_taken_for_an_output(self):
        done = self.run_pgnq("find", "-llog.txt", "valid", stdin=GAMES, status=2)
        self.assertIn(b"pgn-extract's -l", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_whole_line_gets_every_hint(self):
        message = self.run_pgnq("games.pgn", "-C", "-D", status=2).stderr.decode()
        self.assertIn("--strip comments", message)
        self.assertIn("pgnq dedupe", message)

    def test_a_bare_quote_is_mended(self):
        self.assertIn(r'[Event "A \"B\" C"]', self.output("clean", stdin='[Event "A "B" C"]\n\n*'))


if __name__ == "__main__":
    unittest.main()
