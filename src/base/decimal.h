/* Decimal fractions, read and written the same in every locale. */
#ifndef PGNQ_BASE_DECIMAL_H
#define PGNQ_BASE_DECIMAL_H

#include "base/buffer.h"

/* The whole text must be a number such as "12", "-0.5", "+.5" or "3.", with at most 30 digits
 * before the point. */
bool decimal_parse(Text text, double *number);
/* Appends a finite number rounded to six decimals, without zeros at the end: "12", "-0.35". */
void decimal_write(Buffer *out, double number);

#endif
