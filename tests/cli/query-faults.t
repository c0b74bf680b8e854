A bad query gets its cause, a caret and status 2, before any input is opened.

  $ pgnq find 'white = carlsen' gone.pgn
  2> pgnq: bad query: there is no value white; did you mean White?
  2>   white = carlsen
  2>   ^~~~~
  [2]
  $ bad() { for q; do pgnq find -- "$q" gone.pgn 2>&1; test $? = 2 || echo 'NOT REFUSED'; done; }

Names.

  $ bad 'White = carlsen' 'chekmate' 'carlsen' 'rating > 2500' 'postion("8")' 'material("KvK")' 'pinned' \
  >   'check adn capture' 'White contains "a"'
  pgnq: bad query: there is no value carlsen; for text, write "carlsen"
    White = carlsen
            ^~~~~~~
  pgnq: bad query: there is no value chekmate; did you mean checkmate?
    chekmate
    ^~~~~~~~
  pgnq: bad query: there is no value carlsen; a name is found with player ~ "carlsen"
    carlsen
    ^~~~~~~
  pgnq: bad query: there is no value rating; did you mean elo?
    rating > 2500
    ^~~~~~
  pgnq: bad query: there is no function postion; did you mean position?
    postion("8")
    ^~~~~~~
  pgnq: bad query: material is a value, and takes no brackets; compare it with =
    material("KvK")
    ^~~~~~~~
  pgnq: bad query: pinned is a function, as in pinned("n")
    pinned
    ^~~~~~
  pgnq: bad query: expected "and", "or" or the end; did you mean and?
    check adn capture
          ^~~
  pgnq: bad query: to search in a text, write ~
    White contains "a"
          ^~~~~~~~

Grammar.

  $ bad '' 'check and' '(check' 'check)' 'White = "a' 'elo 2500' 'elo in 1' 'elo in [1, 2]' 'check for 0' \
  >   'check not capture' '1 < ply > 3' 'ply @ 3' 'clock < 0:30' 'White = "Łódź" or ply = 3x'
  pgnq: bad query: the query is empty
    
    ^
  pgnq: bad query: expected a value at the end
    check and
             ^
  pgnq: bad query: this bracket is never closed
    (check
    ^
  pgnq: bad query: this bracket closes nothing
    check)
         ^
  pgnq: bad query: this quote is never closed
    White = "a
            ^
  pgnq: bad query: expected a sign such as = or ~, not 2500
    elo 2500
        ^~~~
  pgnq: bad query: expected a list such as (1, 2), not 1
    elo in 1
           ^
  pgnq: bad query: a list goes in round brackets, and a set of pieces in quotes
    elo in [1, 2]
           ^
  pgnq: bad query: expected a number of positions from 1, not 0
    check for 0
              ^
  pgnq: bad query: join the two conditions, as in check and not capture
    check not capture
          ^~~
  pgnq: bad query: join two comparisons with "and"
    1 < ply > 3
            ^
  pgnq: bad query: @ means nothing here; put text in quotes
    ply @ 3
        ^
  pgnq: bad query: write a time in seconds, and a result as 1-0
    clock < 0:30
            ^
  pgnq: bad query: this is no number; put text in quotes
    White = "Łódź" or ply = 3x
                            ^~

