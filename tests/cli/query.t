Each form of the language. `games` prints the games that match, and `spots` the positions.

  $ cp "$TESTDATA/query/games.pgn" .
  $ rows() { pgnq export -q --to tsv --no-header --invalid keep "$@" | tr '\t\n' ': ' | sed 's/ $//'; }
  $ games() { for q; do echo "$q ->" "$(rows --fields game --where "$q" games.pgn)" | sed 's/ $//'; done; }
  $ spots() { for q; do echo "$q ->" "$(rows $more --at match --fields game,ply --where "$q" games.pgn)" | sed 's/ $//'; done; }

Tags. A missing value makes every comparison false.

  $ games 'WhiteElo >= 2650' 'BlackElo < 2200' 'BlackElo != 2100' 'not BlackElo = 2100' 'elo < 2200' \
  >   'Site != "Lodz"' 'has(Annotator)' 'tag("whitetitle") = "GM"' 'WhiteElo = "2100"' 'Round > 3' \
  >   'Round = "3.10"' 'abs(WhiteElo - BlackElo) = 300' 'WhiteRatingDiff + BlackRatingDiff = 0' \
  >   '2000 < WhiteElo <= 2650' '-WhiteRatingDiff > 0' 'WhiteElo ~ "^2[67]"' 'ECO >= "C" and ECO < "D"'
  WhiteElo >= 2650 -> 1 2
  BlackElo < 2200 -> 2 5
  BlackElo != 2100 -> 1 5
  not BlackElo = 2100 -> 1 3 4 5 6 7
  elo < 2200 -> 2 5
  Site != "Lodz" -> 1 3 4 5 6 7
  has(Annotator) -> 2
  tag("whitetitle") = "GM" -> 1
  WhiteElo = "2100" -> 3
  Round > 3 -> 4 6 7
  Round = "3.10" -> 3
  abs(WhiteElo - BlackElo) = 300 -> 5
  WhiteRatingDiff + BlackRatingDiff = 0 -> 5
  2000 < WhiteElo <= 2650 -> 2 3
  -WhiteRatingDiff > 0 -> 5
  WhiteElo ~ "^2[67]" -> 1 2
  ECO >= "C" and ECO < "D" -> 2

Players and results.

  $ games 'Round in (2, 3.1, 5, 9)'
  Round in (2, 3.1, 5, 9) -> 2 6
  $ games 'player = "Player A"' 'player != "Player B"' 'player !~ "[ab]$"' 'winner = "Player A"' \
  >   'loser != "Player A"' 'Annotator = player' 'player in ("Player D", "x", "y", "z")' \
  >   'Black not in ("Player A", "Player B")' 'result = 1/2-1/2' 'Result in (0-1, *)' 'result != "1-0"'
  player = "Player A" -> 1 2 5
  player != "Player B" -> 2 5 6
  player !~ "[ab]$" -> 6
  winner = "Player A" -> 2 5
  loser != "Player A" -> 2 3 4 5 6 7
  Annotator = player -> 2
  player in ("Player D", "x", "y", "z") -> 5 7
  Black not in ("Player A", "Player B") -> 2 4 6
  result = 1/2-1/2 -> 3 4 7
  Result in (0-1, *) -> 5
  result != "1-0" -> 3 4 5 7

A partial date passes only if every day that it could be does.

  $ games 'Date >= 2020-01-01' 'Date >= 2020-01-02' 'Date < 2020.07.01' 'Date = 2020-06-15' \
  >   'Date != 2020-06-15' 'Date != 2020-07-01' 'Date = 2020' 'Date = 2020-06' 'Date > 2020' \
  >   'Date <= "2020.06.30"' 'Date = "2020.??.??"' '2021-03-06 <= Date' 'year in (2019, 2023)'
  Date >= 2020-01-01 -> 1 2 3 6 7
  Date >= 2020-01-02 -> 1 2 6 7
  Date < 2020.07.01 -> 4 6 7
  Date = 2020-06-15 -> 7
  Date != 2020-06-15 -> 1 2 4
  Date != 2020-07-01 -> 1 2 4 6 7
  Date = 2020 -> 3 6 7
  Date = 2020-06 -> 6 7
  Date > 2020 -> 1 2
  Date <= "2020.06.30" -> 4 6 7
  Date = "2020.??.??" -> 3
  2021-03-06 <= Date -> 2
  year in (2019, 2023) -> 4 5

