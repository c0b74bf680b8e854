Sets, geometry and definitions. A set is printed as its squares.

  $ echo '1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. cxd5 exd5 5. Bg5 c6 6. e3 Be7 *' > a.pgn
  $ at() { ply=$1; shift; for field; do echo "$field: $(pgnq export --at "$ply" --to tsv --no-header --fields "$field" a.pgn)"; done; }
  $ at 9 'xray("B", "n", "q")' 'between("Bg5", "q")' 'attackers("d5")' 'attacked("Nc3") & "a"' 'from | to' \
  >   '"B" & dark' 'origin("[b1,c2]")' 'ray("Q", "up")' 'up("K", 1, 2)' 'half_open_files & "a-h1"' \
  >   'rank("k")' 'power("[RQ]")' 'square(file("K"), 8) & "k"' 'select(x in "P", not attackers(x) & "A")'
  xray("B", "n", "q"): f6
  between("Bg5", "q"): e7 f6
  attackers("d5"): c3 d8 f6
  attacked("Nc3") & "a": d5
  from | to: c1 g5
  "B" & dark: g5
  origin("[b1,c2]"): c3
  ray("Q", "up"): d2 d3 d4
  up("K", 1, 2): e2 e3
  half_open_files & "a-h1": c1
  rank("k"): 8
  power("[RQ]"): 19
  square(file("K"), 8) & "k": e8
  select(x in "P", not attackers(x) & "A"): b2
  $ at 12 carlsbad 'flip(maroczy)' 'legal(capture)' 'times(capture)' 'prev(san, 3)' 'highest(balance)' \
  >   'distance("rnbqk2r/pp2bppp/2p2n2/3p2B1/3P4/2NBP3/PP3PPP/R2QK1NR")' \
  >   'mirror(pieces("Bb5"))' 'shift(pieces("pa2 pb1"))' 'shift(pieces("Pa1 Pb1 Pc1 Pd1"))' \
  >   'echo(there("P") = "P")' 'every(x in "R", x & "a-h1")'
  carlsbad: true
  flip(maroczy): false
  legal(capture): 2
  times(capture): 2
  prev(san, 3): Bg5
  highest(balance): 1
  distance("rnbqk2r/pp2bppp/2p2n2/3p2B1/3P4/2NBP3/PP3PPP/R2QK1NR"): 2
  mirror(pieces("Bb5")): true
  shift(pieces("pa2 pb1")): true
  shift(pieces("Pa1 Pb1 Pc1 Pd1")): false
  echo(there("P") = "P"): 1
  every(x in "R", x & "a-h1"): true
  $ pgnq export --at match --fields ply -w 'move("c4") then capture within 4' a.pgn
  ply
  7

Arithmetic. random() must give these numbers in every release.

  $ at 1 '7 % 3 + ply * 2 / 4' 'bin(-ply, 5)' 'round(ply / 3, 2)' 'min(ply, 5, 0)' 'if(check, 1)' 'ply / 0' \
  >   'extract(fen, " (.) ")' 'random(1)' 'random(2)'
  7 % 3 + ply * 2 / 4: 1.5
  bin(-ply, 5): -5
  round(ply / 3, 2): 0.33
  min(ply, 5, 0): 0
  if(check, 1): 
  ply / 0: 
  extract(fen, " (.) "): b
  random(1): 0.875284
  random(2): 0.790278

Definitions stand before a query, or in a file.

  $ echo 'def hits(S) = attacked(to) & S;  # what the last move attacks' > mine.def
  $ pgnq export --definitions mine.def --at match --fields 'san, hits("n") as knight' -w 'hits("n")' a.pgn
  san,knight
  Bg5,f6
  Be7,f6
  $ pgnq find -c 'def carlsbad = false; carlsbad' a.pgn
  0
  [1]
  $ pgnq find 'def a = b; def b = a; a' a.pgn
  2> pgnq: bad query: a definition can use only those before it, so none can recur
  2>   def a = b; def b = a; a
  2>           ^
  [2]
  $ pgnq find 'mirror(san = "e4")' a.pgn
  2> pgnq: bad query: the squares in san cannot be mirrored or shifted; put it outside, or use sets and move()
  2>   mirror(san = "e4")
  2>          ^~~
  [2]

sort ranks games by their nearest position.

  $ { echo '1. e4 e5 *'; echo; cat a.pgn; } | pgnq sort --by 'distance("rnbqkbnr/ppp1pppp/8/3p4/3P4/7P/PPP1PPP1/RNBQKBNR")' --limit 1
  1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. cxd5 exd5 5. Bg5 c6 6. e3 Be7 *
  (blank)

A search that finds no name offers the spellings that agree.

  $ printf '[White "Adler,A"]\n\n*\n\n[Black "ADLER Ana"]\n\n*\n' > names.pgn
  $ pgnq find 'player ~ "Ana Adler"' names.pgn
  2> pgnq: the games spell such a name as "ADLER Ana", "Adler,A"; --player takes every spelling
  [1]
  $ pgnq index -q names.pgn -o names.pgnq; pgnq find 'White = "Adler, Ana"' names.pgnq
  2> pgnq: the games spell such a name as "Adler,A"; --player takes every spelling
  [1]
  $ pgnq find true --player Brandt names.pgn
  2> pgnq: --player took no game of "Brandt"; if that is a surname, add the first name or its initial
  [1]

A shift of more than bare squares tries each offset, and a whole file or rank moves as one.

  $ echo '1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. cxd5 exd5 5. Bg5 c6 6. e3 Be7 *' > a.pgn
  $ at 12 'shift(attacks("Ba2", "nb3"))' 'shift(attacks("Ba2", "nb1"))' 'shift(attacks("Bb2", "na3"))' \
  >   'shift(count("Pa1-8") = 0)' 'shift(count("Pa-h1") = 5)' 'shift(count("Pa-h1") = 6)' 'mirror(count("Nf3") = 1)'
  shift(attacks("Ba2", "nb3")): false
  shift(attacks("Ba2", "nb1")): false
  shift(attacks("Bb2", "na3")): true
  shift(count("Pa1-8") = 0): true
  shift(count("Pa-h1") = 5): true
  shift(count("Pa-h1") = 6): false
  mirror(count("Nf3") = 1): true

An argument that is passed on is converted.

  $ at 12 'if(check, "K", "Q") & "a-h1"' 'prev(from) & "a-h2"'
  if(check, "K", "Q") & "a-h1": d1
  prev(from) & "a-h2": e2
