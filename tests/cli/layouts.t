Games as books, chats, web pages and lists lay them out: each is read, or refused by name.

  $ moves() { printf "$1" | pgnq export --to tsv --no-header --fields "${2:-moves}"; }
  $ faults() { printf "$1" | pgnq check -q; }

Lines with no tags that start again at move 1 are games of their own. With tags, that is an error.

  $ moves '1. e4 c5\n  1. d4\n1.c4 {a} e5 (1... c5)\n1. e4\n1... e5 (\n1. d4 ) 1-0\n' plies,valid
  2	true
  1	true
  2	true
  2> -:6:4: skipped game 4: in a variation, 1... d4 is illegal: no black pawn can reach d4; White could play it, so a move may be missing [illegal-move]
  2> pgnq: skipped 1 invalid game; see --invalid and --rejects
  [1]
  $ faults '[Event "?"]\n\n1. e4 c5\n1. d4 d5 *\n'
  -:4:1: error: game 1: the moves start again at 1, as if two games were joined [unreadable-move]
  [1]

Tags that name both players again start the next game. One repeated tag does not.

  $ moves '[White "A"]\n[Black "B"]\n[White "C"]\n[Black "D"]\n[Black "E"]\n' White,Black
  A	B
  C	D

A FEN above the moves is their start.

  $ fen='4k3/8/8/8/8/8/4P3/4K3 w - - 0 1'
  $ moves "$fen\n1. e4 Kd7\nFEN: $fen 1. Kd2 *\n\n[Event \"?\"]\n\n$fen\n\n1. e3 *\n" fen
  8/3k4/8/8/4P3/8/8/4K3 w - - 1 2
  4k3/8/8/8/8/8/3KP3/8 b - - 1 1
  4k3/8/8/8/8/4P3/8/4K3 b - - 0 1
  2> pgnq: dropped 1 passage of text between games

Markdown, and semicolons between moves. A comment that gives another line stays a comment.

  $ moves '```\n**1. e4** e5 *2. Nf3* Nc6\n```\n1. d4 d5\n\n---\n'
  e4 e5 Nf3 Nc6
  d4 d5
  2> pgnq: dropped 3 passages of text between games
  $ moves '1. *e4 e5* 2. **Nf3** Nc6 3. ***Bb5 a6*** 4. Ba4 1-0\n'
  e4 e5 Nf3 Nc6 Bb5 a6 Ba4
  $ moves '**e4** e5 2. Nf3 *\n'
  e4 e5 Nf3
  $ moves '1. e4 e5 **2. Nf3 Nc6 **1-0\n'
  e4 e5 Nf3 Nc6
  $ moves '1. **e4 e5 2. *Nf3 Nc6 3. ***Bb5 *\n'
  e4 e5 Nf3 Nc6 Bb5
  $ moves '1. e4 e5 *2. Nf3 Nc6\r\n3. Bb5* a6 **4. Ba4\r\nNf6** 5. O-O 1-0\r\n'
  e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O
  $ moves "**1. e4 {$(printf '%0300d' 0)} e5** 2. Nf3 1-0\n"
  e4 e5 Nf3
  $ moves '1. e4 *e5\n1. c4 c5* 1. d4 *\n'
  e4 e5
  c4 c5
  d4
  $ moves '1.e4 e5; 2.Nf3 Nc6; 3.Bb5 1-0\n1. e4 e5 ; 2. Nf3 Nc6 ;\n3. Bb5 ; a6 *\n'
  e4 e5 Nf3 Nc6 Bb5
  e4 e5 Nf3 Nc6 Bb5 a6
  $ moves '1. e4 e5; 2. f4 exf4\n2. Nf3 ; Nc6 is usual\nd6 *\n'
  e4 e5 Nf3 d6

Other spellings of moves.

  $ moves '[FEN "8/P5k1/8/8/8/8/8/4K2R w K - 0 1"]\n1. 5171 7787 2. 17182 *\n'
  O-O Kh7 a8=R
  $ moves '1) е4 d5 2) ed! с6 3) d:c Nf6 *\n1. e4 <> 2. d4 --- 3. N\u00adf3 *\n' valid,moves
  true	e4 d5 exd5 c6 dxc6 Nf6
  true	e4 -- d4 -- Nf3
  $ faults '1. e4 d5 2. ef *\n[FEN "4k3/8/8/3p4/3pP3/4P3/8/4K3 w - -"]\n1. ed *\n'
  -:1:13: error: game 1: 2. ef is illegal: no pawn can take between those files [illegal-move]
  -:3:4: error: game 2: 1. ed is ambiguous: it fits several captures [ambiguous-move]
  [1]
  $ faults '1. P-K4 P-K4 *\n1. e4 Кf6 *\n[Event "?"]\\n[Site "?"]\n1. e4 *\n'
  -:1:4: error: game 1: 1. P-K4 can't be read as a move; it looks like descriptive notation, and pgnq reads only algebraic [unreadable-move]
  -:2:7: error: game 2: 1... Кf6 can't be read as a move; it has the Cyrillic letter U+041A; if the piece letters are Russian, give --pieces ru [unreadable-move]
  -:3:12: error: game 3: "\n" stands among the tags, and is no tag; line ends are written as \n, as in a JSON string [unreadable-move]
  [1]

