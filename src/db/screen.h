/* Passes over games that no index can rule out, at far less cost than the query takes: by the pawns
 * that never left home, and by a bare replay that looks only at a few squares. */
#ifndef PGNQ_DB_SCREEN_H
#define PGNQ_DB_SCREEN_H

#include "db/line.h"
#include "db/plan.h"

enum { SKETCH_PIECE_LIMIT = 4, SCREEN_SKETCH_LIMIT = 8 };

/* Such a piece stands on one of these squares. */
typedef struct SketchPiece {
    Color color;
    PieceType type;
    Bitboard squares;
} SketchPiece;

/* A part of what a position looks like. A zeroed one fits any. */
typedef struct Sketch {
    Bitboard pawns[COLOR_COUNT];
    Bitboard no_pawns[COLOR_COUNT];
    Bitboard occupied;
    Bitboard vacant;
    SketchPiece pieces[SKETCH_PIECE_LIMIT];
    size_t piece_count;
} Sketch;

/* A game can match only if one of its positions fits one of these. With none, any game can. */
typedef struct Screen {
    Sketch sketches[SCREEN_SKETCH_LIMIT];
    size_t count;
    Shortcuts shortcuts;
    unsigned exempt; /* LineFlag bits of the games that it cannot judge */
} Screen;

void screen_compile(Screen *screen, const Query *query, Shortcuts shortcuts);
bool screen_passes(const Screen *screen, StoredLine line);

#endif
