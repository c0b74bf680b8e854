"""Holds the functions on sets to their definitions, worked out square by square from each FEN."""

import re

from harness import TESTDATA, CliTest

STRAIGHT = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
LEAPS = [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
STEPS = {"R": STRAIGHT, "B": DIAGONAL, "Q": STRAIGHT + DIAGONAL, "K": STRAIGHT + DIAGONAL}
STEPS["N"] = LEAPS
# As written: its pieces, its files and its ranks.
SETS = {
    "P": ("P", range(8), range(8)),
    "a": ("kqrbnp", range(8), range(8)),
    "[Aa]": ("KQRBNPkqrbnp", range(8), range(8)),
    "[Ppn]c-f3-7": ("Ppn", range(2, 6), range(2, 7)),
    "[_Qq][c1-8,e1-8]": ("_Qq", (2, 4), range(8)),
    "bb-h8-2": ("b", range(1, 8), range(1, 8)),
}


def board_of(fen):
    rows = re.sub(r"\d", lambda digit: "_" * int(digit[0]), fen.split()[0]).split("/")
    return {(x, 7 - y): piece for y, row in enumerate(rows) for x, piece in enumerate(row)}


def members(board, name):
    pieces, files, ranks = SETS[name]
    return {(x, y) for x in files for y in ranks if board[x, y] in pieces}


def attacked(board, square):
    piece, found = board[square], set()
    forward = 1 if piece == "P" else -1
    steps = [(-1, forward), (1, forward)] if piece in "Pp" else STEPS.get(piece.upper(), [])
    for dx, dy in steps:
        at = square
        while (at := (at[0] + dx, at[1] + dy)) in board:
            found.add(at)
            if board[at] != "_" or piece in "PpNnKk":
                break
    return found


def pinned(board, square):
    white = board[square].isupper()
    king = next(at for at in board if board[at] == ("K" if white else "k"))
    without = {**board, square: "_"}
    return board[square] not in "Kk_" and any(
        king in attacked(without, at) - attacked(board, at)
        for at in board
        if board[at] in ("qrb" if white else "QRB")
    )


def passed(board, square):
    (x, y), pawn = square, board[square]
    ahead = range(y + 1, 8) if pawn == "P" else range(y)
    near = (board.get((file, rank)) for file in (x - 1, x, x + 1) for rank in ahead)
    return pawn in "Pp" and pawn.swapcase() not in near


def isolated(board, square):
    near = (board.get((square[0] + side, rank)) for side in (-1, 1) for rank in range(8))
    return board[square] in "Pp" and board[square] not in near


def doubled(board, square):
    file = [board[square[0], rank] for rank in range(8)]
    return board[square] in "Pp" and file.count(board[square]) > 1


class Patterns(CliTest):
    def rows(self, fields):
        inputs = [TESTDATA / "query/games.pgn", *sorted(TESTDATA.glob("cases/rule-castling*.pgn"))]
        listed = ",".join(["fen", *fields])
        options = ("--to", "jsonl", "--at", "all", "--variations", "--invalid", "keep")
        return self.objects("export", *options, "--fields", listed, *inputs)

    def test_members(self):
        tests = {test.__name__: test for test in (pinned, passed, isolated, doubled)}
        tests["count"] = lambda board, square: True
        fields = {f'{name}("{of}")': (name, of) for name in tests for of in SETS}
        met = set()
        for row in self.rows(fields):
            board = board_of(row["fen"])
            for field, (name, of) in fields.items():
                expected = sum(tests[name](board, square) for square in members(board, of))
                self.assertEqual(row[field], expected, f"{field} in {row['fen']}")
                met |= {name} if expected else set()
        self.assertEqual(met, set(tests))

    def test_attacks(self):
        fields = {f'attacks("{by}","{of}")': (by, of) for by in SETS for of in SETS}
        rows = self.rows(fields)
        self.assertGreater(len(rows), 100)
        for row in rows:
            board = board_of(row["fen"])
            hit = {by: set().union(*(attacked(board, at) for at in members(board, by))) for by in SETS}
            for field, (by, of) in fields.items():
                self.assertEqual(row[field], len(hit[by] & members(board, of)), f"{field} in {row}")
