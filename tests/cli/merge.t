test_reports.py holds merged parts to the whole. These are the inputs that merge refuses.

  $ cp "$TESTDATA/report/club.pgn" .
  $ pgnq stats --by Event --format json club.pgn -o event.json
  $ pgnq stats --by player --format json club.pgn -o player.json
  $ pgnq tree --depth 2 --format json club.pgn -o tree.json

Parts of different reports.

  $ pgnq merge event.json player.json
  2> pgnq: player.json:1:449: this group has another --by than those before it
  [2]
  $ pgnq merge event.json tree.json
  2> pgnq: tree.json:1:125: statistics and trees cannot be merged together
  [2]
  $ pgnq tree --format json club.pgn | pgnq merge tree.json -
  2> pgnq: -:1:125: this tree has another --depth than those before it
  [2]
  $ pgnq tree --after e4 --depth 2 --format json club.pgn | pgnq merge tree.json -
  2> pgnq: -:1:127: this tree starts from another position than those before it
  [2]
  $ pgnq merge --format pgn event.json
  2> pgnq: --format pgn is for trees, and these are statistics
  [2]
  $ pgnq merge --format csv tree.json
  2> pgnq: --format csv is for statistics, and these are trees
  [2]
  $ pgnq merge --sort key tree.json
  2> pgnq: --sort is for statistics, and these are trees
  [2]

Files that are something else, cut off, or missing. Nothing is written.

  $ pgnq merge club.pgn
  2> pgnq: club.pgn:1:1: this is not what stats or tree writes with --format json
  [2]
  $ pgnq export --to jsonl --fields White club.pgn | pgnq merge
  2> pgnq: -:1:21: this is not what stats or tree writes with --format json
  [2]
  $ head -c 200 tree.json | pgnq merge
  2> pgnq: -:1:201: the JSON is cut off
  [2]
  $ pgnq merge event.json gone.json -o out.txt; ls out.txt 2>/dev/null
  2> pgnq: gone.json: cannot open: No such file or directory
  [2]

Counts that cannot be true.

  $ sed 's/"games":3/"games":-3/' event.json | pgnq merge
  2> pgnq: -:1:349: "games" is not a count
  [2]
  $ sed 's/"games":3/"games":1e3/' event.json | pgnq merge
  2> pgnq: -:1:28: bad JSON: expected a string, a plain number, true, false or null
  [2]
  $ sed 's/"games":3/"games":2/' event.json | pgnq merge
  2> pgnq: -:1:348: there are more results than games
  [2]
  $ sed 's/"games":3/"games":9007199254740991/' event.json | pgnq merge event.json -
  2> pgnq: -:1:363: the counts are too large to add up
  [2]
  $ sed 's/"checkmate":1/"checkmate":2/' event.json | pgnq merge
  2> pgnq: -:1:348: there are more endings than games
  [2]
  $ sed 's/"elo_sum"/"sum"/' event.json | pgnq merge
  2> pgnq: -:1:344: "elo_sum" is missing
  [2]
  $ sed 's/"elo_count":1/"elo_count":0/' event.json | pgnq merge
  2> pgnq: -:2:348: "elo_count" does not fit the other counts
  [2]
  $ sed 's/"wins":3/"wins":4/' player.json | pgnq merge
  2> pgnq: -:1:449: the wins and losses do not fit the results
  [2]
  $ sed 's/"e4"/"e5"/' tree.json | pgnq merge
  2> pgnq: -:1:239: "e5" is not one legal move in rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
  [2]
  $ sed 's/"depth":2/"depth":1/' tree.json | pgnq merge
  2> pgnq: -:1:240: the moves go deeper than "depth" says
  [2]
  $ sed 's/"depth":2/"depth":5000/' tree.json | pgnq merge
  2> pgnq: -:1:128: "depth" must be from 1 to 1000
  [2]
  $ sed 's/"games":5/"games":4/' tree.json | pgnq merge
  2> pgnq: -:1:590: the moves have more games than their position
  [2]

Bad strings.

  $ sed 's/Club/\\ud800/' event.json | pgnq merge
  2> pgnq: -:1:18: bad JSON: expected an escape such as \n or \u00e9
  [2]
  $ sed 's/Club/\xff/' event.json | pgnq merge
  2> pgnq: -:1:13: bad JSON: a string is not UTF-8
  [2]

Empty parts add nothing, and parts may be compressed.

  $ : > empty.json
  $ pgnq merge empty.json
  2> pgnq: the inputs are empty
  $ gzip -k event.json
  $ pgnq merge empty.json event.json event.json.gz
  Event  Games  White  Draws  Black   Score   Elo  Plies  Mates  Rule draws
  Club       6      2      2      2   50.0%  1905    6.7      2           2
  Open       4      2      0      0  100.0%  2021    3.0      0           0
