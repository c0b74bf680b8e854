#include "db/index/digests.h"

#include "db/index/draft.h"

#define SECTION_DIGESTS "digests"

/* An entry is the lowest bits of a digest, then a bundle of games in a row. With 16 entries to a
 * bucket, one look-up in 8,000 reads a bundle in vain. */
enum {
    BLOCK_GAMES = 4096,
    BUCKETS = 256, /* in a block */
    ENTRY_SIZE = 4,
    BUNDLE_BITS = 5,
    BUNDLE_NUMBER_BITS = SEGMENT_GAME_BITS - BUNDLE_BITS,
};

static size_t day_of(uint64_t digest) {
    return (size_t)(digest >> (64 - DIGEST_DATE_BITS));
}

/* The games of one day spread over as many blocks as the section's parameter says. */
static size_t bucket_of(uint64_t digest, uint64_t blocks, uint64_t spread) {
    assert((uint32_t)spread > 0 && (uint32_t)blocks > 0);
    uint32_t block = (uint32_t)day_of(digest) + (uint32_t)(digest >> 25) % (uint32_t)spread;
    return (size_t)(block % (uint32_t)blocks) * BUCKETS + (digest >> 17) % BUCKETS;
}

static uint32_t entry_of(uint64_t digest, size_t game) {
    return (uint32_t)digest << BUNDLE_NUMBER_BITS | (uint32_t)(game >> BUNDLE_BITS);
}

static bool write_table(SegmentWriter *writer, size_t blocks, const uint32_t *ends,
                        const uint32_t *entries, Error *error) {
    Buffer block = {0};
    bool written = true;
    for (size_t i = 0, start = 0; written && i < blocks; i++, ends += BUCKETS) {
        buffer_clear(&block);
        for (size_t bucket = 0; bucket < BUCKETS; bucket++)
            put_fixed(&block, ends[bucket] - start, ENTRY_SIZE);
        for (; start < ends[BUCKETS - 1]; start++)
            put_fixed(&block, entries[start], ENTRY_SIZE);
        written =
            buffer_check(&block, error) && segment_add_block(writer, buffer_text(&block), error);
    }
    buffer_free(&block);
    return written;
}

/* A counting sort by bucket. `room` is zeroed. */
static bool sort_and_write(const uint64_t *digests, size_t games, size_t blocks, uint32_t *room,
                           SegmentWriter *writer, Error *error) {
    uint32_t *days = room;
    uint32_t *next = days + (1 << DIGEST_DATE_BITS);
    uint32_t *entries = next + blocks * BUCKETS + 1;
    size_t busiest = 0;
    for (size_t game = 0; game < games; game++)
        busiest = max_size(busiest, ++days[day_of(digests[game])]);
    size_t spread = min_size(2 * busiest / BLOCK_GAMES + 1, blocks);
    for (size_t game = 0; game < games; game++)
        next[1 + bucket_of(digests[game], blocks, spread)]++;
    for (size_t bucket = 1; bucket < blocks * BUCKETS; bucket++)
        next[bucket] += next[bucket - 1];
    for (size_t game = 0; game < games; game++)
        entries[next[bucket_of(digests[game], blocks, spread)]++] = entry_of(digests[game], game);
    bool written = write_table(writer, blocks, next, entries, error);
    segment_end_section(writer, SECTION_DIGESTS, spread);
    return written;
}

static bool build(SegmentDraft *draft, SegmentWriter *writer, Error *error) {
    size_t blocks = draft->count / BLOCK_GAMES + 1;
    uint32_t *room =
        calloc((1 << DIGEST_DATE_BITS) + blocks * BUCKETS + 1 + draft->count, sizeof *room);
    /* The games lie far apart, so only one of the passes visits them. */
    uint64_t *digests = malloc(draft->count * sizeof *digests);
    for (size_t game = 0; digests && game < draft->count; game++)
        digests[game] = draft_game(draft, game)->facts.digest;
    bool written = room && digests
                       ? sort_and_write(digests, draft->count, blocks, room, writer, error)
                       : error_memory(error);
    free(digests);
    free(room);
    return written;
}

static bool unreadable(Error *error) {
    return error_damaged(error, "its digests are unreadable");
}

static size_t word_at(const Buffer *block, size_t index) {
    Cursor in = cursor_of((Text){block->data + ENTRY_SIZE * index, ENTRY_SIZE});
    return (size_t)take_fixed(&in, ENTRY_SIZE);
}

static bool is_sound(const Segment *segment, Section section) {
    return section.parameter >= 1 && section.parameter <= section.blocks &&
           section.blocks <= segment_games(segment);
}

