#include "game/date.h"

enum { MONTHS = 12, LONGEST_MONTH = 31, A_LEAP_YEAR = 2000 };

/* One of a date's three numbers, with each ? read as 0 and as 9. */
typedef struct DateField {
    unsigned least;
    unsigned most;
    size_t size;
} DateField;

unsigned days_in_month(unsigned year, unsigned month) {
    static const uint8_t days[MONTHS] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
        return 29;
    return month >= 1 && month <= MONTHS ? days[month - 1] : 0;
}

/* Nearly every date is all digits and points, and is checked eight bytes at a time. */
static bool read_whole(Text text, Date *date) {
    if (text.size != strlen("2024.05.11"))
        return false;
    uint64_t head = load_word(text.data) ^ load_word("0000.00.");
    unsigned tens = (uint8_t)text.data[8] ^ '0';
    unsigned ones = (uint8_t)text.data[9] ^ '0';
    uint64_t past_nine = head + UINT64_C(0x0006060006060606);
    if (((head | past_nine) & UINT64_C(0xFFF0F0FFF0F0F0F0)) || ones > 9)
        return false;
    uint64_t pairs = head * 10 + (head >> 8);
    unsigned year = 100U * (uint8_t)pairs + (uint8_t)(pairs >> 16);
    unsigned month = (uint8_t)(pairs >> 40);
    unsigned day = 10 * tens + ones;
    if (year == 0 || day == 0 || day > days_in_month(year, month))
        return false;
    *date = (Date){(uint16_t)year, (uint8_t)month, (uint8_t)day, (uint16_t)year, (uint16_t)year};
    return true;
}

static DateField take_part(Text *text) {
    DateField part = {0};
    for (; part.size < min_size(text->size, 4); part.size++) {
        char c = text->data[part.size];
        if (c != '?' && !is_digit(c))
            break;
        part.least = 10 * part.least + (c == '?' ? 0U : (unsigned)(c - '0'));
        part.most = 10 * part.most + (c == '?' ? 9U : (unsigned)(c - '0'));
    }
    *text = text_skip(*text, part.size);
    return part;
}

/* How many parts the text consists of, or 0 if it is anything else. */
static size_t split(Text text, DateField parts[3]) {
    for (size_t count = 0; count < 3;) {
        parts[count] = take_part(&text);
        if (parts[count++].size == 0)
            return 0;
        if (text.size == 0)
            return count;
        if (text.data[0] != '.' && text.data[0] != '-' && text.data[0] != '/')
            return 0;
        text = text_skip(text, 1);
    }
    return 0;
}

static unsigned known(DateField part) {
    return part.least == part.most ? part.least : 0;
}

static bool is_zero(DateField part) {
    return part.size && part.most == 0;
}

static void set_year(Date *date, DateField year) {
    if (year.size != 4 || is_zero(year))
        return;
    date->year = (uint16_t)known(year);
    date->first_year = (uint16_t)year.least;
    date->last_year = (uint16_t)year.most;
}

static DateStatus read_parts(Text text, Date *date) {
    DateField parts[3] = {{0}};
    size_t count = split(text, parts);
    DateField year = parts[0];
    DateField month = parts[1];
    DateField day = parts[2];
    set_year(date, year.size == 4 ? year : day);
    bool year_is_clear = year.size == 4 || (year.least == 0 && year.most != 0 && day.least == 0);
    if (count == 0 || !year_is_clear || month.size > 2 || (day.size > 2 && day.least))
        return DATE_UNREADABLE;
    unsigned longest = known(month)
                           ? days_in_month(date->year ? date->year : A_LEAP_YEAR, known(month))
                           : LONGEST_MONTH;
    if (month.least > MONTHS || day.least > longest)
        return DATE_IMPOSSIBLE;
    date->month = (uint8_t)known(month);
    date->day = (uint8_t)known(day);
    bool standard = year.size == 4 && month.size == 2 && day.size == 2 && text.data[4] == '.' &&
                    text.data[7] == '.' && !is_zero(year) && !is_zero(month) && !is_zero(day);
    return standard ? DATE_STANDARD : DATE_LOOSE;
}

/* The month that an English name or its first three letters stand for, or 0. */
static unsigned month_of_name(Text word) {
    static const char *const names[MONTHS] = {"january",   "february", "march",    "april",
                                              "may",       "june",     "july",     "august",
                                              "september", "october",  "november", "december"};
    for (unsigned i = 0; word.size >= 3 && i < MONTHS; i++)
        if (word.size <= strlen(names[i]) && text_equal_nocase(word, (Text){names[i], word.size}))
            return i + 1;
    return 0;
}

