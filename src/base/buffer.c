#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

char *buffer_grow(Buffer *buffer, size_t count) {
    /* Reallocating an empty one would copy all the room that it never used. */
    char *kept = buffer->size > 0 ? buffer->data : NULL;
    char *data = count < SIZE_MAX - buffer->size
                     ? array_reallocate(kept, &buffer->capacity, buffer->size + count + 1, 1)
                     : NULL;
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    if (!kept)
        free(buffer->data);
    buffer->data = data;
    return data + buffer->size;
}

void buffer_add_unsigned(Buffer *buffer, uint64_t number) {
    char *room = buffer_room(buffer, DIGITS_SIZE);
    if (room)
        buffer->size += (size_t)(write_unsigned(room, number) - room);
}

void buffer_add_grouped(Buffer *buffer, uint64_t number) {
    char digits[DIGITS_SIZE];
    size_t count = (size_t)(write_unsigned(digits, number) - digits);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            buffer_add_char(buffer, ',');
        buffer_add_char(buffer, digits[i]);
    }
}

void buffer_add_count(Buffer *buffer, uint64_t number, const char *noun) {
    buffer_add_grouped(buffer, number);
    buffer_printf(buffer, " %s%s", noun, number == 1 ? "" : "s");
}

void buffer_add_repeated(Buffer *buffer, char c, size_t count) {
    char *room = buffer_room(buffer, count);
    if (room) {
        memset(room, c, count);
        buffer->size += count;
    }
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list values) {
    va_list again;
    va_copy(again, values);
    int count = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *room = count >= 0 ? buffer_room(buffer, (size_t)count) : NULL;
    if (room && vsnprintf(room, (size_t)count + 1, format, values) == count)
        buffer->size += (size_t)count;
    else
        buffer->failed = true;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    buffer_vprintf(buffer, format, values);
    va_end(values);
}

const char *buffer_string(Buffer *buffer) {
    char *end = buffer_room(buffer, 0);
    if (!end || buffer->failed)
        return "";
    *end = '\0';
    return buffer->data;
}
