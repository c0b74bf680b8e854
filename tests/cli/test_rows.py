"""What export writes is read back, exactly, by Python's own readers."""

import csv
import io
import re

from harness import CliTest

TEXTS = [
    'say "mate"',
    "one, two",
    "tab\there",
    "back\\slash \\n",
    "Игрок 棋手 ♞ 😀",
    "line\u2028separator",
    "bell\a",
    "it's",
]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", '=A1&"x",B1', "--"]
NO_FORMULAS = ["-", "-5", "+12", "-0.25", "a=b"]
NAME = 'a "b",\tc\r\nd.pgn'


def game(white):
    escaped = white.replace("\\", "\\\\").replace('"', '\\"')
    return f'[Event "?"]\n[White "{escaped}"]\n\n1. e4 {{{white}\nnext line}} *\n\n'


def read_csv(text):
    return list(csv.reader(io.StringIO(text, newline=""), strict=True))


def read_tsv(text):
    meanings = {"t": "\t", "n": "\n", "r": "\r", "\\": "\\"}
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE)
    return [[re.sub(r"\\(.)", lambda m: meanings[m[1]], cell) for cell in row] for row in rows]


class Rows(CliTest):
    def test_awkward_text_survives_each_format(self):
        self.write(NAME, "".join(map(game, TEXTS)))
        names = ["file", "White", "Black", "comment"]
        rows = [[NAME, text, None, text.replace("\t", " ") + " next line"] for text in TEXTS]
        export = ("export", "--fields", ",".join(names), NAME, "--to")
        self.assertEqual(self.objects(*export, "jsonl"), [dict(zip(names, row)) for row in rows])
        cells = [names] + [[cell or "" for cell in row] for row in rows]
        self.assertEqual(read_csv(self.output(*export, "csv")), cells)
        self.assertEqual(read_tsv(self.output(*export, "tsv")), cells)

    def test_formulas_are_disarmed_in_csv_alone(self):
        games = "".join(map(game, FORMULAS + NO_FORMULAS))
        export = ("export", "--fields", "White", "--no-header")
        raw = [[text] for text in FORMULAS + NO_FORMULAS]
        safe = [["'" + text] for text in FORMULAS] + [[text] for text in NO_FORMULAS]
        self.assertEqual(read_csv(self.output(*export, stdin=games)), safe)
        self.assertEqual(read_csv(self.output(*export, "--raw-cells", stdin=games)), raw)
        self.assertEqual(read_tsv(self.output(*export, "--to", "tsv", stdin=games)), raw)

    def test_a_lone_missing_value_is_still_a_csv_row(self):
        text = self.output("export", "--fields", "Black", stdin=game("A") * 2)
        self.assertEqual(list(csv.DictReader(io.StringIO(text))), [{"Black": ""}] * 2)

    def test_a_computed_field_names_its_column(self):
        text = self.output("export", "--fields", 'attacks("B","_"),ply', stdin="1. e4 *")
        self.assertEqual(read_csv(text), [['attacks("B","_")', "ply"], ["5", "1"]])

    def test_json_is_typed(self):
        pgn = '[Round "3"]\n[WhiteElo "2100"]\n[WhiteRatingDiff "+8"]\n[PlyCount "1"]\n\n'
        pgn += "1. e4 {[%eval -0.25]} *"
        wanted = {"Round": "3", "WhiteElo": 2100, "WhiteRatingDiff": 8, "PlyCount": 1}
        wanted |= {"BlackElo": None, "eval": -0.25, "valid": True, "check": False}
        [row] = self.objects("export", "--to", "jsonl", "--fields", ",".join(wanted), stdin=pgn)
        self.assertEqual(repr(row), repr(wanted))