/* A run of digits or of letters, after any signs that part it from the last. */
static Text take_field(Text *rest) {
    while (rest->size > 0 &&
           (is_space(rest->data[0]) || (rest->data[0] && strchr(",./-", rest->data[0]))))
        *rest = text_skip(*rest, 1);
    Text field = {rest->data, 0};
    bool (*fits)(char) = rest->size > 0 && is_digit(rest->data[0]) ? is_digit : is_letter;
    while (field.size < rest->size && fits(rest->data[field.size]))
        field.size++;
    *rest = text_skip(*rest, field.size);
    return field;
}

static unsigned small_number(Text field) {
    uint64_t number;
    return field.size <= 4 && text_to_unsigned(field, &number) ? (unsigned)number : 0;
}

/* A time of day may follow, as in "2023-12-25T18:00:00Z". */
static bool ends_date(Text rest) {
    return rest.size == 0 ||
           ((rest.data[0] == 'T' || is_space(rest.data[0])) && text_find(rest, ":"));
}

/* A whole date in another form, if it has one reading: 20231225, 25.12.2023, 12/25/2023,
 * 25 Dec 2023, but not 05.11.2023. */
static bool read_other_form(Text text, Date *date) {
    Text fields[3] = {take_field(&text)};
    if (fields[0].size == strlen("20231225")) {
        fields[1] = (Text){fields[0].data + 4, 2};
        fields[2] = (Text){fields[0].data + 6, 2};
        fields[0].size = 4;
    } else {
        fields[1] = take_field(&text);
        fields[2] = take_field(&text);
    }
    bool year_leads = fields[0].size == 4 && is_digit(fields[0].data[0]);
    unsigned year = small_number(fields[year_leads ? 0 : 2]);
    Text first = fields[year_leads];
    Text second = fields[year_leads + 1];
    bool day_leads = !year_leads && (month_of_name(second) || small_number(first) > MONTHS);
    Text month_field = day_leads ? second : first;
    unsigned month = month_of_name(month_field) + small_number(month_field);
    unsigned day = small_number(day_leads ? first : second);
    bool is_clear = year_leads || month_of_name(month_field) || day > MONTHS || day == month;
    if (!is_clear || !ends_date(text) || year < 1000 || day == 0 ||
        day > days_in_month(year, month))
        return false;
    *date = (Date){(uint16_t)year, (uint8_t)month, (uint8_t)day, (uint16_t)year, (uint16_t)year};
    return true;
}

DateStatus date_read(Text text, Date *date) {
    if (LIKELY(read_whole(text, date)))
        return DATE_STANDARD;
    *date = DATE_UNKNOWN;
    text = text_trim(text);
    DateStatus status = text.size == 0 || text_is(text, "-") ? DATE_LOOSE : read_parts(text, date);
    return status == DATE_UNREADABLE && read_other_form(text, date) ? DATE_LOOSE : status;
}

uint32_t date_earliest(Date date) {
    return 10000U * date.first_year + 100U * (date.month ? date.month : 1) +
           (date.day ? date.day : 1);
}

uint32_t date_latest(Date date) {
    unsigned month = date.month ? date.month : MONTHS;
    return 10000U * date.last_year + 100U * month +
           (date.day ? date.day : days_in_month(date.last_year, month));
}

static bool parts_agree(unsigned a, unsigned b) {
    return a == b || a == 0 || b == 0;
}

bool dates_agree(Date a, Date b) {
    return a.first_year <= b.last_year && b.first_year <= a.last_year &&
           parts_agree(a.month, b.month) && parts_agree(a.day, b.day);
}

/* The digits on which two bounds agree, and ? for the rest. */
static void write_part(char *out, size_t size, unsigned least, unsigned most) {
    for (; size > 0; size--, least /= 10, most /= 10)
        out[size - 1] = (char)(least == most ? '0' + least % 10 : '?');
}

DateText date_text(Date date) {
    DateText form = {"????.??.??"};
    write_part(form.text, 4, date.first_year, date.last_year);
    write_part(form.text + strlen("2024."), 2, date.month, date.month ? date.month : 99);
    write_part(form.text + strlen("2024.05."), 2, date.day, date.day ? date.day : 99);
    return form;
}
