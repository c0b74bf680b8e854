#include "query/regex.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/escape.h"
#include "base/fold.h"
#include "base/utf8.h"
#include "query/regex_fold.h"

enum {
    MATCH_LIMIT = 10 * 1000 * 1000,
    HEAP_LIMIT_KIB = 64 << 10,
    FIRST_STACK_SIZE = 32 << 10,
    STACK_LIMIT = 8 << 20,
    SHOWN_PATTERN_SIZE = 60,
};

struct Regex {
    Regex *next;
    Buffer pattern;   /* without accents; in lower case too where it is a plain word */
    pcre2_code *code; /* NULL for a plain word */
};

typedef struct RegexEngine {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* NULL where there is no JIT */
} RegexEngine;

static bool is_plain_word(Text pattern) {
    for (size_t i = 0; i < pattern.size; i++)
        if (strchr("\\^$.[]|()?*+{}", pattern.data[i]))
            return false;
    return pattern.size > 0 && text_is_ascii(pattern);
}

static bool library_error(Error *error, ErrorKind kind, int code) {
    PCRE2_UCHAR message[256] = "";
    (void)pcre2_get_error_message(code, message, sizeof message);
    return error_set(error, kind, "%s", (const char *)message);
}

static pcre2_code *compile(Text pattern, int *code, size_t *fault) {
    uint32_t flags = PCRE2_CASELESS | PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C;
    return pcre2_compile((PCRE2_SPTR)(pattern.size ? pattern.data : ""), pattern.size, flags, code,
                         fault, NULL);
}

/* Folding moves a fault, so its place is taken from the pattern as it was typed. */
static size_t place_of_fault(Text pattern) {
    int code = 0;
    size_t fault = 0;
    pcre2_code_free(compile(pattern, &code, &fault));
    return min_size(fault, pattern.size);
}

static bool prepare(Regex *regex, Text pattern, size_t *fault, Error *error) {
    regex_fold(&regex->pattern, pattern);
    if (!buffer_check(&regex->pattern, error))
        return false;
    if (is_plain_word(buffer_text(&regex->pattern))) {
        for (size_t i = 0; i < regex->pattern.size; i++)
            regex->pattern.data[i] = to_lower(regex->pattern.data[i]);
        return true;
    }
    int code = 0;
    regex->code = compile(buffer_text(&regex->pattern), &code, fault);
    if (!regex->code) {
        *fault = place_of_fault(pattern);
        return library_error(error, ERROR_USAGE, code);
    }
    /* Without a JIT, the interpreter gives the same answers. */
    (void)pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    return true;
}

const Regex *regex_compile(Text pattern, Regex **list, size_t *fault, Error *error) {
    *fault = 0;
    Regex *regex = calloc(1, sizeof *regex);
    if (!regex) {
        (void)error_memory(error);
        return NULL;
    }
    regex->next = *list;
    *list = regex;
    return prepare(regex, pattern, fault, error) ? regex : NULL;
}

void regex_free_list(Regex *list) {
    while (list) {
        Regex *next = list->next;
        buffer_free(&list->pattern);
        pcre2_code_free(list->code);
        free(list);
        list = next;
    }
}

static void engine_free(RegexEngine *engine) {
    if (!engine)
        return;
    pcre2_match_data_free(engine->data);
    pcre2_match_context_free(engine->context);
    pcre2_jit_stack_free(engine->stack);
    free(engine);
}

static RegexEngine *engine_create(void) {
    RegexEngine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return NULL;
    engine->data = pcre2_match_data_create(1, NULL);
    engine->context = pcre2_match_context_create(NULL);
    engine->stack = pcre2_jit_stack_create(FIRST_STACK_SIZE, STACK_LIMIT, NULL);
    if (!engine->data || !engine->context) {
        engine_free(engine);
        return NULL;
    }
    pcre2_set_match_limit(engine->context, MATCH_LIMIT);
    pcre2_set_heap_limit(engine->context, HEAP_LIMIT_KIB);
    pcre2_jit_stack_assign(engine->context, NULL, engine->stack);
    return engine;
}

void regex_work_free(RegexWork *work) {
    buffer_free(&work->folded);
    engine_free(work->engine);
    work->engine = NULL;
}

/* `word` is in lower case, and not empty. */
static bool has_word(Text subject, Text word) {
    /* Setting the case bit lets some other signs through, which the second loop turns away. */
    char first = (char)(word.data[0] | 0x20);
    for (size_t start = 0; start + word.size <= subject.size; start++) {
        if ((char)(subject.data[start] | 0x20) != first)
            continue;
        size_t same = 0;
        while (same < word.size && to_lower(subject.data[start + same]) == word.data[same])
            same++;
        if (same == word.size)
            return true;
    }
    return false;
}

static RegexStatus limit_met(const Regex *regex, int code, Error *error) {
    Buffer shown = {0};
    escape_line(&shown, utf8_prefix(buffer_text(&regex->pattern), SHOWN_PATTERN_SIZE));
    (void)library_error(error, ERROR_FAILED, code);
    (void)error_prefix(error, "the regular expression \"%s\" takes too much work",
                       buffer_string(&shown));
    buffer_free(&shown);
    return REGEX_FAILED;
}

RegexStatus regex_search(const Regex *regex, Text subject, RegexWork *work, Error *error) {
    if (!text_is_ascii(subject)) {
        buffer_clear(&work->folded);
        fold_accents(&work->folded, subject);
        if (!buffer_check(&work->folded, error))
            return REGEX_FAILED;
        subject = buffer_text(&work->folded);
    }
    if (!regex->code)
        return has_word(subject, buffer_text(&regex->pattern)) ? REGEX_MATCH : REGEX_MISS;
    if (!work->engine)
        work->engine = engine_create();
    if (!work->engine) {
        (void)error_memory(error);
        return REGEX_FAILED;
    }
    int code =
        pcre2_match(regex->code, (PCRE2_SPTR)(subject.size ? subject.data : ""), subject.size, 0,
                    PCRE2_NO_UTF_CHECK, work->engine->data, work->engine->context);
    if (code >= 0 || code == PCRE2_ERROR_NOMATCH)
        return code >= 0 ? REGEX_MATCH : REGEX_MISS;
    return limit_met(regex, code, error);
}
