  $ pgnq --version
  pgnq 2.0.0
  $ pgnq --help | head -n 3
  pgnq checks, searches, indexes and converts chess games in PGN.
  (blank)
  Usage: pgnq COMMAND [OPTIONS] [INPUT...]
  $ pgnq perft --help
  Usage: pgnq perft [OPTIONS] DEPTH [FEN]
  (blank)
  Count the paths of legal moves from a position.
  Chess programs compare these counts to test their rules.
  (blank)
  Options:
        --divide              first give the count after each move
        --chess960            read the position as Chess960
  (blank)
  Common options, which pgnq help options explains:
    -o, --output FILE  -j, --threads N  -q, --quiet  --color auto|always|never
    -h, --help
  (blank)
  Examples:
    pgnq perft 5
    pgnq perft 2 --divide '4k3/8/8/8/8/8/8/4K2R w K - 0 1'
  $ pgnq 2>&1 | grep -c Usage
  1
  $ pgnq chek a.pgn
  2> pgnq: there is no command "chek"; did you mean check?
  [2]

Options go before or after the inputs, and -- ends them.

  $ printf '1. e4 *\n1. d4 *\n1. c4 *\n1. d4 d5 *\n' > -a.pgn
  $ pgnq export --to=uci -j2 --limit 2 -- -a.pgn
  e2e4
  d2d4
  $ pgnq export ./-a.pgn --to uci -qw 'move("d4")' --limit 1
  d2d4
  $ pgnq export ./-a.pgn --to uci --where 'move("d4")' --where 'plies = 2' --threads 1
  d2d4 d7d5
  2> pgnq: --where chooses games, and fails at some of these positions; --at match takes only those where it holds
  $ pgnq export ./-a.pgn --limit 0
  $ pgnq export ./-a.pgn --limit 1 --en-passant always --output out.fen; cat out.fen
  rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1

Reading stops at the limit, so a later input is not missed.

  $ pgnq export --to uci --limit 1 ./-a.pgn gone.pgn
  e2e4

Long options are never abbreviated, and a bad one is explained.

  $ pgnq clean --wid 20
  2> pgnq: clean has no option --wid; write --width in full
  [2]
  $ pgnq clean --widht 20
  2> pgnq: clean has no option --widht; did you mean --width?
  [2]
  $ pgnq clean --divide
  2> pgnq: clean has no option --divide; pgnq perft has
  [2]
  $ pgnq clean -x
  2> pgnq: clean has no option -x; for pgn-extract's -v and -x, use: pgnq find 'after("1. e4 c5")'
  [2]
  $ pgnq clean --width
  2> pgnq: --width needs a value
  [2]
  $ pgnq clean --width wide
  2> pgnq: --width takes a whole number, not "wide"
  [2]
  $ pgnq clean --quiet=yes
  2> pgnq: --quiet takes no value
  [2]
  $ pgnq clean -j0
  2> pgnq: --threads must be at least 1
  [2]
  $ pgnq clean --strip coments
  2> pgnq: --strip has no "coments"; did you mean comments?
  [2]
  $ pgnq clean --color sometimes
  2> pgnq: --color has no "sometimes"; it takes auto, always or never
  [2]
  $ pgnq sort --by Date --memory 4X
  2> pgnq: --memory takes a size such as 512M or 2G, not "4X"
  [2]

perft counts move paths.

  $ pgnq perft 3
  8902
  $ pgnq perft 0
  1
  $ pgnq perft 2 --divide 7k/8/8/8/8/8/P7/K7 w - - 0 1
  a1b1: 3
  a1b2: 3
  a2a3: 3
  a2a4: 3
  12
  $ pgnq perft 1 --divide --chess960 '4k3/8/8/8/8/8/8/4K2R w K - 0 1' | grep e1h1
  e1h1: 1
  $ pgnq perft 1 '8/8/8/8/8/8/8/4K3 w - - 0 1'
  2> pgnq: the FEN is bad: Black has no king
  [2]
  $ pgnq perft deep
  2> pgnq: perft needs a depth from 0 to 64, as in pgnq perft 5
  [2]

A command that cannot be spread over machines says which can.

  $ pgnq sort --by White --save-shard - gone.pgn
  2> pgnq: sort does not run on a cluster or in saved shards; these do: check, repair, clean, annotate, standings, export, find, stats, index, tree, analyze, puzzles
  [2]
