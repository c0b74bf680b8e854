/* The piece letters of other languages. */
#ifndef PGNQ_CHESS_LANGUAGE_H
#define PGNQ_CHESS_LANGUAGE_H

#include "base/text.h"
#include "chess/bitboard.h"

typedef struct Language {
    const char *code;       /* ISO 639-1 */
    const char *name;       /* in English */
    const char *letters[5]; /* knight, bishop, rook, queen, king */
} Language;

/* In turn, from 0; NULL past the last. */
const Language *language_at(size_t index);
/* By code or name, in any letter case, or NULL. */
const Language *language_find(Text name);

/* Takes a piece's letter or figurine off the start of `text`, or returns EMPTY. A NULL language is
 * English and German together, which don't clash. */
PieceType language_take_piece(const Language *language, Text *text);

#endif
