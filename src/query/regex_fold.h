/* A regular expression is run on text that has been through fold_accents, so its own letters must
 * be made plain too, without changing what its signs mean. */
#ifndef PGNQ_QUERY_REGEX_FOLD_H
#define PGNQ_QUERY_REGEX_FOLD_H

#include "base/buffer.h"

/* Appends the pattern for plain text, as UTF-8: "Groß?" gives "Gro(?:ss)?", and "[äß]" gives
 * "(?:ss|[äaß])". A malformed pattern stays malformed. */
void regex_fold(Buffer *out, Text pattern);

#endif
