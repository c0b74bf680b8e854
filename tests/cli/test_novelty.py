import unittest

from games import game, line
from harness import CliTest

BOOK = "".join([
    game("e4 e5 Nf3 Nc6 Bb5 Nf6", White="Weak", WhiteElo=2000, Date="2000.01.01"),
    game("Nf3 Nc6 e4 e5 Bb5 a6 Ba4", White="Strong", WhiteElo=2700, BlackElo=2600, Date="2001.??.??"),
    game("e4 e5 Nf3 Nc6 Bb5", White="Strongest", WhiteElo=2800, BlackElo=2800, Date="2002.01.01"),
    game("e4 e5 Nf3 Nc6 Bb5 g5 d4", White="Later", Date="2024.05.11"),
    game("d4 d5 (Nf6 c4 e6)", White="Undated", Date=None),
    game(line(32) + ["Ra2", "Ra7", "Rb2", "Rb7", "Rc2", "Rc7", "Rd2", "Rd7", "Re2", "Re7", "Rf2", "Rf7"],
         Date="1999.01.01"),
])


class NoveltiesByPgn(CliTest):
    def setUp(self):
        super().setUp()
        self.book = self.write("book.pgn", BOOK)

    def annotate(self, text):
        return self.output("annotate", "--add", "novelty", "--book", self.book, "--width", 0, stdin=text)

    def moves(self, moves, **tags):
        once = self.annotate(game(moves, **tags))
        self.assertEqual(self.annotate(once), once)
        return once.split("\n\n")[1]

    def test_the_strongest_earlier_game_that_goes_on_is_cited(self):
        self.assertEqual(self.moves("e4 e5 Nf3 Nc6 Bb5 g5 {mine} d4"),
                         "1. e4 e5 2. Nf3 Nc6 3. Bb5 g5 $146 {mine} (3... a6 4. Ba4 {Predecessor: "
                         "Strong (2700) - Other, Ben (2600), Open 2001, 1-0}) 4. d4 1-0")

    def test_only_games_that_are_certainly_earlier_count(self):
        self.assertIn("a6 $146 (3... Nf6 {Predecessor: Weak", self.moves("e4 e5 Nf3 Nc6 Bb5 a6", Date="2001.12.01"))
        self.assertNotIn("$146", self.moves("e4 e5 Nf3 Nc6 Bb5 g5 d4", Date="2024.05.12"))
        self.assertIn("4. d4 h6 $146 {Predecessor: Later", self.moves("e4 e5 Nf3 Nc6 Bb5 g5 d4 h6", Date=None))
        self.assertIn("e4 $146 (1. d4 d5 {Predecessor: Undated", self.moves("e4", Date="1850.01.01"))

    def test_a_game_may_transpose_into_the_book(self):
        self.assertIn("3. Nf3 d6 $146", self.moves("e4 Nc6 Bb5 e5 Nf3 d6"))

    def test_theory_may_go_past_move_twenty(self):
        moves = line(32) + ["Ra2", "Ra7", "Rb2", "Rb7", "Rc2", "Rc7", "Rd2", "Rd7", "Re2", "Re7", "Rg2"]
        self.assertIn("22. Rg2 $146 (22. Rf2 Rf7 {", self.moves(moves))


class NoveltiesByDatabase(NoveltiesByPgn):
    def setUp(self):
        super().setUp()
        self.run_pgnq("index", self.book, "-o", "book.pgnq")
        self.book = "book.pgnq"

    def test_a_popular_position_and_a_deleted_game(self):
        self.write("more.pgn", "".join(game("c4 e5 Nc3", White=f"P{n}", WhiteElo=1000 + n, Date="2000.01.01")
                                       for n in range(1500)))
        self.run_pgnq("index", "--append", "more.pgn", "-o", self.book)
        self.assertIn("2. g3 $146 (2. Nc3 {Predecessor: P1499 ", self.moves("c4 e5 g3"))
        self.run_pgnq("delete", 'White = "P1499"', self.book)
        self.assertIn("2. g3 $146 (2. Nc3 {Predecessor: P1498 ", self.moves("c4 e5 g3"))


class BookValues(CliTest):
    def test_a_database_gives_the_most_played_move_first(self):
        """The start is popular enough to have its counts stored, and the other positions are not."""
        lines = ["d4"] * 900 + ["e4"] * 1100 + ["c4 c5", "c4 e5", "c4 e5 g3", "c4 --"]
        self.run_pgnq("index", "-o", "book.pgnq", stdin="".join(game(moves) for moves in lines))
        rows = self.objects("export", "--to", "jsonl", "--at", "all", "--book", "book.pgnq",
                            "--fields", "in_book,book_moves,left_book", stdin=game("c4 e5 Nc3"))
        self.assertEqual([tuple(row.values()) for row in rows[1:]],
                         [(True, "e4 d4 c4", False), (True, "e5 c5", False), (False, "g3", True)])


class OtherBooks(CliTest):
    def annotate(self, book, moves):
        return self.output("annotate", "--add", "novelty", "--book", book, "--width", 0, stdin=game(moves))

    def test_variations_count_in_pgn(self):
        self.assertIn("2. c4 g6 $146 (2... e6 {Predecessor: Undated - Other, Ben, Open, in a variation})",
                      self.annotate(self.write("book.pgn", BOOK), "d4 Nf6 c4 g6"))

    def test_a_polyglot_book_gives_its_move(self):
        self.run_pgnq("tree", "--min-games", 1, "-o", "book.bin", stdin=game("d4 d5"))
        self.assertIn("1. d4 f5 $146 (1... d5 {Book})", self.annotate("book.bin", "d4 f5"))
        self.assertIn("1. d4 d5 2. c4 $146 1-0", self.annotate("book.bin", "d4 d5 c4"))

    def test_a_book_is_needed(self):
        self.assertIn(b"add --book", self.run_pgnq("annotate", "--add", "novelty", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