N, D and RR are marks between moves, and nowhere else.

  $ printf '1. e4 D e5N 2. Nf3 N (RR 2. f4) Nc6 *\n' | pgnq clean --strip tags
  1. e4 $201 e5 $146 2. Nf3 $146 ($145 2. f4) 2... Nc6 *
  (blank)
  $ faults '1. e4 N 1-0\n1. e4 N f6 *\n1. e4 e5 2. N f3 *\n'
  -:1:7: error: game 1: 1... N can't be read as a move [unreadable-move]
  -:2:7: error: game 2: 1... N can't be read as a move [unreadable-move]
  -:3:13: error: game 3: 2. N can't be read as a move; 2. N may be a stray word, after which the rest is legal [unreadable-move]
  [1]

A parenthesis too many is a warning, unless the numbers show a variation that is not marked.

  $ faults '1. e4 (1. d4)) e5 *\n1. e4 e5 3. a4 a5) 2. Nf3 *\n1. e4 e5 (1... c5) 2. Nf3) Nc6 2. d4 *\n'
  -:1:14: warning: game 1: this ) closes no variation, and is passed over [surplus-parenthesis]
  -:2:10: warning: game 2: move 2 is numbered 3 [wrong-move-number]
  -:2:18: error: game 2: a ) closes no variation, and the move numbers show that one is not marked [unclosed-variation]
  -:3:26: warning: game 3: this ) closes no variation, and is passed over [surplus-parenthesis]
  -:3:32: error: game 3: a ) closes no variation, and the move numbers show that one is not marked [unclosed-variation]
  [1]

Forfeits and byes.

  $ for r in +:- -:+ +-- --+ 1F-0F 1/2-0 0-1/2; do moves "[Result \"$r\"]\n\n$r\n" valid,plies,result; done
  true	0	1-0
  true	0	0-1
  true	0	1-0
  true	0	0-1
  true	0	1-0
  true	0	*
  true	0	*

Quotes as a web page, a JSON string, a script and a spreadsheet write them.

  $ moves '[White &quot;O&#39;Neil &amp; Co&quot;]\n[Black \\"B\\"]\n[Site '\''S'\'']\n*\n' White,Black,Site
  O'Neil & Co	B	S
  $ moves '[White ""A""]\n[Black ""B""]\n*\n[White ""A""]\n[Black "B"]\n*\n' White,Black
  A	B
  "A"	B

A byte that is not UTF-8 spoils only its own tag or comment, and the run says so once.

  $ printf '[White "Ж"]\n[Black "\xe9"]\n1. e4 {Ж} {\xe9} *\n1. d4 {\xe8} *\n' | pgnq clean --tags White,Black
  [White "Ж"]
  [Black "é"]
  (blank)
  1. e4 {Ж} {é} *
  (blank)
  [White "?"]
  [Black "?"]
  (blank)
  1. d4 {è} *
  (blank)
  2> pgnq: read text that is not UTF-8 as Windows-1252 in 2 games; --encoding names another code page

A last game with no marker and no line end is cut off, if the game before it had a marker.

  $ printf '[Event "?"]\n1. e4 *\n\n[Event "?"]\n[Result "1-0"]\n1. d4 d5' > cut.pgn
  $ PGNQ_CHUNK_SIZE=1 pgnq check -q cut.pgn
  cut.pgn:6:9: error: game 2: the input ends inside this game, with no result and no line end [cut-off]
  [1]
  $ pgnq clean -q --invalid truncate --strip tags < cut.pgn
  1. e4 *
  (blank)
  1. d4 d5 {Cut at a fault} 1-0
  (blank)
  $ moves '1. e4\n1. d4' valid
  true
  true

Dates with one reading.

  $ for d in 25.12.2023 12/25/2023 20231225 'Dec 25, 2023' '25 December 2023' 2023-12-25T18:00:00Z 05.12.2023; do
  >   printf '[Date "%s"]\n*\n' "$d"
  > done | pgnq find -qc 'Date = 2023-12-25 or Date = 2023-12-05'
  6

A mate after a fivefold repetition wins nothing, but a signed result stands.

  $ fixed() { printf "$1" | pgnq annotate -q --fix-results | pgnq export --to tsv --no-header --fields result; }
  $ shuffle=$(printf 'Nf3 Nf6 Ng1 Ng8 %.0s' 1 2 3 4)
  $ for r in 1/2-1/2 '*' 1-0 0-1; do fixed "$shuffle f3 e5 g4 Qh4# $r\n"; done
  1/2-1/2
  1/2-1/2
  1/2-1/2
  0-1

A win by an illegal move needs mating material from July 2009, and a position is dead from July 1997.

  $ bare='[FEN "4k3/3q4/8/8/8/8/8/4K3 b - - 0 60"]\n[Termination "illegal move"]\n'
  $ for d in 2009.06.30 2009.07.01; do fixed "[Date \"$d\"]\n$bare 1-0\n"; done
  1-0
  1/2-1/2
  $ faults "$bare 1-0\n"
  -:3:2: warning: game 1: the result is 1-0, but in the starting position White has a bare king, so the loss by an illegal move is a draw (FIDE 7.5.5) [cannot-win]
  $ wall='[FEN "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 60"]\n'
  $ for d in 1997.06.30 1997.07.01; do fixed "[Date \"$d\"]\n$wall 60. Kd2 1-0\n"; done
  1-0
  1/2-1/2
