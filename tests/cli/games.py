"""Builds small games for tests, with no chess library."""

import re

# Each pawn steps twice and no two meet, so any order of these is legal: 32 plies in all.
FILES = "abcdefgh"


def line(plies: int, files: str = FILES) -> list[str]:
    """The first plies of a legal game; `files` is the order of the pawns' second steps."""
    steps = [f + rank for f in FILES for rank in "36"] + [f + rank for f in files for rank in "45"]
    shuffle = ["Nf3", "Nf6", "Ng1", "Ng8"]
    return (steps + shuffle * plies)[:plies]


def game(moves: list[str] | str = "", **tags: object) -> str:
    """A tag given as None is left out."""
    roster = {"Event": "Open", "Date": "2024.05.11", "Round": 1, "White": "Player, Ana",
              "Black": "Other, Ben", "Result": "1-0"}
    escaped = {name: re.sub(r'(["\\])', r"\\\1", str(value))
               for name, value in {**roster, **tags}.items() if value is not None}
    head = "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())
    words = [moves] if isinstance(moves, str) else moves
    return f"{head}\n{' '.join([*words, escaped.get('Result', '*')]).strip()}\n\n"


def values(text: str, tag: str) -> list[str]:
    return re.findall(rf'(?m)^\[{tag} "(.*)"\]', text)
