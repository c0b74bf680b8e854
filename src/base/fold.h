/* Text without regard to accents or case, the same in every locale. Any bytes give valid UTF-8. */
#ifndef PGNQ_BASE_FOLD_H
#define PGNQ_BASE_FOLD_H

#include "base/buffer.h"

/* Appends `text` with Latin letters made plain, each in its own case: "Łódź" gives "Lodz" and
 * "Groß" gives "Gross". Combining accents are dropped, and other scripts stay as they are. */
void fold_accents(Buffer *out, Text text);

/* As above, and in lower case: Latin, Greek, Cyrillic and Armenian. */
void fold_text(Buffer *out, Text text);

#endif
