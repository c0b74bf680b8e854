#include "chess/san.h"

#include "chess/moves.h"

static Bitboard written_origins(San san) {
    return (san.from_file == SAN_NOT_GIVEN ? ~(Bitboard)0 : file_squares(san.from_file)) &
           (san.from_rank == SAN_NOT_GIVEN ? ~(Bitboard)0 : rank_squares(san.from_rank));
}

static PieceType written_piece(const Position *position, San san) {
    return san.piece != EMPTY ? san.piece
                              : position->types[square_at(san.from_file, san.from_rank)];
}

/* "d5" is never a capture, and "xd5" never a step. With a file, the file decides. */
static bool pawn_captures(San san) {
    return san.from_file == SAN_NOT_GIVEN ? san.capture : san.from_file != file_of(san.to);
}

Bitboard san_reach(San san, PieceType type, Color color) {
    Bitboard reach = type == PAWN && !pawn_captures(san)
                         ? pawn_step_origins(color, san.to)
                         : piece_reach(opposite(color), type, san.to);
    return reach & written_origins(san);
}

Bitboard san_origins(const Position *position, San san) {
    PieceType type = written_piece(position, san);
    return san_reach(san, type, position->turn) & position_pieces(position, position->turn, type);
}

/* Coordinates name castling by the king's two steps, or by the king taking its rook. */
static bool names_castling(const Position *position, San san, Move *move) {
    Color us = position->turn;
    Square king = position_king(position, us);
    CastlingSide side = san.kind == SAN_SHORT_CASTLING ? CASTLING_SHORT : CASTLING_LONG;
    if (san.kind == SAN_MOVE) {
        if (written_origins(san) != square_bit(king) || written_piece(position, san) != KING ||
            san.promotion != EMPTY)
            return false;
        side = san.to > king ? CASTLING_SHORT : CASTLING_LONG;
    }
    *move = (Move){king, castling_rook(position, us, side), EMPTY, MOVE_CASTLING};
    if (move->to == NO_SQUARE)
        return false;
    return san.kind != SAN_MOVE || san.to == move->to ||
           (san.to == castling_king_target(*move) && squares_between(king, san.to));
}

static Move move_from(const Position *position, San san, Square from) {
    bool en_passant = position->types[from] == PAWN && san.to == position->passed &&
                      file_of(from) != file_of(san.to);
    return (Move){from, san.to, san.promotion, en_passant ? MOVE_EN_PASSANT : MOVE_NORMAL};
}

SanStatus san_resolve(const Position *position, San san, Move *move) {
    if (san.kind == SAN_NULL) {
        *move = (Move){.kind = MOVE_NULL};
        return position_in_check(position) ? SAN_ILLEGAL : SAN_LEGAL;
    }
    if (names_castling(position, san, move))
        return move_is_legal(position, *move) ? SAN_LEGAL : SAN_ILLEGAL;
    if (san.kind != SAN_MOVE)
        return SAN_ILLEGAL;
    bool names_no_promotion = san.promotion == EMPTY && written_piece(position, san) == PAWN &&
                              has_square(RANK_1 | RANK_8, san.to);
    if (names_no_promotion)
        san.promotion = QUEEN;
    size_t count = 0;
    for (Bitboard origins = san_origins(position, san); origins;) {
        Move candidate = move_from(position, san, pop_square(&origins));
        if (move_is_legal(position, candidate)) {
            *move = candidate;
            count++;
        }
    }
    if (count == 0)
        return SAN_ILLEGAL;
    return count > 1 || names_no_promotion ? SAN_AMBIGUOUS : SAN_LEGAL;
}

bool san_fits(const Position *position, San san, Move move) {
    if (san.kind == SAN_NULL || move.kind == MOVE_NULL)
        return san.kind == SAN_NULL && move.kind == MOVE_NULL;
    Move castling;
    if (move.kind == MOVE_CASTLING)
        return names_castling(position, san, &castling) && move_equal(move, castling);
    return san.kind == SAN_MOVE && san.to == move.to &&
           (san.promotion == EMPTY || san.promotion == move.promotion) &&
           has_square(san_origins(position, san), move.from);
}

San san_of_move(const Position *position, Move move) {
    San san = {.from_file = SAN_NOT_GIVEN, .from_rank = SAN_NOT_GIVEN, .standard = true};
    if (move.kind == MOVE_NULL) {
        san.kind = SAN_NULL;
        return san;
    }
    san.piece = position->types[move.from];
    if (move.kind == MOVE_CASTLING) {
        san.kind = move.to > move.from ? SAN_SHORT_CASTLING : SAN_LONG_CASTLING;
        return san;
    }
    san.to = move.to;
    san.promotion = move.promotion;
    san.capture = move_is_capture(position, move);
    Bitboard rivals = san.piece == PAWN ? 0 : move_rivals(position, move.from, move.to);
    /* The file tells them apart if it can, else the rank, else both. */
    bool share_file = rivals & file_squares(file_of(move.from));
    bool share_rank = rivals & rank_squares(rank_of(move.from));
    if (rivals ? !share_file || share_rank : san.piece == PAWN && san.capture)
        san.from_file = (uint8_t)file_of(move.from);
    if (share_file)
        san.from_rank = (uint8_t)rank_of(move.from);
    return san;
}

CheckMark check_mark(const Position *after) {
    if (!position_in_check(after))
        return MARK_NONE;
    return moves_exist(after) ? MARK_CHECK : MARK_MATE;
}