Types.

  $ bad 'plies' 'mate' 'Carlsen' '"carlsen"' '1-0' 'elo > "high"' 'san = 3' 'result > 1-0' \
  >   'year > 2020-01-01' 'Date > 202001' 'Date > 2020-02-30' 'Date > 31.01.2020' 'turn + 1 = 2' \
  >   'check ~ "a"' 'White ~ Black' 'TimeControl = 180+2' 'nag + 1 = 2' '"White" = "a"'
  pgnq: bad query: plies is a number, not a condition; compare it
    plies
    ^~~~~
  pgnq: bad query: mate is a number, not a condition; it counts the moves in [%eval #3]; did you mean checkmate?
    mate
    ^~~~
  pgnq: bad query: a tag by itself is no condition; compare it, write has(Carlsen), or find a name with player ~ "Carlsen"
    Carlsen
    ^~~~~~~
  pgnq: bad query: text by itself is no condition; say where to look, as in player ~ "carlsen"
    "carlsen"
    ^~~~~~~~~
  pgnq: bad query: a result by itself is no condition; compare it, as in result = 1-0
    1-0
    ^~~
  pgnq: bad query: elo is a number, and cannot be compared with text
    elo > "high"
          ^~~~~~
  pgnq: bad query: san is text, and cannot be compared with a number; put text in quotes
    san = 3
          ^
  pgnq: bad query: this has no order; compare it with = or !=
    result > 1-0
             ^~~
  pgnq: bad query: year is a number, and cannot be compared with a date; did you mean Date?
    year > 2020-01-01
           ^~~~~~~~~~
  pgnq: bad query: write a date as 2020-01-31, a month as 2020-01 or a year as 2020
    Date > 202001
           ^~~~~~
  pgnq: bad query: the calendar has no such day
    Date > 2020-02-30
           ^~~~~~~~~~
  pgnq: bad query: write a date as year, month and day: 2020-01-31
    Date > 31.01.2020
           ^~~~~~~~~~
  pgnq: bad query: turn is text, not a number
    turn + 1 = 2
    ^~~~
  pgnq: bad query: check is true or false, and ~ searches text
    check ~ "a"
    ^~~~~
  pgnq: bad query: ~ takes a regular expression in quotes, such as "Black"
    White ~ Black
            ^~~~~
  pgnq: bad query: a time control goes in quotes: "180+2"
    TimeControl = 180+2
                  ^~~~~
  pgnq: bad query: nag can be several numbers, so it can only be compared
    nag + 1 = 2
    ^~~
  pgnq: bad query: this is text; a tag has no quotes, or is written tag("White")
    "White" = "a"
    ^~~~~~~

Strings that a value can never be, and bad arguments.

  $ bad 'ending = "mate"' 'ending = "threefold"' 'turn = "red"' 'result = "won"' 'material = "KR*vK"' \
  >   'White ~ "a(b"' 'position("8/8")' 'after("1. e4 e4")' 'move("e9")' 'move("Nf3!")' 'move(e4)' \
  >   'pieces("Pd4 Nf9")' 'pieces("e4")' 'count("Qq")' 'count("Q q")' 'attacks("N")'
  pgnq: bad query: ending is one of checkmate, stalemate, insufficient-material, dead-position, fivefold-repetition, seventy-five-move, threefold-repetition, fifty-move, none
    ending = "mate"
             ^~~~~~
  pgnq: bad query: there is no such ending; did you mean "threefold-repetition"?
    ending = "threefold"
             ^~~~~~~~~~~
  pgnq: bad query: a side is "white" or "black"
    turn = "red"
           ^~~~~
  pgnq: bad query: a result is 1-0, 0-1, 1/2-1/2 or *
    result = "won"
             ^~~~~
  pgnq: bad query: material is written as in "KRPvKR"; for a pattern, use ~
    material = "KR*vK"
               ^~~~~~~
  pgnq: bad query: in the regular expression: missing closing parenthesis
    White ~ "a(b"
                ^
  pgnq: bad query: this is no FEN: it has 2 ranks, not 8
    position("8/8")
             ^~~~~
  pgnq: bad query: 1... e4 is illegal: no black pawn can reach e4
    after("1. e4 e4")
          ^~~~~~~~~~
  pgnq: bad query: this is no move; write one move, such as Nf3, exd5, O-O or e8=Q
    move("e9")
         ^~~~
  pgnq: bad query: this is no move; a glyph is a value of its own, as in move("Nf3") and nag = 1
    move("Nf3!")
         ^~~~~~
  pgnq: bad query: there is no value e4; for text, write "e4"
    move(e4)
         ^~
  pgnq: bad query: expected squares such as d4, a-h7, d1-8 or [c1-8,e1-8]
    pieces("Pd4 Nf9")
                  ^
  pgnq: bad query: say what stands there: Pe4 is a white pawn, [Aa]e4 any piece, and _e4 an empty square
    pieces("e4")
            ^
  pgnq: bad query: several pieces go in brackets, as in [Qq]
    count("Qq")
            ^
  pgnq: bad query: only one set fits here; join pieces as in [Qq], and squares as in P[d4,e4]
    count("Q q")
             ^
  pgnq: bad query: attacks takes two arguments, as in attacks("N", "[kq]")
    attacks("N")
    ^~~~~~~~~~~~

A query from a file names the line, and control characters are escaped.

  $ printf 'check # first\nand\tcapture \033[2J\n' > a.query
  $ pgnq find -f a.query gone.pgn
  2> pgnq: bad query, line 2: \x1B means nothing here; put text in quotes
  2>   and capture \x1B[2J
  2>               ^~~~
  [2]

Limits.

  $ repeat() { yes "$1" | head -n "$2" | tr -d '\n'; }
  $ echo '1. e4 *' | pgnq find -c "$(repeat '(' 200)final$(repeat ')' 200)"
  1
  $ bad "$(repeat '(' 50000)check" "$(repeat 'not ' 201)check" "$(repeat 'check next ' 3000)check" \
  >   "$(repeat 'flip(count("Q") and ' 40)check$(repeat ')' 40)" | grep pgnq
  pgnq: bad query: a query nests 200 deep at most
  pgnq: bad query: a query nests 200 deep at most
  pgnq: bad query: a chain has 2000 steps at most
  pgnq: bad query: the query expands past 100,000 steps; flips, shifts, quantifiers and definitions multiply when they nest
  $ printf '[Event "%s!"]\n\n*\n' "$(repeat a 60)" | pgnq find 'Event ~ "^(a|aa)+$"'
  2> pgnq: -:1:1: game 1: the regular expression "^(a|aa)+$" takes too much work: match limit exceeded
  [2]

Lists of values.

  $ pgnq export --fields 'White,plys' gone.pgn
  2> pgnq: bad --fields: there is no value plys; did you mean ply?
  2>   White,plys
  2>         ^~~~
  [2]
  $ pgnq export --fields player gone.pgn
  2> pgnq: bad --fields: a game has two players; use White, Black, winner or loser
  2>   player
  2>   ^~~~~~
  [2]
  $ pgnq export --fields 'White Black' gone.pgn
  2> pgnq: bad --fields: expected a comma, not Black
  2>   White Black
  2>         ^~~~~
  [2]
  $ pgnq export --at match gone.pgn
  2> pgnq: --at match needs a query: add --where
  [2]

Definitions, quantifiers and whole positions.

  $ bad 'def 1 = check; check' 'def f(a, a) = a; check' 'def f(a = a; check' 'def check = true; check' \
  >   'def f = check' 'def f(a) = a; f(1, 2)' 'some("P", check)' 'there(check)' 'count(up("K", 2, 1)) = 1' \
  >   'distance("8/8") = 1' 'fen = "8/8/8/8/8/8/8/8 w"' | grep pgnq
  pgnq: bad query: expected a name, as in def hit(s) = s & to;
  pgnq: bad query: two parameters have this name
  pgnq: bad query: expected a comma or a closing bracket, as in def hit(s) = s & to;
  pgnq: bad query: check is built in; choose another name
  pgnq: bad query: the definition of f needs a semicolon at its end
  pgnq: bad query: f takes 1 argument
  pgnq: bad query: some starts with a name and a set, as in some(x in "N", attacked(x) & "q")
  pgnq: bad query: there works only as in echo(there(turn) != turn)
  pgnq: bad query: expected a whole number of steps from 2 to 20000, as in up("K", 1, 2)
  pgnq: bad query: this is no FEN: it has 2 ranks, not 8
  pgnq: bad query: fen has six fields; to find a placement, use position("...")
  $ pgnq stats --fields 'mean(ply) + ply' gone.pgn
  2> pgnq: bad --fields: this is no aggregate; put it in one, such as mean() or max(), or group by it with --by
  2>   mean(ply) + ply
  2>               ^~~
  [2]
