/* The prefilter for move(): it looks for chains of moves by their pieces and target squares, which
 * the stored codes give without a board. All chains are sought at once, as in shift-and string
 * search. */
#ifndef PGNQ_DB_SEARCH_MOVE_FILTER_H
#define PGNQ_DB_SEARCH_MOVE_FILTER_H

#include "db/search/game_filter.h"

extern const GameFilter move_filter;

#endif
