#include "chess/notation.h"

static char *write_string(char *out, const char *string) {
    while (*string)
        *out++ = *string++;
    return out;
}

static char *write_uci(char *out, const Position *position, Move move) {
    if (move.kind == MOVE_NULL)
        return write_string(out, "0000");
    bool by_king_steps = move.kind == MOVE_CASTLING && !position->chess960;
    out = write_square(out, move.from);
    out = write_square(out, by_king_steps ? castling_king_target(move) : move.to);
    if (move.promotion != EMPTY)
        *out++ = to_lower(piece_letter(move.promotion));
    return out;
}

/* Writes `c` and keeps it only if it is wanted, which spares a branch that is hard to predict. */
static char *write_if(char *out, bool wanted, char c) {
    *out = c;
    return out + wanted;
}

char *write_move(char *out, const Position *position, Move move, Notation notation) {
    if (notation == NOTATION_UCI)
        return write_uci(out, position, move);
    if (move.kind == MOVE_NULL)
        return write_string(out, "--");
    if (move.kind == MOVE_CASTLING)
        return write_string(out, move.to > move.from ? "O-O" : "O-O-O");
    San san = san_of_move(position, move);
    bool is_long = notation == NOTATION_LAN;
    out = write_if(out, san.piece != PAWN, piece_letter(san.piece));
    out = write_if(out, is_long || san.from_file != SAN_NOT_GIVEN, file_letter(move.from));
    out = write_if(out, is_long || san.from_rank != SAN_NOT_GIVEN, rank_digit(move.from));
    out = write_if(out, is_long || san.capture, san.capture ? 'x' : '-');
    out = write_square(out, move.to);
    if (move.promotion != EMPTY) {
        *out++ = '=';
        *out++ = piece_letter(move.promotion);
    }
    return out;
}

char *write_check_mark(char *out, const Position *after) {
    CheckMark mark = check_mark(after);
    return write_if(out, mark != MARK_NONE, mark == MARK_MATE ? '#' : '+');
}

static void write_marked_move(char *out, const Position *position, Move move, Notation notation) {
    out = write_move(out, position, move, notation);
    if (notation != NOTATION_UCI) {
        Position after = *position;
        position_play(&after, move);
        out = write_check_mark(out, &after);
    }
    *out = '\0';
}

static char *write_number(char *out, const Position *position) {
    out = write_unsigned(out, position->move_number);
    return write_string(out, position->turn == WHITE ? "." : "...");
}

MoveText move_text(const Position *position, Move move, Notation notation) {
    MoveText result = {""};
    write_marked_move(result.text, position, move, notation);
    return result;
}

MoveText move_numbered_text(const Position *position, Move move) {
    MoveText result = {""};
    write_marked_move(write_string(write_number(result.text, position), " "), position, move,
                      NOTATION_SAN);
    return result;
}

MoveText move_number_text(const Position *position) {
    MoveText result = {""};
    *write_number(result.text, position) = '\0';
    return result;
}
