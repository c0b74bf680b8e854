#include "db/store/segment.h"

#include <stdatomic.h>

#include "db/store/pack.h"

/* Far above any real count, and low enough that no sum of them overflows. */
#define COUNT_LIMIT (UINT64_C(1) << 36)
#define BLOCK_ID_LIMIT (UINT64_C(1) << 60)

enum { SECTION_IS_REQUIRED = 1 };

bool section_is_required(Text name) {
    return text_is(name, SECTION_GAMES) || text_is(name, SECTION_GROUPS) ||
           text_is(name, SECTION_GONE) || text_is(name, SECTION_NUMBERS);
}

Section segment_section(const Segment *segment, const char *name) {
    for (size_t i = 0; i < segment->section_count; i++)
        if (text_is(segment->sections[i].name, name))
            return segment->sections[i];
    return (Section){0};
}

size_t segment_seek(const Segment *segment, uint64_t number) {
    size_t low = 0;
    for (size_t high = segment_games(segment); low < high;) {
        size_t middle = (low + high) / 2;
        if (segment_number(segment, middle) < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t segment_group_of(const Segment *segment, size_t game) {
    assert(game < segment_games(segment));
    size_t low = 0;
    for (size_t high = segment->group_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(segment->group_starts[middle] <= game ? &low : &high) = middle;
    }
    return low;
}

static bool unreadable(Error *error) {
    return error_damaged(error, "a segment is unreadable");
}

static Totals take_totals(Cursor *in, Totals most) {
    Totals totals = {.games = take_at_most(in, most.games)};
    totals.invalid = take_at_most(in, totals.games < most.invalid ? totals.games : most.invalid);
    totals.plies = take_at_most(in, most.plies);
    totals.strays = take_at_most(in, most.strays);
    return totals;
}

static const Totals most_totals = {SEGMENT_GAME_LIMIT, SEGMENT_GAME_LIMIT, COUNT_LIMIT,
                                   COUNT_LIMIT};

/* `next` is NULL unless the format is version 1. */
static bool take_section(Cursor *in, BlockId *next, Section *section, Error *error) {
    section->name = take_text(in);
    bool is_required = !next && (take_number(in) & SECTION_IS_REQUIRED);
    section->first = next ? *next : take_at_most(in, BLOCK_ID_LIMIT);
    section->blocks = take_at_most(in, UINT32_MAX);
    section->size = take_number(in);
    section->parameter = take_number(in);
    if (next)
        *next += section->blocks;
    if (in->bad)
        return unreadable(error);
    return !is_required || section_is_required(section->name) ||
           error_set(error, ERROR_INPUT,
                     "the database has a section \"%.*s\" that this pgnq does not know: "
                     "a newer pgnq is needed",
                     TEXT_ARGS(section->name));
}

static bool take_sections(Segment *segment, Text list, BlockId *next, Arena *arena, Error *error) {
    Buffer sections = {0};
    bool taken = (list.data = arena_copy(arena, list)) || error_memory(error);
    for (Cursor in = cursor_of(list); taken && cursor_left(&in);) {
        Section section;
        taken = take_section(&in, next, &section, error);
        buffer_add_bytes(&sections, &section, sizeof section);
    }
    void *kept = taken && !sections.failed ? arena_allocate(arena, sections.size + 1) : NULL;
    if (kept && sections.size)
        memcpy(kept, sections.data, sections.size);
    segment->sections = kept;
    segment->section_count = kept ? sections.size / sizeof(Section) : 0;
    buffer_free(&sections);
    return taken && (kept || error_memory(error));
}

static bool take_groups(Segment *segment, Cursor in, Arena *arena, Error *error) {
    Section games = segment_section(segment, SECTION_GAMES);
    segment->first_game_block = games.first;
    segment->group_count = (size_t)(games.blocks / LAYER_COUNT);
    if (games.blocks % LAYER_COUNT != 0 || segment->group_count > cursor_left(&in))
        return error_damaged(error, "a segment lacks its games");
    uint32_t *starts = arena_allocate(arena, (segment->group_count + 1) * sizeof *starts);
    if (!starts)
        return error_memory(error);
    segment->group_starts = starts;
    for (size_t i = 0; i < segment->group_count; i++) {
        size_t most = min_size(GROUP_GAME_LIMIT, segment_games(segment) - starts[i]);
        starts[i + 1] = starts[i] + (uint32_t)take_at_most(&in, most);
        in.bad |= starts[i + 1] == starts[i];
    }
    return (cursor_done(&in) && starts[segment->group_count] == segment_games(segment)) ||
           error_damaged(error, "a segment's groups do not add up");
}

static bool take_gone(Segment *segment, Cursor in, Arena *arena, Error *error) {
    size_t games = segment_games(segment);
    GameWord *gone = arena_allocate(arena, game_set_words(games) * sizeof *gone);
    Packer packer = {0};
    Buffer plain = {0};
    bool taken = gone ? take_packed(&packer, &in, &plain, error) : error_memory(error);

    in = cursor_of(buffer_text(&plain));
    for (size_t word = 0; taken && word < game_set_words(games); word++)
        gone[word] = take_fixed(&in, sizeof *gone);
    segment->gone = gone;
    packer_free(&packer);
    buffer_free(&plain);
    return taken &&
           ((cursor_done(&in) && game_set_count(gone, games) == segment->gone_totals.games) ||
            unreadable(error));
}

static bool take_numbers(Segment *segment, Cursor in, Arena *arena, Error *error) {
    if (segment_games(segment) > cursor_left(&in))
        return unreadable(error);
    uint64_t *numbers = arena_allocate(arena, segment_games(segment) * sizeof *numbers);
    if (!numbers)
        return error_memory(error);
    segment->numbers = numbers;
    for (uint64_t game = 0, last = 0; game < segment_games(segment); last = numbers[game++]) {
        numbers[game] = last + take_at_most(&in, segment->numbers_before - last);
        in.bad |= numbers[game] == last;
    }
    return cursor_done(&in) || unreadable(error);
}

typedef bool (*SectionTaker)(Segment *segment, Cursor in, Arena *arena, Error *error);

static bool read_section(Segment *segment, const char *name, SectionTaker take, Arena *arena,
                         Error *error) {
    Section section = segment_section(segment, name);
    Buffer block = {0};
    bool read = (section.blocks == 1 || unreadable(error)) &&
                store_read(segment->store, section.first, &block, error) &&
                take(segment, cursor_of(buffer_text(&block)), arena, error);
    buffer_free(&block);
    return read;
}

static bool read_required(Segment *segment, Arena *arena, Error *error) {
    static atomic_uint_fast64_t serials;
    segment->serial = ++serials;
    bool has_gone = segment->gone_totals.games || segment_section(segment, SECTION_GONE).blocks;
    return (segment->totals.games || unreadable(error)) &&
           read_section(segment, SECTION_GROUPS, take_groups, arena, error) &&
           (!has_gone || read_section(segment, SECTION_GONE, take_gone, arena, error)) &&
           (!segment_section(segment, SECTION_NUMBERS).blocks ||
            read_section(segment, SECTION_NUMBERS, take_numbers, arena, error));
}

bool segment_read(Segment *segment, Arena *arena, Error *error) {
    Buffer block = {0};
    bool read = store_read(segment->store, segment->id, &block, error);
    Cursor in = cursor_of(buffer_text(&block));
    segment->totals = take_totals(&in, most_totals);
    segment->gone_totals = take_totals(&in, segment->totals);
    read = read && (!in.bad || unreadable(error)) &&
           take_sections(segment, take_rest(&in), NULL, arena, error);
    buffer_free(&block);
    return read && read_required(segment, arena, error);
}

bool segment_read_version_1(Segment *segment, Cursor *catalog, BlockId *next, Arena *arena,
                            Error *error) {
    segment->totals = take_totals(catalog, most_totals);
    Text list = take_text(catalog);
    return (!catalog->bad || unreadable(error)) &&
           take_sections(segment, list, next, arena, error) && read_required(segment, arena, error);
}

bool segment_add_block(SegmentWriter *writer, Text block, Error *error) {
    Section *section = &writer->section;
    if (section->blocks++ == 0)
        section->first = store_next_id(writer->store);
    assert(store_next_id(writer->store) == section->first + section->blocks - 1);
    section->size += block.size;
    return store_add(writer->store, block, error);
}

bool segment_add_blocks(SegmentWriter *writer, Text blocks, Error *error) {
    for (Cursor in = cursor_of(blocks); cursor_left(&in);)
        if (!segment_add_block(writer, take_text(&in), error))
            return false;
    return true;
}

void segment_keep_section(SegmentWriter *writer, Section section) {
    put_text(&writer->sections, section.name);
    put_number(&writer->sections, section_is_required(section.name) ? SECTION_IS_REQUIRED : 0);
    put_number(&writer->sections, section.first);
    put_number(&writer->sections, section.blocks);
    put_number(&writer->sections, section.size);
    put_number(&writer->sections, section.parameter);
}

void segment_end_section(SegmentWriter *writer, const char *name, uint64_t parameter) {
    writer->section.name = text_of(name);
    writer->section.parameter = parameter;
    segment_keep_section(writer, writer->section);
    writer->section = (Section){0};
}

bool segment_add_section(SegmentWriter *writer, const char *name, Buffer *block, Error *error) {
    bool written =
        buffer_check(block, error) && segment_add_block(writer, buffer_text(block), error);
    segment_end_section(writer, name, 0);
    buffer_clear(block);
    return written;
}

bool segment_add_gone(SegmentWriter *writer, const GameWord *gone, size_t games, Error *error) {
    Packer packer = {0};
    Buffer plain = {0};
    Buffer block = {0};
    for (size_t word = 0; word < game_set_words(games); word++)
        put_fixed(&plain, gone[word], sizeof *gone);
    put_packed(&packer, &block, &plain, PACK_TEXT);
    bool written = segment_add_section(writer, SECTION_GONE, &block, error);
    packer_free(&packer);
    buffer_free(&plain);
    buffer_free(&block);
    return written;
}

static void put_totals(Buffer *out, Totals totals) {
    put_number(out, totals.games);
    put_number(out, totals.invalid);
    put_number(out, totals.plies);
    put_number(out, totals.strays);
}

bool segment_end(SegmentWriter *writer, Totals totals, Totals gone, Buffer *ids, Error *error) {
    assert(writer->section.blocks == 0 && gone.games <= totals.games);
    Buffer block = {0};
    put_totals(&block, totals);
    put_totals(&block, gone);
    buffer_add_text(&block, buffer_text(&writer->sections));
    put_number(ids, store_next_id(writer->store));
    bool written = buffer_check(&writer->sections, error) && buffer_check(&block, error) &&
                   store_add(writer->store, buffer_text(&block), error);
    buffer_clear(&writer->sections);
    buffer_free(&block);
    return written;
}