Regular expressions ignore case and accents, on both sides.

  $ games 'Site ~ "LODZ"' 'Site ~ "^łódź$"' 'Site = "Lodz"' 'Site !~ "lodz"' 'Event ~ "(?-i)open"' \
  >   'TimeControl ~ "^\d+\+0$"' 'moves ~ "^e4 e[56] "' 'moves_uci ~ "e7e8n"'
  Site ~ "LODZ" -> 1 2
  Site ~ "^łódź$" -> 1 2
  Site = "Lodz" -> 2
  Site !~ "lodz" -> 3 4 5 6 7
  Event ~ "(?-i)open" ->
  TimeControl ~ "^\d+\+0$" -> 5
  moves ~ "^e4 e[56] " -> 2 5
  moves_uci ~ "e7e8n" -> 7

What people type from other languages.

  $ games "White == 'Player D' && !(result <> 0-1)" 'game = 1 || game = 2 AND NOT valid' \
  >   'White =~ “player a” # a comment' 'ending = "CHECKMATE"' 'material = "rpvr"'
  White == 'Player D' && !(result <> 0-1) -> 5
  game = 1 || game = 2 AND NOT valid -> 1
  White =~ “player a” # a comment -> 2
  ending = "CHECKMATE" -> 2 5
  material = "rpvr" -> 4

Positions.

  $ spots 'after("1. e4 c5 2. Nf3 d6")' 'position("4k3/R7/1r6/4K3/4P3/8/8/8 w - - 9 9")' \
  >   'position("4k3/R7/4P3/4K3/8/8/8/4r3")' 'position("4k3/R7/1r6/4K3/4P3/8/8/8 b")' \
  >   'position("8/2q1P1k1/8/6Pp/8/8/8/K7 w - h6")' 'position("8/2q1P1k1/8/6Pp/8/8/8/K7 w - -")' \
  >   'position("8/2q1P1k1/8/6Pp/8/8/8/K7 w -")' 'pawns("8/4P3/7P/8/8/8/8/8")' 'pieces("Bh7 kg-h8")' \
  >   'checkmate' 'final and check' 'repetitions = 3' 'can_claim and game = 3' 'balance >= 5 and game = 6' \
  >   'white_cannot_win' 'halfmoves = 15'
  after("1. e4 c5 2. Nf3 d6") -> 1:4
  position("4k3/R7/1r6/4K3/4P3/8/8/8 w - - 9 9") -> 4:0
  position("4k3/R7/4P3/4K3/8/8/8/4r3") -> 4:10 4:14
  position("4k3/R7/1r6/4K3/4P3/8/8/8 b") ->
  position("8/2q1P1k1/8/6Pp/8/8/8/K7 w - h6") -> 6:1
  position("8/2q1P1k1/8/6Pp/8/8/8/K7 w - -") ->
  position("8/2q1P1k1/8/6Pp/8/8/8/K7 w -") -> 6:1
  pawns("8/4P3/7P/8/8/8/8/8") -> 6:2
  pieces("Bh7 kg-h8") -> 2:13
  checkmate -> 2:27 5:14
  final and check -> 2:27 4:22 5:14
  repetitions = 3 -> 3:24 3:25 3:26
  can_claim and game = 3 -> 3:23 3:24 3:25 3:26
  balance >= 5 and game = 6 -> 6:8
  white_cannot_win -> 5:14 7:1 7:2 7:3
  halfmoves = 15 -> 4:20

Moves, by meaning.

  $ spots 'move("Bh7")' 'move("Bxh7+")' 'move("Bxh7#")' 'move("Qg7+")' 'move("Nd7")' 'move("Nfd7")' \
  >   'move("Nxd7")' 'move("O-O-O")' 'move("e8")' 'move("e8=N")' 'move("gxh6")' 'move("h6")' \
  >   'move("g1f3") and ply < 4' 'en_passant and capture' 'promotion and not check' \
  >   'castling and turn = "white"' 'san = "Nf3#"' 'next_uci = "e1c1"'
  move("Bh7") -> 2:13
  move("Bxh7+") -> 2:13
  move("Bxh7#") ->
  move("Qg7+") -> 2:27
  move("Nd7") -> 1:16 2:8
  move("Nfd7") -> 2:8
  move("Nxd7") ->
  move("O-O-O") -> 1:15
  move("e8") -> 6:4 7:1
  move("e8=N") -> 7:1
  move("gxh6") -> 6:2
  move("h6") ->
  move("g1f3") and ply < 4 -> 1:1 5:3
  en_passant and capture -> 6:2
  promotion and not check -> 6:4
  castling and turn = "white" -> 1:24 2:12 3:16
  san = "Nf3#" -> 5:14
  next_uci = "e1c1" -> 1:14