static bool read_block(const Segment *segment, BlockId id, Buffer *block, Error *error) {
    if (!store_read(segment->store, id, block, error))
        return false;
    size_t words = block->size / ENTRY_SIZE;
    bool sound = words >= BUCKETS && word_at(block, BUCKETS - 1) == words - BUCKETS;
    for (size_t bucket = 1; sound && bucket < BUCKETS; bucket++)
        sound = word_at(block, bucket - 1) <= word_at(block, bucket);
    return sound || unreadable(error);
}

static bool verify(const Segment *segment, Section section, Error *error) {
    Buffer block = {0};
    bool sound = is_sound(segment, section) || unreadable(error);
    for (size_t i = 0; sound && i < section.blocks; i++)
        sound = read_block(segment, section.first + i, &block, error);
    buffer_free(&block);
    return sound;
}

static bool owns(Text name) {
    return text_is(name, SECTION_DIGESTS);
}

const IndexKind digest_index = {"digests", build, .verify = verify, .owns = owns};

void known_games_free(KnownGames *known) {
    for (size_t i = 0; known->blocks && i < known->catalog->count; i++) {
        for (size_t block = 0; known->blocks[i] && block < known->sections[i].blocks; block++)
            buffer_free(&known->blocks[i][block]);
        free(known->blocks[i]);
    }
    free((void *)known->blocks);
    free(known->sections);
    buffer_free(&known->block);
    game_reader_free(&known->reader);
    game_free(&known->game);
}

static bool open_sections(KnownGames *known, Error *error) {
    size_t count = known->catalog->count;
    known->sections = calloc(count, sizeof *known->sections);
    known->blocks = (Buffer **)calloc(count, sizeof(void *));
    if (!known->sections || !known->blocks)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        const Segment *segment = &known->catalog->segments[i];
        known->sections[i] = segment_section(segment, SECTION_DIGESTS);
        if (!is_sound(segment, known->sections[i]))
            return error_set(error, ERROR_INPUT,
                             "the database lacks its digests; pgnq compact makes them");
        if (!(known->blocks[i] = calloc((size_t)known->sections[i].blocks, sizeof(Buffer))))
            return error_memory(error);
    }
    return true;
}

static const Buffer *block_at(KnownGames *known, size_t segment, size_t index, Error *error) {
    Buffer *kept = &known->blocks[segment][index];
    if (kept->size)
        return kept;
    Buffer *block = known->memory ? kept : &known->block;
    if (!read_block(&known->catalog->segments[segment], known->sections[segment].first + index,
                    block, error))
        return NULL;
    known->memory -= min_size(known->memory, block->capacity);
    return block;
}

static bool bundle_has(KnownGames *known, const Segment *segment, size_t bundle,
                       const Record *record, bool *has, Error *error) {
    Text moves = line_of(record->fields[RECORD_LINE]).rest;
    size_t end = min_size((bundle + 1) << BUNDLE_BITS, segment_games(segment));
    for (GamePlace place = {segment, bundle << BUNDLE_BITS}; !*has && place.index < end;
         place.index++) {
        StoredLine line;
        if (!game_reader_line(&known->reader, place, &line, error))
            return false;
        if (segment_has_lost(segment, place.index) || !text_equal(line.rest, moves))
            continue;
        game_reader_load(&known->reader, place, &known->game);
        game_need(&known->game,
                  GAME_TAGS | (line_has(line, LINE_NOTES | LINE_INVALID) ? GAME_CONTENT : 0));
        *has = game_digest(&known->game, line) == record->facts.digest;
        if (!game_check(&known->game, error))
            return false;
    }
    return true;
}

static bool segment_has(KnownGames *known, size_t index, const Record *record, bool *has,
                        Error *error) {
    const Section *section = &known->sections[index];
    size_t bucket = bucket_of(record->facts.digest, section->blocks, section->parameter);
    const Buffer *block = block_at(known, index, bucket / BUCKETS, error);
    if (!block)
        return false;
    bucket %= BUCKETS;
    size_t wanted = entry_of(record->facts.digest, 0);
    size_t end = word_at(block, bucket);
    for (size_t at = bucket ? word_at(block, bucket - 1) : 0; !*has && at < end; at++) {
        size_t bundle = word_at(block, BUCKETS + at) ^ wanted;
        if (bundle >> BUNDLE_NUMBER_BITS == 0 &&
            !bundle_has(known, &known->catalog->segments[index], bundle, record, has, error))
            return false;
    }
    return true;
}

bool known_games_have(KnownGames *known, const Record *record, bool *has, Error *error) {
    *has = false;
    if (known->catalog->count && !known->blocks && !open_sections(known, error))
        return false;
    for (size_t i = 0; !*has && i < known->catalog->count; i++)
        if (!segment_has(known, i, record, has, error))
            return false;
    return true;
}
