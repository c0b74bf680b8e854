#include "base/decimal.h"

#include <math.h>

enum { WHOLE_DIGIT_LIMIT = 30, DECIMALS_READ = 15, WRITTEN_SCALE = 1000000 };

bool decimal_parse(Text text, double *number) {
    bool negative = text_starts_with(text, "-");
    text = text_skip(text, negative || text_starts_with(text, "+"));
    /* Both are exact up to 15 digits, so their quotient is the nearest double. */
    double digits = 0;
    double scale = 1;
    size_t at = 0;
    for (; at < text.size && is_digit(text.data[at]) && at < WHOLE_DIGIT_LIMIT; at++)
        digits = digits * 10 + (text.data[at] - '0');
    bool has_point = at < text.size && text.data[at] == '.';
    if (has_point) {
        size_t point = at++;
        for (; at < text.size && is_digit(text.data[at]); at++) {
            if (at - point <= DECIMALS_READ) {
                digits = digits * 10 + (text.data[at] - '0');
                scale *= 10;
            }
        }
    }
    *number = (negative ? 0 - digits : digits) / scale;
    return at == text.size && text.size > (size_t)has_point;
}

void decimal_write(Buffer *out, double number) {
    if (fabs(number) >= 1e12) {
        buffer_printf(out, "%.0f", number);
        return;
    }
    uint64_t scaled = (uint64_t)(fabs(number) * WRITTEN_SCALE + 0.5);
    if (number < 0 && scaled > 0)
        buffer_add_char(out, '-');
    buffer_add_unsigned(out, scaled / WRITTEN_SCALE);
    uint64_t rest = scaled % WRITTEN_SCALE;
    if (rest > 0)
        buffer_add_char(out, '.');
    for (uint64_t unit = WRITTEN_SCALE / 10; rest > 0; rest %= unit, unit /= 10)
        buffer_add_char(out, (char)('0' + rest / unit));
}
