/* Text without regard to accents or case, the same in every locale. Any bytes give valid UTF-8. */
#ifndef PGNQ_BASE_FOLD_H
#define PGNQ_BASE_FOLD_H

#include "base/buffer.h"

/* The one or two ASCII letters that stand for a character outside ASCII, or none. No character past
 * FOLD_LAST_LETTER has any. */
enum { FOLD_LAST_LETTER = 0xFB02 };
Text fold_letter(uint32_t code);

/* Appends `text` with Latin letters made plain, each in its own case: "Łódź" gives "Lodz" and
 * "Groß" gives "Gross". Combining accents are dropped, and other scripts stay as they are. */
void fold_accents(Buffer *out, Text text);

/* As above, and in lower case: Latin, Greek, Cyrillic and Armenian. */
void fold_text(Buffer *out, Text text);

#endif
