check --tournament finds what is wrong between games.

  $ game() { printf '[Event "%s"]\n[Date "%s"]\n[Round "%s"]\n[White "%s"]\n[Black "%s"]\n[Result "1-0"]\n%b\n%s 1-0\n\n' \
  >   "${EVENT:-Open}" "${DATE:-2024.03.0$1}" "$1" "$2" "$3" "${4:-}" "${MOVES:-e4}"; }
  $ found() { pgnq check -q --tournament "$@"; }
  $ { game 1 Adler Brandt; game 1 Costa Dahl; game 2 Adler Costa; game 2 Brandt Dahl; } | found
  $ { game 1 Adler Brandt; game 1 Adler Costa; game 2 Dahl Dahl; } | found
  -:10:1: warning: game 2 (Adler - Costa): Adler has round 1 in game 1 (Adler - Brandt) too [played-twice]
  -:19:1: warning: game 3 (Dahl - Dahl): Dahl has both sides [plays-self]
  $ { game 1 'Adler, Ana' Brandt '[WhiteFideId "7"]\n'; game 2 'Adler, Ana' Dahl '[WhiteFideId "7"]\n'
  >   game 3 'Alder, A' Costa '[WhiteFideId "7"]\n'; } | found
  -:21:1: warning: game 3 (Alder, A - Costa): Alder, A (FIDE id 7) has the id of Adler, Ana (FIDE id 7) in game 1 (Adler, Ana - Brandt) [two-names]
  $ { game 1 A1 B1; game 1 A2 B2; game 1 A3 B3; game 1 A5 B5; game 1 A6 B6; DATE=2023.03.01 game 1 A4 B4; } | found

Alone, that last game may be of another year's event. With its players in the next round, it is not.

  $ second() { for n in 1 2 3 4 5; do game 2 B$n A$((n % 5 + 1)); done; }
  $ { for n in 1 2 3 4; do game 1 A$n B$n; done; DATE=2023.03.01 game 1 A5 B5; second; } | found
  -:37:1: warning: game 5 (A5 - B5): its Date is 2023.03.01, and round 1 was played on 2024.03.01 [stray-date]
  $ { for n in 1 2 3 4; do game 1 A$n B$n; done; EVENT=Opne game 1 A5 B5; second; } | found
  -:37:1: warning: game 5 (A5 - B5): its Event is "Opne", but its players and round belong to "Open" [stray-event]

One long game under two pairs of names.

  $ MOVES=$(python3 -c 'print(*(f"{f}{r} {f}{9 - r}" for r in (3, 4) for f in "abcdefgh"))')
  $ MOVES="$MOVES Ra2 Ra7 Ra3 Ra6 Rb3 Rb6 Rc3 Rc6 Rd3 Rd6 Re3 Re6 Rf3 Rf6 Rg3 Rg6 Rgh3 Rgh6 R1h2 R8h7 Ra2 Ra7 Rb2 Rb7 Rc2 Rc7 Rd2 Rd7 Re2 Re7"
  $ { game 1 Adler Brandt; game 1 Costa Dahl; } > long.pgn
  $ found --fail-on warning long.pgn
  long.pgn:10:1: warning: game 2 (Costa - Dahl): all its 31 moves are those of game 1 (Adler - Brandt) [same-moves]
  [1]
  $ found --format csv long.pgn | cut -d, -f4,7
  game,code
  2,same-moves
  $ found --ignore same-moves --fail-on warning long.pgn
  $ found --shard 1/2 long.pgn
  2> pgnq: --tournament must see all the games, so it takes no shards
  [2]

Standings and reports are of all the games.

  $ pgnq standings --shard 1/2 long.pgn
  2> pgnq: standings must see the games of every shard; use pgnq-cluster
  [2]
  $ pgnq report --after '1. e4' --shard 1/2 long.pgn
  2> pgnq: a report is of all the games, so it takes no --shard
  [2]
