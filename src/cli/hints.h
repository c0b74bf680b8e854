/* What to tell someone who types pgn-extract's flags. docs/cookbook.md has the same table. */
#ifndef PGNQ_CLI_HINTS_H
#define PGNQ_CLI_HINTS_H

#include "base/common.h"

/* For a whole argument that pgnq refuses, such as "-Wuci": a line that gives pgnq's way to do it.
 * NULL if pgn-extract has no such flag. */
const char *hint_for_foreign_option(const char *argument);

/* For a --where that is a bare number, as pgn-extract's -w75 gives. NULL for any other query. */
const char *hint_for_foreign_query(const char *query);

#endif
