#include "db/index/move_stats.h"

#include "base/array.h"
#include "base/jobs.h"
#include "db/index/draft.h"

#define SECTION_MOVE_STATS "move-stats"

enum {
    MOVE_ENDED = UINT16_MAX,
    JOB_GAMES = 32768,
    BLOCK_POSITIONS = 32,
    GUESS_BITS = 6,
    /* With more than one game in so many gone at once, hardly a position keeps its top games. */
    FEW_GOING = 16,
};

/* The games that made one move. They go by their index in the segment, plus one. */
typedef struct MoveRow {
    MoveCounts counts;
    uint32_t latest_game; /* one that has `last_year` */
    uint32_t leads_to;    /* while counting: the position after the move, plus one, once known */
    uint16_t move;        /* a wide move, or MOVE_ENDED */
} MoveRow;

typedef struct PositionRows {
    MoveRow *rows; /* in the order they were first met */
    size_t count;
    size_t capacity;
    size_t last_game;                 /* that was counted here, plus one */
    uint8_t guesses[1 << GUESS_BITS]; /* by a hash of the move: the row that had it last */
} PositionRows;

/* A zeroed one is empty and ready. */
typedef struct MoveStats {
    Dictionary positions; /* packed, and numbered as `items` is */
    PositionRows *items;
    size_t capacity;
} MoveStats;

static void move_stats_free(MoveStats *stats) {
    for (size_t i = 0; i < stats->positions.count; i++)
        free(stats->items[i].rows);
    free(stats->items);
    dictionary_free(&stats->positions);
}

/* These two find or make it. It is good until the next call, and NULL when memory runs out. */
static PositionRows *rows_of(MoveStats *stats, const PackedPosition *position) {
    size_t known = stats->positions.count;
    PositionRows *items = array_grow(stats->items, &stats->capacity, known + 1, sizeof *items);
    if (!items)
        return NULL;
    stats->items = items;
    items[known] = (PositionRows){0};
    size_t number = 0;
    return dictionary_add(&stats->positions, packed_position_bytes(position), &number)
               ? &items[number]
               : NULL;
}

static MoveRow *search_rows(PositionRows *position, uint16_t move) {
    for (size_t i = 0; i < position->count; i++)
        if (position->rows[i].move == move)
            return &position->rows[i];
    MoveRow *rows =
        array_grow(position->rows, &position->capacity, position->count + 1, sizeof *rows);
    if (!rows)
        return NULL;
    position->rows = rows;
    rows[position->count] = (MoveRow){.move = move};
    return &rows[position->count++];
}

/* As above, and mostly without a search, whose length no branch could guess. */
static inline MoveRow *row_of(PositionRows *position, uint16_t move) {
    uint8_t *guess = &position->guesses[move * HASH_GOLDEN >> (64 - GUESS_BITS)];
    if (LIKELY(*guess < position->count && position->rows[*guess].move == move))
        return &position->rows[*guess];
    MoveRow *row = search_rows(position, move);
    *guess = row ? (uint8_t)(row - position->rows) : 0;
    return row;
}

static void row_add(MoveRow *row, const MoveCounts *more, uint32_t latest_game) {
    if (more->last_year > row->counts.last_year)
        row->latest_game = latest_game;
    move_counts_add(&row->counts, more);
}

static MoveCounts counts_of(const GameFacts *facts, Color mover, size_t game) {
    return move_counts_of((Result)facts->result, facts->ratings, mover, facts->year, game + 1);
}

static uint64_t games_at(const PositionRows *position) {
    uint64_t games = 0;
    for (size_t i = 0; i < position->count; i++)
        games += position->rows[i].counts.results.games;
    return games;
}

/* As bytes. */

static bool unreadable(Error *error) {
    return error_damaged(error, "its move statistics are unreadable");
}

static PackedPosition packed_at(const MoveStats *stats, size_t number) {
    PackedPosition packed;
    memcpy(&packed, stats->positions.keys[number].data, sizeof packed);
    return packed;
}

