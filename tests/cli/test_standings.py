import csv
import math
import random
import unittest

from games import game
from harness import CliTest

WIN, DRAW, LOSS = "1-0", "1/2-1/2", "0-1"
ELO = 400 / math.log(10)


def rounds(*pairings, **tags):
    """Each round is a text such as "A B 1-0, C bye 1/2-0"."""
    return "".join(
        game(White=white, Black=black, Result=result, Round=number, **tags)
        for number, boards in enumerate(pairings, 1)
        for white, black, result in map(str.split, boards.split(","))
    )


def berger(count, played):
    """The first rounds of a round robin that White always wins."""
    last = count - 1
    return [
        ", ".join(
            f"P{(turn + step) % last} P{(turn - step) % last if step else last} 1-0" for step in range(count // 2)
        )
        for turn in range(played)
    ]


# E has a half-point bye, F forfeits and leaves, and G gets the bye of an odd field.
SWISS = [
    "A E 1-0, B F 1-0, C G 1/2-1/2, D H 0-1",
    "H A 0-1, C B 0-1, D F +/-, E bye 1/2-0, G bye 1-0",
    "A B 1/2-1/2, G H 1-0, E D 1-0, C bye 1-0",
]


class Standings(CliTest):
    def table(self, text, *options, key="player"):
        return {row[key]: row for row in self.objects("standings", "--format", "json", *options, stdin=text)}

    def column(self, text, name, *options):
        return {player: row[name] for player, row in self.table(text, *options).items()}

    def heading(self, text, *options):
        return self.output("standings", *options, stdin=text).splitlines()[1]

    def remarks(self, text, *options):
        return self.run_pgnq("standings", *options, stdin=text).stderr.decode()

    def test_unplayed_rounds_under_both_editions(self):
        # Scores: A 2.5, B 2.5, G 2.5, C 1.5, E 1.5, D 1, H 1, F 0; F's absence counts as a draw for others.
        codes = ("--tiebreaks", "BH,BH-C1,BH-C2,BH-M1,SB,PS,WIN,BPG")
        old = self.table(rounds(*SWISS), *codes)
        self.assertEqual([old["B"][code] for code in ("points", "BH", "BH-C1", "BH-C2", "BH-M1", "SB", "PS", "WIN", "BPG")],
                         [2.5, 4.5, 4.0, 2.5, 1.5, 3.25, 5.5, 2, 2])
        self.assertEqual((old["E"]["BH"], old["E"]["BH-C1"]), (5.0, 3.5))  # the bye is cut, not the lowest
        self.assertEqual((old["G"]["BH"], old["D"]["BH"], old["D"]["games"]), (5.0, 3.5, 2))
        for new in (self.table(rounds(*SWISS), *codes, "--rules", "2026"),
                    self.table(rounds(*SWISS, Date="2026.03.01"), *codes)):
            self.assertEqual((new["G"]["BH"], new["D"]["BH"]), (4.0, 3.0))
        self.assertEqual(self.table(rounds(*SWISS, Date="2026.03.01"), *codes, "--rules", "2024"), old)

    def test_direct_encounter_is_applied_again(self):
        text = rounds("A B 1-0, C D 1-0", "B C 1-0, D A 1-0", "A C 1-0, B D 1-0")
        self.assertEqual(self.column(text, "rank"), {"A": 1, "B": 2, "C": 3, "D": 4})
        self.assertEqual(self.column(text, "DE"), {"A": 1, "B": 2, "C": 1, "D": 2})
        self.assertEqual(self.column(text, "KS"), {"A": 1, "B": 0, "C": 0, "D": 1})
        circle = rounds("A B 1-0", "B C 1-0", "C A 1-0")
        self.assertEqual({(row["rank"], row["DE"]) for row in self.table(circle).values()}, {(1, 0)})

    def test_direct_encounter_waits_for_missing_games(self):
        # A, B and C have 2 points each. If A has beaten both, their own game cannot matter.
        certain = rounds("A B 1-0, C X 1-0", "A C 1-0, B Y 1-0", "A Z 0-1, B V 1-0, C W 1-0")
        ranks = self.column(certain, "rank", "--tiebreaks", "DE")
        self.assertEqual([ranks[name] for name in "ABC"], [1, 2, 2])
        open_ = rounds("A B 1-0, C X 1-0", "A U 1-0, B Y 1-0", "A Z 0-1, B V 1-0, C W 1-0")
        ranks = self.column(open_, "rank", "--tiebreaks", "DE")
        self.assertEqual([ranks[name] for name in "ABC"], [1, 1, 1])

    def test_rating_tiebreaks_and_crosstable(self):
        text = (game(White="A", Black="B", WhiteElo=2400, BlackElo=2201)
                + game(White="C", Black="A", WhiteElo=1900, BlackElo=2400, Round=2, Result=DRAW)
                + game(White="A", Black="D", WhiteElo=2400, BlackElo=2600, Round=3, Result="+/-"))
        row = self.table(text, "--crosstable", "--tiebreaks", "ARO,ARO-C1,TPR")["A"]
        self.assertEqual([row[name] for name in ("ARO", "ARO-C1", "TPR", "performance")], [2051, 2201, 2244, 2244])
        self.assertEqual([row[f"round_{n}"] for n in (1, 2, 3)], ["3w1", "2b½", "4w+"])
        self.assertEqual(row["rating_change"], -1.8)  # 1.5 - 0.76 - 0.92, the lead capped at 400
        self.assertEqual(self.table(text, "--crosstable", "--k-factor", 40)["A"]["rating_change"], -7.2)
        self.assertEqual([self.table(text, "--grid")["A"][f"against_{n}"] for n in (1, 2)], ["×", "½"])

    def test_the_system_is_told_from_the_pairings(self):
        knockout = rounds("A H 1-0, B G 1-0, C F 1-0, D E 1-0", "A D 1-0, B C 1-0, C B 1-0, B C 1-0", "A B 0-1, C D 0-1")
        self.assertEqual(self.heading(rounds(*SWISS)), "Swiss, 8 players, 3 rounds; tie-break rules of 2024")
        self.assertEqual(self.heading(rounds(*berger(6, 5))), "Round robin, 6 players, 5 rounds")
        self.assertEqual(self.heading(rounds(*berger(10, 4))), "Round robin, 10 players, 4 rounds")
        self.assertEqual(self.heading(rounds("A B 1-0", "B A 1-0")), "Match, 2 players, 2 games")
        self.assertEqual(self.heading(knockout), "Knockout, 8 players, 3 rounds")
        self.assertEqual([self.column(knockout, "rank")[name] for name in "BADCEH"], [1, 2, 3, 4, 5, 5])
        self.assertIn("Swiss", self.heading(rounds(*berger(6, 5)), "--system", "swiss"))

    def test_teams_play_matches(self):
        def match(number, home, away, *results):
            return "".join(
                game(White=f"{white} {board}", Black=f"{black} {board}", WhiteTeam=white, BlackTeam=black, Round=number, Result=result)
                for board, result in enumerate(results) for white, black in [(away, home) if board % 2 else (home, away)])

        text = match(1, "North", "South", WIN, LOSS) + match(2, "South", "West", WIN, WIN) + match(3, "West", "North", WIN, DRAW)
        teams = self.table(text, key="team")
        self.assertEqual([(name, row["points"], row["GP"]) for name, row in teams.items()],
                         [("West", 3, 2.5), ("North", 2, 2.5), ("South", 1, 1)])
        self.assertEqual(len(self.table(text, "--by", "player")), 6)
        clubs = game(White="A", Black="B", WhiteTeam="North", BlackTeam="South")
        self.assertEqual(list(self.table(clubs)), ["A", "B"])
        self.assertEqual(list(self.table(clubs, "--by", "team", key="team")), ["North", "South"])

    def test_events_are_parted_and_joined(self):
        def events(text):
            return [row["event"] for row in self.objects("standings", "--format", "json", stdin=text) if row["rank"] == 1]

        def named(*titles):
            return "".join(game(White="A", Black=f"P{n}", Round=n, Event=title) for n, title in enumerate(titles, 1))

        two = ("A B 1-0", "A C 1-0")
        self.assertEqual(events(rounds(*two, Event="Rapid") + rounds(*two, Event="Blitz")), ["Rapid", "Blitz"])
        self.assertEqual(events(rounds(*two) + rounds(*two, Date="2025.05.11")), ["Open", "Open"])
        self.assertEqual(events(named("Cup, round 1", "Cup - Rd 2", "Cup (R3)")), ["Cup"])
        self.assertEqual(events(named("Round 1: A - P1", "Round 2: A - P2")), [None])
        self.assertEqual(len(events(named("Monday", "Tuesday", "Wednesday"))), 1)

    def test_spellings_copies_and_gaps_are_said(self):
        text = (game(White="Adler, Ana", Black="B") + game(White="Adler, Ana", Black="C", Round=2)
                + game(White="Adler, A", Black="D", Round=3) + game(White="B", Black="C", Round=3, Result="*"))
        self.assertEqual(self.column(text, "points")["Adler, Ana"], 3)
        for remark in ("Adler, A is taken to be Adler, Ana", "1 game with no result", "not the official ones"):
            self.assertIn(remark, self.remarks(text))
        twins = game(White="Adler, Ana", Black="B") + game(White="Adler, A", Black="C")
        self.assertEqual(len(self.table(twins)), 4)
        self.write("a.pgn", rounds(*SWISS))
        self.write("b.pgn", rounds(*SWISS[:2]))
        self.assertEqual(self.output("standings", "a.pgn", "b.pgn"), self.output("standings", "a.pgn"))
        self.assertEqual(self.remarks(rounds(*berger(6, 5))), "")

    def test_a_game_with_no_round_takes_the_one_that_its_players_lack(self):
        whole = rounds(*berger(6, 5))
        self.assertEqual(self.table(whole.replace('[Round "3"]', '[Round "?"]', 1), "--tiebreaks", "PS"),
                         self.table(whole, "--tiebreaks", "PS"))

    def test_formats(self):
        text = rounds("<i>&x =1+1 1-0", Event="A <b> cup") + rounds("C D 1-0", Event="Other")
        self.run_pgnq("standings", "--crosstable", "-o", "a.html", stdin=text)
        page = (self.folder / "a.html").read_text()
        self.assertEqual((page.count("<table>"), page.count("<html")), (2, 1))
        self.assertIn("<h2>A &#60;b&#62; cup</h2>", page)
        self.assertIn("&#60;i&#62;&#38;x", page)
        rows = list(csv.reader(self.output("standings", "--format", "csv", stdin=text).splitlines()))
        self.assertEqual([row[:2] for row in rows[:3]], [["rank", "player"], ["1", "<i>&x"], ["2", "'=1+1"]])

    def test_bad_options_are_refused(self):
        for options, cause in ((["--tiebreaks", "BH,XY"], "no tie-break 'XY'"), (["--tiebreaks", "sb,SB"], "twice"),
                               (["--anchor", "A=1"], "needs --ratings"), (["--ratings", "--anchor", "A"], "NAME=RATING"),
                               (["--ratings", "--anchor", "Z=1"], "no player")):
            self.assertIn(cause, self.run_pgnq("standings", *options, stdin=rounds(*SWISS), status=2).stderr.decode())

    def test_ratings_of_a_match(self):
        results = ["A B 1-0", "B A 0-1", "A B 1-0", "B A 1/2-1/2", "A B 0-1", "B A 0-1"]
        table = self.table(rounds(*results), "--ratings", "--anchor", "B=2000")
        self.assertAlmostEqual(table["A"]["rating"], 2000 + ELO * math.log(3), delta=0.06)
        self.assertEqual((table["B"]["rating"], table["B"]["error"], table["A"]["los"]), (2000, 0, 91.0))
        variance = (4 * 0.25**2 + 0.25**2 + 0.75**2 + 0.25) / (1.125 + 0.25) / 1.125
        self.assertAlmostEqual(table["A"]["error"], 1.96 * ELO * math.sqrt(variance), delta=0.06)
        self.assertEqual([table["A"][f"pairs_{n}"] for n in (0, 0.5, 1, 1.5, 2)], [0, 0, 1, 1, 1])
        self.assertEqual([table["B"][f"pairs_{n}"] for n in (0, 0.5, 1, 1.5, 2)], [1, 1, 1, 0, 0])

    def test_ratings_expect_each_score(self):
        chance = random.Random(5)
        games = [(*chance.sample("ABCDEFG", 2), chance.choice([1, 1, 0.5, 0])) for _ in range(150)]
        text = "".join(game(White=a, Black=b, Result={1: WIN, 0.5: DRAW, 0: LOSS}[score]) for a, b, score in games)
        ratings = self.column(text + game(White="Z", Black="A"), "rating", "--ratings")
        self.assertEqual(ratings.popitem(), ("Z", None))
        self.assertAlmostEqual(sum(ratings.values()), 0, delta=0.4)
        for name in ratings:
            surplus = sum((score - 1 / (1 + math.exp((ratings[b] - ratings[a]) / ELO))) * ((a == name) - (b == name))
                          for a, b, score in games)
            self.assertAlmostEqual(surplus, 0, delta=0.02)


if __name__ == "__main__":
    unittest.main()
