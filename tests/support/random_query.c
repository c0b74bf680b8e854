#include "support/random_query.h"

#include "chess/fen.h"
#include "chess/moves.h"
#include "chess/notation.h"
#include "support/positions.h"

#define PICK(random, array) ((array)[random_below(random, COUNT_OF(array))])

static const char *const starts[] = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/pp1p1ppp/8/2pP4/4p3/8/PPP2PPP/R3K2R w KQkq c6 0 9",
    "4k3/1P6/8/8/2r5/8/5p2/R2K4 b - - 90 40",
    "7k/8/5KQ1/8/8/8/8/8 w - - 0 1",
    "3rk3/3p4/8/8/8/8/3P4/3RK3 w - - 0 1",
};

static const char *const conditions[] = {
    "check",
    "checkmate",
    "stalemate",
    "final",
    "capture",
    "promotion",
    "castling",
    "en_passant",
    "can_claim",
    "white_cannot_win",
    "valid",
    "true",
    "check = capture",
    "ply < 9",
    "ply = plies - 1",
    "plies > 30",
    "halfmoves >= 3",
    "repetitions > 1",
    "turn = 'white'",
    "balance > 0",
    "abs(balance) >= 3",
    "ending = 'none'",
    "result = 1-0",
    "Result != 0-1",
    "elo > 2050",
    "WhiteElo - BlackElo > 0",
    "White = 'Player A'",
    "Black ~ 'b$'",
    "player ~ 'a$'",
    "player !~ 'a$'",
    "player = 'Player B'",
    "player != 'Player B'",
    "player > 'Player A'",
    "player in ('Player A', 'x', 'y', 'z')",
    "player not in ('Player A', 'x', 'y', 'z')",
    "White not in ('Player B', 'x', 'y', 'z')",
    "winner = 'Player A'",
    "has(BlackElo)",
    "material = 'KRPvKR'",
    "material = 'KRPvKRP'",
    "material != 'KQvK'",
    "material = 'KvK'",
    "material ~ 'QR+v'",
    "after('')",
    "after('1. e4')",
    "after('1. a3')",
    "after('1. a3 a6')",
    "position('4k3/1P6/8/8/2r5/8/5p2/R2K4')",
    "position('3rk3/3p4/8/8/8/8/3P4/3RK3 b')",
    "pawns('8/3p4/8/8/8/8/3P4/8')",
    "pawns('8/3p4/8/8/3P4/8/8/8')",
    "pawns('8/8/8/8/8/8/8/8')",
    "pawns('8/pppppppp/8/8/8/P7/1PPPPPPP/8')",
    "pieces('Pd2 pd7')",
    "pieces('Pd4')",
    "pieces('_e1')",
    "pieces('Ke1 [Qq]')",
    "pieces('[_P]d2')",
    "pieces('ka-h1-6')",
    "count('Q')",
    "balance in (0, -1, 5, 9)",
    "WhiteElo in (0, 1, 2000, 2100.0)",
    "count('P[c1-8,e1-8]') = 0",
    "count('[pr]d1-8') < 1",
    "not count('Pd2')",
    "count('Pd2') != 0",
    "count('pd7') <= 1",
    "isolated('pd7') = 1",
    "count('[Nn]') = 1",
    "count('Pd2')",
    "count('[Pp]') < 9",
    "count('_') > 58",
    "count('pa-h7') = 1",
    "pinned('[Aa]')",
    "passed('P')",
    "passed('pf2')",
    "isolated('Pd2')",
    "doubled('p') >= 2",
    "attacks('R', 'a')",
    "attacks('a', '_d4')",
    "attacks('A', 'e4')",
    "move('a3')",
    "move('Kd7')",
    "move('O-O')",
    "move('e1g1')",
    "move('dxc6')",
    "move('b8=Q')",
    "move('Rxd7')",
    "move('R1d2')",
    "move('--')",
    "move('Qg7#')",
    "san ~ '[1-3][+]'",
    "uci ~ '^.2'",
    "next_san ~ '[78]'",
    "next_uci = 'a2a3'",
    "fen ~ '^r.* b '",
    "hash < '8'",
    "moves ~ '^a3'",
    "moves_uci ~ '1$'",
    "eco = 'A00'",
    "nag = 2",
    "nag != 2",
    "comment ~ 'note'",
    "clock < 30",
    "eval > 0.5",
    "mate < 0",
    "win_percent > 60",
    "win_loss > 10",
};

