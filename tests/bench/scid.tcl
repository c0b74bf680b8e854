# tkscid scid.tcl FILE GAME PLY: prints "job seconds" for an import into memory and three searches.
lassign $argv file game ply
proc ::progressCallBack args {}

proc report {job args} {
    set start [clock microseconds]
    {*}$args
    puts "$job [expr {([clock microseconds] - $start) / 1e6}]"
}

# The options that allow any number of each piece, or none, apart from those given.
proc material {most args} {
    set ranges {}
    foreach piece {wq bq wr br wb bb wn bn wm bm wp bp} {
        dict set ranges -$piece [list 0 $most]
    }
    return [dict merge $ranges $args]
}

report import sc_base import [sc_base create MEMORY games] $file
report ending sc_search material {*}[material 0 -wr {1 1} -br {1 1} -wp {1 1}] \
    -flip 1 -filter 2 -length 1
report structure sc_search material {*}[material 9] -flip 0 -filter 2 -length 1 \
    -patt {1 wp d 4} -patt {0 wp c ?} -patt {0 wp e ?} -patt {0 bp d ?}
sc_game load $game
sc_move ply $ply
report position sc_search board 2 Exact 0 0
exit
