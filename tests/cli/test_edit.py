import unittest

from games import game, values
from harness import CliTest

SPELLING_FILE = """# A comment
@PLAYER "., -_*"
Player, Ana #GM NOR [2500] 1990.11.30
   %Bio FIDEID 7
   = Plaier, Anna
Player, Anton #- GER [2000] 2010
   %Bio FIDEID 8
   = Player, Toni
Other, Ben #- ENG [....] ????
   = Same, Name
Third, Cleo
   = Same, Name
@SITE "., -_()"
Town NOR
   = Nobody, Known
"""


class Edit(CliTest):
    def edit(self, text, *options):
        return self.output("edit", *options, stdin=text)

    def said(self, text, *options, status=0):
        return self.run_pgnq("edit", *options, stdin=text, status=status).stderr.decode()

    def test_only_the_tags_of_matching_games_change(self):
        games = game("e4 {as\n  written}") + game("1.d4 Ke9", Round=2, Annotator="X")
        options = "-w", "Round = 2", "--set", 'event=Club "A"', "--set", "Board=1", "--unset", "Date,Annotator"
        self.assertEqual(self.edit(games, *options), game("e4 {as\n  written}")
                         + game("1.d4 Ke9", Round=2, Event='Club "A"', Date=None, Board=1))
        self.assertEqual(self.said(games, *options), "pgnq: changed 1 of 2 games\n")

    def test_any_layout_keeps_its_text(self):
        text = '{a}\r\n[Event "E"] [Site "S"] {b} [Round  "1\\"" ]\r\ne4 {[Site "no"]} *\r\n\r\nd4 *'
        self.assertEqual(self.edit(text, "--unset", "Site", "--set", "White=W"),
                         '{a}\n\n[Event "E"]  {b} [Round  "1\\"" ]\n[White "W"]\ne4 {[Site "no"]} *\n\n'
                         '[White "W"]\n\nd4 *\n\n')

    def test_text_between_games_becomes_utf8_as_the_games_do(self):
        text = 'Blÿdorp café\n\n[Event "café"]\n\n1. e4 *\n\n'
        self.assertEqual(self.edit(text.encode("cp1252"), "--set", "Event=Thé"), text.replace('"café"', '"Thé"'))

    def test_removing_a_tag_does_not_split_the_game(self):
        text = '[Event "E"]\n[Site "a"]\n\n[Round "1"]\n[Site "b"]\n\n1. e4 *\n\n'
        self.assertEqual(self.edit(text, "--unset", "Round"), text.replace('\n[Round "1"]\n', ""))

    def test_a_new_result_keeps_the_mark_of_a_forfeit(self):
        text = '[Result "1-0"]\n\n1-0 ff\n\n'
        self.assertEqual(self.edit(text, "--set", "Result=0-1"), text.replace("1-0", "0-1"))

    def test_a_broken_tag_stays_as_it_is(self):
        text = '[Event "E"]\n[Round]\n[Site "S"]\n\n1. e4 *\n\n'
        self.assertEqual(self.edit(text, "--set", "Site=T"), text.replace('"S"', '"T"'))

    def test_a_result_does_not_run_into_a_move(self):
        self.assertEqual(self.edit('[Result "*"]\n\n1. e4*', "--set", "Result=1-0"),
                         '[Result "1-0"]\n\n1. e4 1-0\n\n')

    def test_a_result_moves_its_marker(self):
        self.assertEqual(self.edit(game("e4"), "--set", "Result=1/2-1/2"), game("e4", Result="1/2-1/2"))

    def test_games_from_a_database(self):
        self.run_pgnq("index", "-o", "a.pgnq", stdin=game("e4") + game("Ke9"))
        self.assertEqual(values(self.output("edit", "--set", "Event=X", "a.pgnq"), "Event"), ["X", "X"])
        self.assertIn("only in PGN", self.said("", "--set", "Variant=Chess960", "a.pgnq", status=2))

    def test_replace(self):
        for edit, name in (("/(.*), (.*)/$2 \\1/", "Ana Player"), ("/a/ä/", "Pläyer, Anä"), ("/.*/x/", "x"),
                           ("|A|\\|$0|i", "Pl|ayer, |An|a"), ("/^/Dr /", "Dr Player, Ana"),
                           ("/(x)?, /$1/", "PlayerAna")):
            self.assertEqual(values(self.edit(game("e4"), "--replace", f"White={edit}"), "White"), [name])

    def test_mistakes_are_named(self):
        for words, options in (("needs --set", ()), ("NAME=TEXT", ("--set", "Event")),
                               ("no name of a tag", ("--set", "My Event=x")),
                               ("a result is", ("--set", "Result=won")), ("takes NAME", ("--unset", "A=b")),
                               ("/REGEX/TEXT/", ("--replace", "White=/a/b")),
                               ("parenthesis", ("--replace", "White=/(/b/")),
                               ("no group 2", ("--replace", "White=/(a)/$2/")),
                               ("--doubts needs", ("--unset", "A", "--doubts", "d"))):
            self.assertIn(words, self.said(game("e4"), *options, status=2))
        self.assertIn("no game has the tag Whte", self.said(game("e4"), "--unset", "Whte"))

    def test_one_id_gets_its_fullest_name(self):
        names = [("Player,A", 7), ("ana player", 7), ("Player, Ana Maria", 7), ("Player,A2", 7),
                 ("Player,B", 7), ("Player,A", 8), ("Player,A", None), ("Muller,J", 9), ("Müller,J", 9),
                 ("Twin,A", 5), ("Twin, Anton", 5), ("Twin, Ana", 5), ("Solo,C ENG", 4), ("Solo,Cy", 4)]
        games = "".join(game("e4", Black=name, BlackFideId=i) for name, i in names)
        self.assertEqual(values(self.edit(games, "--unify-names", "--doubts", "d.tsv"), "Black"), [
            *["Player, Ana Maria"] * 4, "Player,B", "Player,A", "Player,A", "Müller,J", "Müller,J",
            "Twin,A", "Twin, Anton", "Twin, Ana", "Solo,Cy", "Solo,Cy"])
        self.assertEqual((self.folder / "d.tsv").read_text(),
                         "Twin, Ana\tTwin, Anton\t# FIDE id 5\nTwin,A\tTwin, Anton\t# FIDE id 5\n"
                         "Player,B\tPlayer, Ana Maria\t# FIDE id 7\n")
        self.assertEqual(values(self.edit(games, "--names", "d.tsv"), "Black").count("Twin, Anton"), 3)
        some = self.edit(games, "--unify-names", "-w", "game = 1")
        self.assertEqual(values(some, "Black")[:2], ["Player, Ana Maria", "ana player"])

    def test_a_table_of_names(self):
        table = '# old\tnew\r\n"Lin, A"\t"Lin, Ana"\r\n\r\nJörg Müller\tMüller, Jörg\t# a note'
        games = "".join(game("e4", White=name) for name in ("LIN,A.", "Li, Na", "jorg muller", "A Lin"))
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            self.write("t.tsv", table.encode(encoding))
            self.assertEqual(values(self.edit(games, "--names", "t.tsv"), "White"),
                             ["Lin, Ana", "Li, Na", "Müller, Jörg", "Lin, Ana"])
        for table, words in (("a\tb\na,c\n", "t.tsv:2: a line needs"), ("a\tb\tc", "several new names"),
                             ("a\tb\na\tc", "another spelling"), ("# none", "no player")):
            self.write("t.tsv", table)
            self.assertIn(words, self.said(games, "--names", "t.tsv", status=2))

    def test_a_spelling_file_changes_what_is_certain(self):
        self.write("s.ssp", SPELLING_FILE)
        cases = [("Plaier,Anna", {}, "Player, Ana"), ("Plaier,A", {"WhiteFideId": 7}, "Player, Ana"),
                 ("Ana Player", {}, "Player, Ana"), ("Player, Toni", {}, "Player, Anton"),
                 ("Player, Toni", {"Date": "1999.01.01"}, None), ("Plaier, Anna", {"WhiteFideId": 9}, None),
                 ("Stranger,X", {"WhiteFideId": 7}, None), ("Player,A", {}, None), ("Same, Name", {}, None),
                 ("Nobody, Known", {}, None)]
        games = "".join(game("e4", White=name, **tags) for name, tags, _ in cases)
        self.assertEqual(values(self.edit(games, "--names", "s.ssp"), "White"),
                         [right or name for name, _, right in cases])
        said = self.said(games, "--names", "s.ssp")
        self.assertIn('"Player,A" may be "Player, Ana" or "Player, Anton"', said)
        self.assertIn("left 4 doubtful names", said)


if __name__ == "__main__":
    unittest.main()
