"""A collection with every kind of trouble in it, for the tests of shards and of the cluster."""

import random

from games import game, line
from harness import TESTDATA

TROUBLE = [
    path.read_bytes().removeprefix(b"\xef\xbb\xbf") + b"\n\n"
    for pattern in ("broken-*", "layout-*", "comment-*", "enc-utf8-*", "enc-windows-*", "rule-*")
    for path in sorted((TESTDATA / "cases").glob(pattern))
]


def collection(count, seed=1):
    rng = random.Random(seed)

    def ordinary():
        moves = line(rng.randrange(40), "".join(rng.sample("abcdefgh", 8)))
        result = rng.choice(["1-0", "0-1", "1/2-1/2"])
        rating, site = rng.randrange(1000, 2800), rng.randbytes(20).hex()
        tags = {"White": f"Player {rng.randrange(9)}", "WhiteElo": rating, "Site": site}
        return game(moves, Result=result, **tags).encode()

    return b"".join(rng.choice(TROUBLE) if rng.random() < 0.1 else ordinary() for _ in range(count))
