#include "cli/view_options.h"

const Option view_cut_options[] = {
    {.name = "top",
     .kind = OPTION_NUMBER,
     .offset = offsetof(View, top),
     .argument = "N",
     .least = 1,
     .help = "show only the first N groups, or moves at each position"},
    {.name = "min-games",
     .kind = OPTION_NUMBER,
     .offset = offsetof(View, min_games),
     .argument = "N",
     .help = "leave out a group or a move with fewer games"},
    {0},
};

static const char *const orders[] = {"games", "key", "score", NULL};

const Option view_group_options[] = {
    {.name = "sort",
     .kind = OPTION_CHOICE,
     .offset = offsetof(View, order),
     .choices = orders,
     .help = "the order of the groups [games]"},
    {.name = "raw-cells",
     .kind = OPTION_FLAG,
     .offset = offsetof(View, raw_cells),
     .help = "put no ' before a CSV cell that looks like a formula"},
    {0},
};

bool view_check_shard(const Run *run, Error *error) {
    for (const Option *option = view_cut_options; option->name; option++) {
        if (run->common.shard && !run_is_early_step(run) && run_given(run, option->name))
            return error_set(error, ERROR_USAGE,
                             "--%s would drop counts that other shards add to; give it to merge",
                             option->name);
    }
    return true;
}

static View fit_to_output(const Run *run, View view) {
    view.color = run_in_color(run);
    view.bars = view.color || run_on_terminal(run);
    return view;
}

static bool print(Run *run, ViewFormat format, Buffer *text, Error *error) {
    return format == VIEW_TEXT ? run_write(run, text, error)
                               : run_write_data(run, buffer_text(text), error);
}

static void explain_no_groups(Run *run, const Stats *stats, const View *view) {
    for (size_t i = 0; i < stats->keys.count; i++) {
        if (stats->tallies[i].score.games >= view->min_games)
            return;
    }
    run_say(run, stats->keys.count ? "no group has as many games as --min-games asks"
                                   : "there are no games to count");
}

/* Zeros would look like an answer. */
static bool read_nothing(const Run *run) {
    return run->totals.bad_inputs > 0 && run->totals.games == 0;
}

bool view_print_stats(Run *run, const Stats *stats, View view, Error *error) {
    if (read_nothing(run))
        return true;
    if (!run_open_output(run, error))
        return false;
    explain_no_groups(run, stats, &view);
    Buffer text = {0};
    view = fit_to_output(run, view);
    bool printed = stats_write(stats, &view, &text, error) && print(run, view.format, &text, error);
    buffer_free(&text);
    return printed;
}

bool view_print_tree(Run *run, const Tree *tree, View view, Error *error) {
    if (read_nothing(run) && !tree->nodes[TREE_ROOT].score.games)
        return true;
    if (!run_open_output(run, error))
        return false;
    Buffer text = {0};
    view = fit_to_output(run, view);
    bool printed = tree_write(tree, &view, &text, error) && print(run, view.format, &text, error);
    buffer_free(&text);
    return printed;
}
