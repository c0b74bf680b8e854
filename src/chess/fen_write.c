#include "chess/fen.h"

/* How a rank is written depends only on which of its squares are occupied. */
typedef struct RankLayout {
    char text[8];      /* the digits for its empty squares, with gaps for the pieces */
    uint8_t places[8]; /* by file: where that piece's letter goes */
    uint8_t size;
} RankLayout;

static RankLayout layouts[256];

__attribute__((constructor)) static void fill_layouts(void) {
    for (unsigned occupied = 0; occupied < COUNT_OF(layouts); occupied++) {
        RankLayout *layout = &layouts[occupied];
        unsigned run = 0;
        for (unsigned file = 0; file < 8; file++) {
            run = (occupied >> file & 1) ? 0 : run + 1;
            layout->size += run <= 1;
            layout->places[file] = (uint8_t)(layout->size - 1);
            layout->text[layout->size - 1] = (char)('0' + run);
        }
    }
}

static char *write_placement(char *out, const Position *position) {
    Bitboard occupied = position_occupied(position);
    char *starts[8];
    const uint8_t *places[8];
    for (unsigned rank = 8; rank-- > 0;) {
        const RankLayout *layout = &layouts[(occupied >> (8 * rank)) & 0xFF];
        starts[rank] = out;
        places[rank] = layout->places;
        memcpy(out, layout->text, sizeof layout->text);
        out += layout->size;
        *out++ = '/';
    }
    static const char letters[COLOR_COUNT][8] = {" PNBRQK", " pnbrqk"};
    for (Color color = WHITE; color <= BLACK; color++)
        for (Bitboard pieces = position->by_color[color]; pieces;) {
            Square square = pop_square(&pieces);
            starts[rank_of(square)][places[rank_of(square)][file_of(square)]] =
                letters[color][position->types[square]];
        }
    return out - 1;
}

/* X-FEN names a rook by its side, unless another rook stands outside it. */
static char castling_letter(const Position *position, Color color, Square rook) {
    Square king = position_king(position, color);
    if (squares_beyond(king, rook) & position_pieces(position, color, ROOK))
        return file_letter(rook);
    return rook > king ? 'k' : 'q';
}

static char *write_castling(char *out, const Position *position) {
    if (!position->castling)
        *out++ = '-';
    for (Color color = WHITE; color <= BLACK; color++)
        for (Bitboard rooks = position->castling & back_rank(color); rooks;) {
            Square rook = last_square(rooks);
            rooks ^= square_bit(rook);
            char letter = castling_letter(position, color, rook);
            *out++ = (char)(color == WHITE ? to_upper(letter) : letter);
        }
    return out;
}

char *write_epd(char *out, const Position *position, EnPassantStyle style) {
    out = write_placement(out, position);
    *out++ = ' ';
    *out++ = "wb"[position->turn];
    *out++ = ' ';
    out = write_castling(out, position);
    *out++ = ' ';
    Square target = style == EN_PASSANT_ALWAYS ? position->passed : position_en_passant(position);
    if (target != NO_SQUARE)
        return write_square(out, target);
    *out++ = '-';
    return out;
}

char *write_fen(char *out, const Position *position, EnPassantStyle style) {
    out = write_epd(out, position, style);
    *out++ = ' ';
    out = write_unsigned(out, position->halfmoves);
    *out++ = ' ';
    return write_unsigned(out, position->move_number);
}

FenText fen_text(const Position *position) {
    FenText result = {""};
    *write_fen(result.text, position, EN_PASSANT_LEGAL) = '\0';
    return result;
}