Comments, NAGs, clocks and evaluations.

  $ spots 'comment ~ "castles into"' 'comment = "A model attack."' 'nag = 18' 'nag != 2' 'clock < 10' \
  >   'clock = 58.5' 'eval <= -5.5' 'mate < 0' 'win_loss >= 15' 'win_percent = 0'
  comment ~ "castles into" -> 2:12
  comment = "A model attack." -> 2:0
  nag = 18 -> 2:12
  nag != 2 -> 2:13
  clock < 10 -> 5:11 5:13
  clock = 58.5 -> 5:4
  eval <= -5.5 -> 5:9 5:10 5:11 5:12
  mate < 0 -> 5:13
  win_loss >= 15 -> 5:7 5:9
  win_percent = 0 -> 5:13 5:14

Time, and what binds tighter.

  $ spots 'capture for 2 and game < 3' 'not capture for 22' 'move("Bxh7") next capture next check' \
  >   'promotion then capture' 'promotion then promotion' 'ply = 0 and ever(en_passant)' \
  >   'ply = 0 and never(capture or castling)' 'promotion or checkmate and game = 2' \
  >   'en_passant or promotion next capture or final' 'en_passant then check next ply = 7'
  capture for 2 and game < 3 -> 1:7 2:14
  not capture for 22 -> 4:21 4:22
  move("Bxh7") next capture next check -> 2:15
  promotion then capture -> 6:8 7:3
  promotion then promotion ->
  ply = 0 and ever(en_passant) -> 6:0
  ply = 0 and never(capture or castling) -> 4:0
  promotion or checkmate and game = 2 -> 2:27 6:4 7:1
  en_passant or promotion next capture or final -> 6:3
  en_passant then check next ply = 7 -> 6:7

flip swaps board, moves, tags, result and evaluations together.

  $ games 'flip(material = "KRvKRP")' 'flip(White = "Player A" and result = 1-0)' \
  >   'flip(move("Bxh2+"))' 'flip(eval > 5 and turn = "black")' 'flip(after("1. e4") and Result = 0-1)' \
  >   'flip(san = "Nf6#")' 'flip(WhiteElo > BlackElo + 500)' 'flip(BlackTitle = "GM")'
  flip(material = "KRvKRP") -> 4
  flip(White = "Player A" and result = 1-0) -> 2 5
  flip(move("Bxh2+")) -> 2
  flip(eval > 5 and turn = "black") -> 5
  flip(after("1. e4") and Result = 0-1) -> 5
  flip(san = "Nf6#") -> 5
  flip(WhiteElo > BlackElo + 500) -> 2
  flip(BlackTitle = "GM") -> 1

  $ games 'flip(Result ~ "^0-1")' 'Result ~ "^(0-1|1-0)"' 'FEN ~ " w "' 'flip(FEN ~ " b ")'
  flip(Result ~ "^0-1") -> 1 2 5 6
  Result ~ "^(0-1|1-0)" -> 1 2 5 6
  FEN ~ " w " -> 4 7
  flip(FEN ~ " b ") -> 4 6 7

A typed FEN may have any spacing, and two tags that hold numbers compare as numbers.

  $ spots 'game = 1 and epd = " rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR  w KQkq - 0 1"' \
  >   'game = 1 and fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w  KQkq - 0 1 "' | sed 's/.*->//'
   1:0
   1:0
  $ printf '[Own "9"]\n[Other "10"]\n\n*\n' | pgnq find -c 'tag("Own") < tag("Other")'
  1

Side lines have their own past, and come in the order of the text.

  $ more=--variations spots 'move("Bxc3")' 'game = 2 and ply in (12, 13)' 'game = 2 and final' \
  >   'move("c5") next move("a3")' 'move("O-O") then move("a3")' 'move("Bb4") then move("a3")' 'comment = "Or"'
  move("Bxc3") -> 2:14
  game = 2 and ply in (12, 13) -> 2:12 2:12 2:13 2:13 2:13
  game = 2 and final -> 2:14 2:14 2:27
  move("c5") next move("a3") -> 2:13
  move("O-O") then move("a3") ->
  move("Bb4") then move("a3") -> 2:13
  comment = "Or" -> 2:13
  $ spots 'move("Bxc3")'
  move("Bxc3") ->
  $ pgnq export --variations --at match --fields ply,san,nag,next_san --where 'game = 2 and ply in (12, 13)' games.pgn
  ply,san,nag,next_san
  12,O-O,2,Bxh7+
  12,c5,1,dxc5
  13,dxc5,,Nc6
  13,a3,,Bxc3+
  13,Bxh7+,1,Kxh7

