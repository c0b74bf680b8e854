/* Any FEN that is accepted is a sound position, reads back from what is written for it, and has
 * moves that read back too. */
#include "chess/fen.h"
#include "chess/moves.h"
#include "chess/notation.h"
#include "fuzz.h"

static void require_move_reads_back(const Position *position, Move move, Notation notation) {
    MoveText text = move_text(position, move, notation);
    San san;
    Move found;
    fuzz_require(san_parse(text_of(text.text), NULL, &san) &&
                     san_resolve(position, san, &found) == SAN_LEGAL && move_equal(found, move),
                 "a written move reads back");
}

static void require_sound_moves(const Position *position) {
    MoveList list;
    moves_generate(position, &list);
    fuzz_require(moves_exist(position) == (list.count > 0), "moves_exist agrees with the list");
    for (size_t i = 0; i < list.count; i++) {
        fuzz_require(move_is_legal(position, list.moves[i]), "a generated move is legal");
        for (Notation notation = NOTATION_SAN; notation <= NOTATION_UCI; notation++)
            require_move_reads_back(position, list.moves[i], notation);
        Position after = *position;
        position_play(&after, list.moves[i]);
        fuzz_require(position_is_sound(&after), "a move leaves a sound position");
    }
}

static void try_fen(Text text, bool chess960) {
    Error error;
    Fen fen;
    Fen again;
    if (!fen_parse(text, chess960, &fen, &error))
        return;
    fuzz_require(position_is_sound(&fen.position), "the position is sound");
    FenText written = fen_text(&fen.position);
    fuzz_require(fen_parse(text_of(written.text), fen.position.chess960, &again, &error) &&
                     position_equal(&fen.position, &again.position) &&
                     position_hash(&fen.position) == position_hash(&again.position) &&
                     fen.position.halfmoves == again.position.halfmoves &&
                     fen.position.move_number == again.position.move_number,
                 "a written FEN reads back");
    require_sound_moves(&fen.position);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {(const char *)data, size};
    Position placement;
    Error error;
    (void)fen_parse_placement(text, &placement, &error);
    try_fen(text, false);
    try_fen(text, true);
    return 0;
}