static void put_position(Buffer *out, const MoveStats *stats, size_t number) {
    PackedPosition packed = packed_at(stats, number);
    put_fixed(out, packed.white, 8);
    for (size_t i = 0; i < COUNT_OF(packed.type_bits); i++)
        put_fixed(out, packed.type_bits[i], 8);
    put_fixed(out, packed.castling, 2);
    put_fixed(out, 2 * packed.en_passant + packed.turn, 1);
    const PositionRows *position = &stats->items[number];
    for (size_t i = 0; i < position->count; i++) {
        const MoveRow *row = &position->rows[i];
        MoveCounts counts = row->counts;
        const uint64_t numbers[] = {
            counts.results.games, counts.results.white, counts.results.draws, counts.results.black,
            counts.elo.sum,       counts.elo.count,     counts.top_game,      counts.top_elo,
            counts.last_year,     row->latest_game};
        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            put_number(out, numbers[j]);
        put_fixed(out, row->move, WIDE_MOVE_SIZE);
    }
    put_number(out, 0);
}

static PackedPosition take_position(Cursor *in) {
    PackedPosition packed = {.white = take_fixed(in, 8)};
    for (size_t i = 0; i < COUNT_OF(packed.type_bits); i++)
        packed.type_bits[i] = take_fixed(in, 8);
    packed.castling = (uint16_t)take_fixed(in, 2);
    uint32_t state = (uint32_t)take_fixed(in, 1);
    packed.turn = state % 2;
    packed.en_passant = state / 2;
    return packed;
}

/* False after the position's last. */
static bool take_row(Cursor *in, size_t games, MoveRow *row) {
    *row = (MoveRow){.counts.results.games = take_at_most(in, games)};
    ResultCounts *results = &row->counts.results;
    if (results->games == 0)
        return false;
    results->white = take_at_most(in, results->games);
    results->draws = take_at_most(in, results->games - results->white);
    results->black = take_at_most(in, results->games - results->white - results->draws);
    row->counts.elo.sum = take_at_most(in, results->games * UINT32_MAX);
    row->counts.elo.count = take_at_most(in, results->games);
    row->counts.top_game = take_at_most(in, games);
    row->counts.top_elo = (uint32_t)take_at_most(in, UINT32_MAX);
    row->counts.last_year = (uint16_t)take_at_most(in, UINT16_MAX);
    row->latest_game = (uint32_t)take_at_most(in, games);
    row->move = (uint16_t)take_fixed(in, WIDE_MOVE_SIZE);
    in->bad |= row->counts.top_game == 0;
    return !in->bad;
}

static bool add_block(MoveStats *stats, Text block, size_t games, Error *error) {
    Cursor in = cursor_of(block);
    while (cursor_left(&in)) {
        PackedPosition packed = take_position(&in);
        PositionRows *position = rows_of(stats, &packed);
        for (MoveRow more, *row; position && take_row(&in, games, &more);) {
            if (!(row = row_of(position, more.move)))
                return error_memory(error);
            row_add(row, &more.counts, more.latest_game);
        }
        if (!position)
            return error_memory(error);
    }
    return !in.bad || unreadable(error);
}

static bool write_blocks(SegmentWriter *writer, const MoveStats *stats, uint64_t threshold,
                         Error *error) {
    size_t popular = 0;
    for (size_t i = 0; i < stats->positions.count; i++)
        popular += games_at(&stats->items[i]) >= threshold;
    size_t count = (popular + BLOCK_POSITIONS - 1) / BLOCK_POSITIONS;
    if (count == 0)
        return true;
    Buffer *blocks = calloc(count, sizeof *blocks);
    if (!blocks)
        return error_memory(error);
    for (size_t i = 0; i < stats->positions.count; i++) {
        PackedPosition packed = packed_at(stats, i);
        if (games_at(&stats->items[i]) >= threshold)
            put_position(&blocks[packed_position_hash(&packed) % count], stats, i);
    }
    bool written = true;
    for (size_t i = 0; i < count; i++) {
        written = written && buffer_check(&blocks[i], error) &&
                  segment_add_block(writer, buffer_text(&blocks[i]), error);
        buffer_free(&blocks[i]);
    }
    free(blocks);
    segment_end_section(writer, SECTION_MOVE_STATS, VALUES_VERSION);
    return written;
}

/* Building. */

/* A replay by the rules, which is brought up only when a position has to be looked up. */
typedef struct LazyReplay {
    Position position;
    Cursor in;
    Slots slots;
    size_t ply;
} LazyReplay;

static PositionRows *look_up(MoveStats *stats, LazyReplay *lazy, size_t ply) {
    for (Position *position = &lazy->position; lazy->ply < ply; lazy->ply++)
        position_play(position, take_move(&lazy->in, &lazy->slots, position->turn));
    PackedPosition packed = position_pack(&lazy->position);
    return rows_of(stats, &packed);
}

