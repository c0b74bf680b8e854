/* Games as books, chats and lists of openings lay them out, which the framer must not take for what
 * the same signs mean in PGN. `movetext` runs to the end of the chunk, and `at` lies in it, outside
 * comments. */
#ifndef PGNQ_FORMATS_PGN_READ_LAYOUT_H
#define PGNQ_FORMATS_PGN_READ_LAYOUT_H

#include "formats/pgn/read/lexer.h"

/* The FEN that `text` starts with, or nothing. It has at least the eight ranks. */
Text layout_bare_fen(Text text);

/* Whether the lexer is at "1." and a first move for White. */
bool layout_starts_at_move_one(Lexer lexer);

/* Whether the semicolon at `at` parts moves, as in "1.e4 e5; 2.Nf3", and starts no comment. */
bool layout_semicolon_parts_moves(Text movetext, const char *at, const Language *language);

/* If the star at `at` opens Markdown's emphasis, as in "**1. e4** e5", the last of the stars that
 * close it. Stars before a letter need no partner, nor do several before a digit or at the end of a
 * word: then it is the last of those. Else NULL. */
const char *layout_emphasis_end(Text movetext, const char *at);

/* Whether a game with no marker ends before the byte at `at`: at a Markdown fence or ruler, or at a
 * line feed before a new "1." or a FEN. */
bool layout_ends_game(Text movetext, const char *at, const Language *language);

#endif
