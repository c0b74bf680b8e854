"""stats and tree against a count made here from export's rows, and merge against the whole."""

import json
import os
import pty
import random
from collections import Counter, defaultdict

from harness import CliTest

RESULTS = {"1-0": "white", "1/2-1/2": "draws", "0-1": "black", "*": "unknown"}
NAMES = ["?", "Player A", 'Player "B"', "=C", "Игрок", "棋手 😀", *(f"P{n}" for n in range(40))]
# Each side's moves are legal in any order, so the games transpose and repeat positions.
PLANS = (["e3", "d3", "Nf3 Ng1", "a3"], ["e6", "d6", "Nf6 Ng8", "a6"])


def random_game(rng):
    sides = [" ".join(rng.sample(plans, len(plans))).split() for plans in PLANS]
    moves = [move for pair in zip(*sides) for move in pair][: rng.randrange(11)]
    if rng.random() < 0.05:
        moves = "f3 e5 g4 Qh4#".split() if rng.random() < 0.5 else moves + ["Ke4"]
    result = rng.choice(list(RESULTS))
    tags = {"Event": "x" * 300, "Result": result}
    for side in ("White", "Black"):
        tags[side] = rng.choice(NAMES).replace('"', '\\"')
        tags[side + "Elo"] = rng.choice(["?", "0", rng.randrange(900, 2800)])
    return "".join(f'[{k} "{v}"]\n' for k, v in tags.items()) + f"\n{' '.join(moves)} {result}\n\n"


def some(row, names):
    return {name: row[name] for name in names}


class Reports(CliTest):
    def setUp(self):
        super().setUp()
        rng = random.Random(1)
        self.write("a.pgn", "".join(random_game(rng) for _ in range(6000)))

    def rows(self, fields, *more):
        export = ("export", "--to", "jsonl", "--invalid", "keep", "--fields", fields)
        return self.objects(*export, *more, "a.pgn")

    def test_stats_by_player(self):
        wanted = defaultdict(Counter)
        for game in self.rows("White,Black,WhiteElo,BlackElo,result,plies,ending"):
            for side, other in (("White", "Black"), ("Black", "White")):
                result, own, theirs = RESULTS[game["result"]], game[side + "Elo"], game[other + "Elo"]
                count = wanted[game[side]]
                count.update({"games": 1, result: 1, game["ending"]: 1, "plies_sum": game["plies"]})
                count.update(wins=result == side.lower(), losses=result == other.lower())
                count.update(elo_sum=own or 0, elo_count=bool(own), opponent_elo_sum=theirs or 0)
        groups = self.objects("stats", "-j3", "--by", "player", "--format", "json", "a.pgn")
        order = sorted(wanted, key=lambda p: (-wanted[p]["games"], p is None, p))
        self.assertEqual([group["player"] for group in groups], order)
        counted = "games white draws black wins losses elo_sum elo_count opponent_elo_sum plies_sum"
        for group in groups:
            count = wanted[group["player"]]
            self.assertEqual(some(group, counted.split()), some(count, counted.split()))
            self.assertEqual(group["endings"], some(count, group["endings"]))
            finished = count["wins"] + count["draws"] + count["losses"]
            score = 100 * (count["wins"] + count["draws"] / 2) / finished
            self.assertAlmostEqual(group["score"], score, delta=0.0501)
            elo = count["elo_sum"] / count["elo_count"]
            self.assertAlmostEqual(group["average_elo"], elo, delta=0.501)

    def test_tree_follows_each_game_from_its_first_visit(self):
        games = defaultdict(list)
        for row in self.rows("game,fen,turn,next_san,result,WhiteElo,BlackElo", "--at", "all"):
            games[row["game"]].append(row)
        for after in ("", "e3 e6", "e3 e6 d3 d6", "a3 a6 Nf3"):
            options = ("--after", after) if after else ()
            [tree] = self.objects("tree", "-j3", *options, "--depth", 3, "--format", "json", "a.pgn")
            self.assertGreater(tree["games"], 50)
            root, wanted = tree["fen"].split()[:4], defaultdict(Counter)
            for rows in games.values():
                visits = [i for i, row in enumerate(rows) if row["fen"].split()[:4] == root]
                if visits:
                    line, result = (), RESULTS[rows[0]["result"]]
                    wanted[line].update(["games", result])
                    for row in rows[visits[0] : -1][:3]:
                        line += (row["next_san"],)
                        wanted[line].update(["games", result])
                        wanted[line]["elo_sum"] += row[row["turn"].title() + "Elo"] or 0
            self.assertEqual(self.compare({**tree, "elo_sum": 0}, (), wanted), len(wanted))

    def compare(self, node, line, wanted):
        names = ["games", "white", "draws", "black", "elo_sum"]
        self.assertEqual(some(node, names), some(wanted[line], names))
        order = [(-move["games"], move["san"]) for move in node["moves"]]
        self.assertEqual(order, sorted(order))
        return 1 + sum(self.compare(move, (*line, move["san"]), wanted) for move in node["moves"])

    def check_merge(self, command, formats, cuts):
        parts = [f"{i}.json" for i in (3, 1, 2)]
        for part in parts:
            self.output(*command, "--format", "json", "--shard", f"{part[0]}/3", "a.pgn", "-o", part)
        for options in [("--format", name) for name in formats] + [cuts]:
            whole = self.output(*command, *options, "a.pgn")
            self.assertEqual(self.output("merge", *options, *parts), whole)

    def test_merged_stats_are_the_whole(self):
        formats = ("text", "json", "csv")
        self.check_merge(["stats"], formats, ("--color", "always"))
        cuts = ("--format", "csv", "--raw-cells", "--sort", "score", "--top", 40, "--min-games", 9)
        self.check_merge(["stats", "--by", "player,valid"], formats, cuts)
        self.check_merge(["stats", "--by", "WhiteElo - BlackElo,fen"], formats, ("--sort", "key"))

    def test_merged_trees_are_the_whole(self):
        formats = ("text", "json", "pgn")
        self.check_merge(["tree"], formats, ("--top", 2))
        self.check_merge(["tree", "--after", "e3", "--depth", 9], formats, ("--min-games", 30))

    def test_merge_reads_json_that_another_program_rewrote(self):
        whole = self.output("stats", "--by", "White", "--format", "json", "a.pgn")
        groups = [json.dumps(json.loads(g), indent=1, sort_keys=True) for g in whole.splitlines()]
        rewritten = "\ufeff" + "\r\n".join(groups)
        self.assertEqual(self.output("merge", "--format", "json", stdin=rewritten), whole)

    def test_a_terminal_gets_bars(self):
        for command in ("stats", "tree"):
            screen, terminal = pty.openpty()
            self.run_pgnq(command, "--color", "never", "a.pgn", stdout=terminal)
            os.close(terminal)
            with open(screen, "rb", buffering=0) as shown:
                text = b""
                while "░".encode() not in text:
                    text += shown.read(4096)
            self.assertRegex(text.decode(errors="replace"), "█+▒+░")
            self.assertNotIn("█", self.output(command, "a.pgn"))