void random_query(Random *random, size_t depth, Buffer *out) {
    static const char *const wrappers[] = {"not (", "flip(", "flip(", "ever(", "never("};
    static const char *const joiners[] = {" and ", " and ", " or ", " or ", " next ", " then "};
    size_t form = depth ? random_below(random, 10) : 0;
    if (form < 2) {
        buffer_add(out, PICK(random, conditions));
        return;
    }
    buffer_add(out, form < 5 ? PICK(random, wrappers) : "(");
    random_query(random, depth - 1, out);
    if (form == 5) {
        buffer_printf(out, " for %zu", 1 + random_below(random, 5));
    } else if (form > 5) {
        buffer_add(out, PICK(random, joiners));
        random_query(random, depth - 1, out);
    }
    buffer_add_char(out, ')');
}

typedef struct Scribe {
    Random *random;
    bool mirrored;
    Buffer *out;
} Scribe;

static void write_notes(const Scribe *scribe) {
    int sign = scribe->mirrored ? -1 : 1;
    for (size_t kind = 0; (kind = random_below(scribe->random, 9)) < 5;) {
        int number = (int)random_below(scribe->random, 7) - 3;
        if (kind == 0)
            buffer_printf(scribe->out, "$%d ", number + 4);
        else if (kind == 1)
            buffer_printf(scribe->out, "{a note [%%clk 0:00:%d0]} ", number + 3);
        else
            buffer_printf(scribe->out, "{[%%eval %s%d]} ", kind == 2 ? "#" : "", sign * number);
    }
}

/* Half of the moves are among the first two, so that games share positions and repeat them. */
static bool choose_move(Random *random, const Position *position, Move *move) {
    MoveList list;
    moves_generate(position, &list);
    if (!position_in_check(position) && random_below(random, list.count ? 40 : 2) == 0) {
        *move = (Move){.kind = MOVE_NULL};
        return true;
    }
    if (list.count)
        *move = list.moves[random_below(random, random_below(random, 2) ? list.count
                                                                        : min_size(list.count, 2))];
    return list.count > 0;
}

static void write_line(const Scribe *scribe, Position position, size_t plies, size_t depth) {
    for (Move move; plies > 0 && choose_move(scribe->random, &position, &move); plies--) {
        Position shown = scribe->mirrored ? position_flipped(&position) : position;
        MoveText text =
            move_text(&shown, scribe->mirrored ? move_flipped(move) : move, NOTATION_SAN);
        buffer_printf(scribe->out, "%s ", text.text);
        write_notes(scribe);
        while (depth < 3 && move.kind != MOVE_NULL && random_below(scribe->random, 9) == 0) {
            buffer_add(scribe->out, "( ");
            write_line(scribe, position, 1 + random_below(scribe->random, 5), depth + 1);
            buffer_add(scribe->out, ") ");
        }
        position_play(&position, move);
    }
}

void random_annotated_game(Random *random, bool mirrored, Buffer *out) {
    static const char *const names[] = {"Player A", "Player B", "?"};
    static const char *const ratings[] = {"2000", "2100", "2200", "0"};
    static const char *const results[][2] = {{"1-0", "0-1"}, {"0-1", "1-0"}, {"*", "*"}};
    Position start = position_of(PICK(random, starts));
    Position shown = mirrored ? position_flipped(&start) : start;
    const char *result = PICK(random, results)[mirrored];
    buffer_add(out, "[Event \"?\"]\n");
    for (Color color = WHITE; color <= BLACK; color++) {
        const char *side = color_name(mirrored ? opposite(color) : color);
        buffer_printf(out, "[%s \"%s\"]\n", side, PICK(random, names));
        buffer_printf(out, "[%sElo \"%s\"]\n", side, PICK(random, ratings));
    }
    buffer_printf(out, "[Result \"%s\"]\n", result);
    size_t fault = random_below(random, 20);
    if (fault == 0)
        buffer_add(out, "[Variant \"Atomic\"]\n");
    if (!position_equal(&shown, position_start()))
        buffer_printf(out, "[FEN \"%s\"]\n", fen_text(&shown).text);
    buffer_add_char(out, '\n');
    Scribe scribe = {random, mirrored, out};
    write_notes(&scribe);
    write_line(&scribe, start, random_below(random, 60), 0);
    buffer_printf(out, "%s%s\n\n", fault == 1 ? "Kz9 " : "", result);
}
