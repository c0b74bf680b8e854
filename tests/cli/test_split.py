import os
import resource
import signal
import unittest

from games import game, line, values
from harness import INSTRUMENTED, CliTest


class Split(CliTest):
    def files(self, folder="out"):
        return {path.name: path.read_text() for path in (self.folder / folder).iterdir()}

    def test_by_value(self):
        a, b, c, d = (game(Event=event, Round=i) for i, event in enumerate(["A b", "?", "A b", "a B"]))
        done = self.run_pgnq("split", "--by", "Event", "-o", "new/out/", stdin=a + b + c + d)
        self.assertEqual(done.stderr, b"pgnq: wrote 4 games to 3 files in new/out/\n")
        self.assertEqual(self.files("new/out"), {"A_b.pgn": a + c, "unknown.pgn": b, "a_B~2.pgn": d})

    def test_by_several_values(self):
        text = game(line(2)) + game(line(2), Date="?")
        self.run_pgnq("split", "--by", "year,plies", "-o", "out", stdin=text)
        self.assertEqual(sorted(self.files()), ["2024_2.pgn", "unknown_2.pgn"])

    def test_by_player(self):
        first, second, alone = (game(White=w, Black=b) for w, b in ("AB", "BC", "CC"))
        self.run_pgnq("split", "--by", "player", "-o", "out", stdin=first + second + alone)
        self.assertEqual(self.files(), {"A.pgn": first, "B.pgn": first + second, "C.pgn": second + alone})

    def test_by_count(self):
        games = [game(Round=i) for i in range(5)]
        self.run_pgnq("split", "--games", 2, "-o", "out", stdin="".join(games))
        wanted = {f"000{i + 1}.pgn": "".join(games[2 * i : 2 * i + 2]) for i in range(3)}
        self.assertEqual(self.files(), wanted)

    def test_odd_values_stay_in_the_folder(self):
        names = ["../x", "/x", "..", ".x", "CON", "con", "", "unknown", "x" * 500, "x" * 501, "a.gz"]
        self.run_pgnq("split", "--by", "White", "-o", "out", stdin="".join(game(White=n) for n in names))
        self.assertEqual(os.listdir(self.folder), ["out"])
        self.assertEqual(len({name.casefold() for name in self.files()}), len(names))
        self.assertCountEqual(values(self.output("find", "valid", "out"), "White"), names)

    def test_no_file_is_replaced(self):
        self.write("out/b.pgn", "mine")
        text = game(White="A") + game(White="B")
        done = self.run_pgnq("split", "--by", "White", "-o", "out", stdin=text, status=2)
        self.assertIn(b"out/b.pgn is there already", done.stderr)
        self.assertEqual(self.files(), {"b.pgn": "mine"})
        self.run_pgnq("split", "--by", "White", "-o", "out", stdin=game(White="A"))
        self.assertEqual(sorted(self.files()), ["A.pgn", "b.pgn"])

    def test_more_groups_than_open_files(self):
        def few_files():
            resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

        games = [game(Round=i % 1000, Id=i) for i in range(3000)]
        self.run_pgnq("split", "--by", "Round", "--memory", "16K", "-o", "out", stdin="".join(games),
                      preexec_fn=few_files)
        self.assertEqual(self.files(), {f"{i}.pgn": "".join(games[i::1000]) for i in range(1000)})

    @unittest.skipIf(INSTRUMENTED, "limits the size of files")
    def test_a_failed_write_leaves_no_file(self):
        def small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        text = game(Round=1) + game(Round=2) * 100
        self.run_pgnq("split", "--by", "Round", "-o", "out", stdin=text, preexec_fn=small_files,
                      status=2)
        self.assertEqual(self.files(), {})

    def test_refusals(self):
        self.write("a.pgn", game())
        for args in (["-o", "out"], ["--by", "White"], ["--by", "White", "--games", 1, "-o", "out"],
                     ["--games", 0, "-o", "out"], ["--games", 1, "-o", "a.pgn"],
                     ["--games", 1, "-o", "out", "gone.pgn"]):
            self.run_pgnq("split", *args, "a.pgn", status=2)
        self.assertEqual(os.listdir(self.folder), ["a.pgn"])


if __name__ == "__main__":
    unittest.main()
