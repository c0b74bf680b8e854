/* Positions as text: FEN, X-FEN, Shredder-FEN and EPD. */
#ifndef PGNQ_CHESS_FEN_H
#define PGNQ_CHESS_FEN_H

#include "base/buffer.h"
#include "chess/position.h"

typedef struct Fen {
    Position position;
    size_t field_count;      /* how many of the six were there */
    char dropped_rights[8];  /* the castling letters that had no rook to use */
    bool dropped_en_passant; /* no pawn can have just passed the square that was named */
} Fen;

/* Fields that are left out are "w - - 0 1", and EPD operations may follow the fourth. The position
 * is Chess960 if `chess960` says so, or if its castling field fits nothing else. The error is an
 * ERROR_USAGE that holds only the reason. */
bool fen_parse(Text text, bool chess960, Fen *fen, Error *error);
/* Reads the first field alone, and asks nothing of the pieces: the result may lack kings, and is
 * only good for comparing squares. */
bool fen_parse_placement(Text text, Position *position, Error *error);

typedef enum EnPassantStyle {
    EN_PASSANT_LEGAL,  /* name the square only when the capture is legal */
    EN_PASSANT_ALWAYS, /* after every double step, as the 1994 standard does */
} EnPassantStyle;

enum { FEN_SIZE = 128 };

/* Each may use FEN_SIZE bytes, and returns the end. An EPD is the first four fields. */
char *write_epd(char *out, const Position *position, EnPassantStyle style);
char *write_fen(char *out, const Position *position, EnPassantStyle style);

typedef struct FenText {
    char text[FEN_SIZE];
} FenText;

FenText fen_text(const Position *position);

#endif