/* A row remembers the position that its move leads to, and `origin` the standard start, so most
 * games need no look-up. */
static bool count_game(const SegmentDraft *draft, MoveStats *stats, MoveRow *origin, size_t game) {
    size_t positions = reach_positions(draft->filter.reach[game]);
    StoredLine line = draft_line(draft, game);
    LazyReplay lazy;
    lazy.in = line_open(line, &lazy.position, &lazy.slots);
    lazy.ply = 0;
    KeyBoard mailbox;
    KeyReplay replay = key_board_open(&mailbox, draft->tables, line);
    Color turn = replay.first_turn;
    MoveRow *row = line_has(line, LINE_OWN_START) ? NULL : origin;
    uint16_t move = 0;
    for (size_t ply = 0; ply < positions && move != MOVE_ENDED; ply++, turn = opposite(turn)) {
        bool may_be_popular = filter_passes(&draft->filter, placement_key(replay.keys));
        move = cursor_left(&replay.in) ? key_board_play(&mailbox, draft->tables, &replay, turn).move
                                       : MOVE_ENDED;
        MoveRow *before = row;
        row = NULL;
        if (!may_be_popular)
            continue;
        PositionRows *position = before && before->leads_to ? &stats->items[before->leads_to - 1]
                                                            : look_up(stats, &lazy, ply);
        if (position && before)
            before->leads_to = (uint32_t)(position - stats->items) + 1;
        if (position && position->last_game == game + 1)
            continue;
        if (!position || !(row = row_of(position, move)))
            return false;
        position->last_game = game + 1;
        MoveCounts counts = counts_of(&draft->games[game]->facts, turn, game);
        row_add(row, &counts, (uint32_t)game + 1);
    }
    return true;
}

typedef struct MoveCounter {
    const SegmentDraft *draft;
    MoveStats whole;
} MoveCounter;

static bool count_games(void *context, size_t job, void *scratch, Buffer *out, Error *error) {
    (void)scratch;
    const SegmentDraft *draft = ((const MoveCounter *)context)->draft;
    MoveStats stats = {0};
    size_t end = min_size((job + 1) * JOB_GAMES, draft->count);
    size_t game = job * JOB_GAMES;
    MoveRow origin = {0};
    while (game < end && count_game(draft, &stats, &origin, game))
        game++;
    for (size_t i = 0; game == end && i < stats.positions.count; i++)
        put_position(out, &stats, i);
    move_stats_free(&stats);
    return game == end || error_memory(error);
}

static bool add_counts(void *context, Text out, Error *error) {
    MoveCounter *counter = context;
    return add_block(&counter->whole, out, counter->draft->count, error);
}

static bool build(SegmentDraft *draft, SegmentWriter *writer, Error *error) {
    assert(draft->filter.bits);
    MoveCounter counter = {.draft = draft};
    Jobs jobs = {.context = &counter,
                 .count = (draft->count + JOB_GAMES - 1) / JOB_GAMES,
                 .work = count_games,
                 .finish = add_counts};
    bool written = jobs_run(&jobs, draft->threads, error) &&
                   write_blocks(writer, &counter.whole, draft->thresholds.popular, error);
    move_stats_free(&counter.whole);
    return written;
}

/* Reading. */

/* Leaves the cursor at the position's rows. */
static bool seek(Cursor *in, const PackedPosition *wanted, size_t games) {
    while (cursor_left(in)) {
        PackedPosition packed = take_position(in);
        if (memcmp(&packed, wanted, sizeof packed) == 0 && !in->bad)
            return true;
        for (MoveRow row; take_row(in, games, &row);)
            continue;
    }
    return false;
}

static bool hand_over(const Segment *segment, Cursor *in, const TallyTaker *taker, Error *error) {
    for (MoveRow row; take_row(in, segment_games(segment), &row);) {
        MoveTally tally = {row.move == MOVE_ENDED, move_of_wide(row.move), row.counts,
                           segment->file};
        tally.counts.top_game = segment_number(segment, row.counts.top_game - 1);
        if (!tally.ended && !move_is_playable(taker->position, tally.move))
            return unreadable(error);
        if (!taker->take(taker->context, &tally, error))
            return false;
    }
    return true;
}