The values of a game, and of its positions.

  $ pgnq export --fields game,file,line,valid,plies,result,ending,winner,loser,elo,year,variant,eco games.pgn
  game,file,line,valid,plies,result,ending,winner,loser,elo,year,variant,eco
  1,games.pgn,1,true,25,1-0,none,Player B,Player A,2650,2021,standard,B80
  2,games.pgn,16,true,27,1-0,checkmate,Player A,Player C,2100,2021,standard,C11
  3,games.pgn,32,true,26,1/2-1/2,threefold-repetition,,,,2020,standard,D26
  4,games.pgn,46,true,22,1/2-1/2,none,,,,2019,standard,
  5,games.pgn,59,true,14,0-1,checkmate,Player A,Player D,1200,2023,standard,C50
  6,games.pgn,79,true,8,1-0,none,Player C,,,2020,standard,
  7,games.pgn,91,true,3,1/2-1/2,insufficient-material,,,,2020,standard,
  $ pgnq export --to jsonl --at all --where 'game = 7' games.pgn \
  >   --fields ply,turn,hash,final,material,balance,san,uci,capture,next_san,moves,moves_uci
  {"ply":0,"turn":"white","hash":"21a32e7bab884f1d","final":false,"material":"KPvKQ","balance":-8,"san":null,"uci":null,"capture":null,"next_san":"e8=N+","moves":"e8=N+ Kf7 Nxc7","moves_uci":"e7e8n g7f7 e8c7"}
  {"ply":1,"turn":"black","hash":"133a0bc2adef359e","final":false,"material":"KNvKQ","balance":-6,"san":"e8=N+","uci":"e7e8n","capture":false,"next_san":"Kf7","moves":"e8=N+ Kf7 Nxc7","moves_uci":"e7e8n g7f7 e8c7"}
  {"ply":2,"turn":"white","hash":"d39d4d54a5777e80","final":false,"material":"KNvKQ","balance":-6,"san":"Kf7","uci":"g7f7","capture":false,"next_san":"Nxc7","moves":"e8=N+ Kf7 Nxc7","moves_uci":"e7e8n g7f7 e8c7"}
  {"ply":3,"turn":"black","hash":"fdac4591b42334f0","final":true,"material":"KNvK","balance":3,"san":"Nxc7","uci":"e8c7","capture":true,"next_san":null,"moves":"e8=N+ Kf7 Nxc7","moves_uci":"e7e8n g7f7 e8c7"}
  $ pgnq export --to tsv --at all --where 'game = 5' --fields san,clock,eval,mate,win_percent,win_loss games.pgn
  san	clock	eval	mate	win_percent	win_loss
  					
  e4	60	0.2		51.840208	
  e5	60	0.25		52.299676	0.459468
  Nf3	50	0.2		51.840208	0.459468
  Nc6	58.5	0.2		51.840208	0
  Bc4	41	0.1		50.920416	0.919792
  Nd4	57	1		59.10259	8.182174
  Nxe5	33	-0.7		43.591797	15.510793
  Qg5	55	-0.7		43.591797	0
  Nxf7	20	-5.5		11.658814	31.932983
  Qxg2	54	-5.6		11.284898	0
  Rf1	9	-8		4.994184	6.290713
  Qxe4+	53	-8.1		4.822345	0
  Be2	2		-1	0	4.822345
  Nf3#	52			0	0

An invalid game has its tags and its legal moves; one without a board has its tags alone.

  $ cat > games.pgn <<'END'
  > [Event "Illegal"]
  > 1. e4 e5 2. Ke3 Nc6 *
  > [Event "Faulty variation"]
  > 1. e4 (1. e5) e5 2. Nf3 *
  > [Event "Variant"]
  > [Variant "Atomic"]
  > 1. e4 *
  > END
  $ games 'not valid' 'plies = 2' 'move("Nf3")' 'has(ending)' 'variant = "Atomic"' 'count("K")' 'count("K") = 0'
  not valid -> 1 2 3
  plies = 2 -> 1
  move("Nf3") -> 2
  has(ending) ->
  variant = "Atomic" -> 3
  count("K") -> 1 2
  count("K") = 0 ->

A FEN's castling letters fit a Chess960 game too.

  $ printf '[Variant "Chess960"]\n[FEN "rk6/8/8/8/8/8/8/5K1R w Kq - 0 1"]\n\n1. O-O *\n' > games.pgn
  $ spots 'position("rk6/8/8/8/8/8/8/5K1R w Kq -")' 'position("rk6/8/8/8/8/8/8/5K1R w - -")' 'move("O-O")' 'uci = "f1h1"'
  position("rk6/8/8/8/8/8/8/5K1R w Kq -") -> 1:0
  position("rk6/8/8/8/8/8/8/5K1R w - -") ->
  move("O-O") -> 1:1
  uci = "f1h1" -> 1:1