bool move_stats_find(const Segment *segment, const TallyTaker *taker, bool *found, Error *error) {
    *found = false;
    Section section = segment_section(segment, SECTION_MOVE_STATS);
    if (!section.blocks || section.parameter != VALUES_VERSION)
        return true;
    PackedPosition packed = position_pack(taker->position);
    BlockId id = section.first + packed_position_hash(&packed) % section.blocks;
    Buffer block = {0};
    bool done = store_read(segment->store, id, &block, error);
    Cursor in = cursor_of(buffer_text(&block));
    *found = done && seek(&in, &packed, segment_games(segment));
    done = done && (!*found || hand_over(segment, &in, taker, error)) &&
           (!in.bad || unreadable(error));
    buffer_free(&block);
    return done;
}

static bool read_all(const Segment *segment, Section section, MoveStats *stats, Error *error) {
    Buffer block = {0};
    bool read = true;
    for (size_t i = 0; read && i < section.blocks; i++)
        read = store_read(segment->store, section.first + i, &block, error) &&
               add_block(stats, buffer_text(&block), segment_games(segment), error);
    buffer_free(&block);
    return read;
}

static bool verify(const Segment *segment, Section section, Error *error) {
    MoveStats stats = {0};
    bool sound = read_all(segment, section, &stats, error);
    move_stats_free(&stats);
    return sound;
}

/* Forgetting. Counts and sums can be taken back, but a maximum cannot. So a position that loses a
 * top game or a latest game is left out, and a tree reads its games. */

static void take_back(PositionRows *position, uint16_t move, const MoveCounts *less) {
    MoveRow *row = position->rows;
    while (row < position->rows + position->count && row->move != move)
        row++;
    if (row == position->rows + position->count || row->counts.top_game == less->top_game ||
        row->latest_game == less->top_game) {
        position->count = 0;
        return;
    }
    row->counts.results.games--;
    row->counts.results.white -= less->results.white;
    row->counts.results.draws -= less->results.draws;
    row->counts.results.black -= less->results.black;
    row->counts.elo.sum -= less->elo.sum;
    row->counts.elo.count -= less->elo.count;
}

static void take_back_game(MoveStats *stats, Game *game, const GameFacts *facts, size_t index) {
    Position position = game->start;
    for (size_t ply = 0, number = 0; game->has_start && ply <= game->plies; ply++) {
        if (ply > 0)
            position_play(&position, game->moves[ply - 1]);
        PackedPosition packed = position_pack(&position);
        if (!stats->items ||
            !dictionary_find(&stats->positions, packed_position_bytes(&packed), &number) ||
            stats->items[number].last_game == index + 1)
            continue;
        stats->items[number].last_game = index + 1;
        MoveCounts counts = counts_of(facts, position.turn, index);
        take_back(&stats->items[number],
                  ply < game->plies ? move_to_wide(game->moves[ply]) : MOVE_ENDED, &counts);
    }
}

static bool take_back_games(MoveStats *stats, const Segment *segment, const GameWord *going,
                            Error *error) {
    GameReader reader = {0};
    Game game = {0};
    bool done = true;
    size_t games = segment_games(segment);
    for (size_t i = 0; done && (i = game_set_next(going, i, games)) < games; i++) {
        game_reader_load(&reader, (GamePlace){segment, i}, &game);
        game_need(&game, GAME_TAGS | GAME_MOVES);
        GameFacts facts = game_facts(&game);
        if ((done = game_check(&game, error)))
            take_back_game(stats, &game, &facts, i);
    }
    game_free(&game);
    game_reader_free(&reader);
    return done;
}

static bool forget(const Segment *segment, Section section, const GameWord *going,
                   SegmentWriter *writer, Error *error) {
    if (section.parameter != VALUES_VERSION ||
        game_set_count(going, segment_games(segment)) > segment_games(segment) / FEW_GOING)
        return true;
    MoveStats stats = {0};
    bool done = read_all(segment, section, &stats, error) &&
                take_back_games(&stats, segment, going, error) &&
                write_blocks(writer, &stats, 1, error);
    move_stats_free(&stats);
    return done;
}

static bool owns(Text name) {
    return text_is(name, SECTION_MOVE_STATS);
}

const IndexKind move_stats_index = {"popular", build, .verify = verify, .owns = owns,
                                    .forget = forget};
