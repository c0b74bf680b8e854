#include "report/tree_scan.h"

/* Each thread grows a tree of its own. */
static bool open_tree(void *context, void *worker, Error *error) {
    const Tree *whole = context;
    return tree_open(worker, &whole->root, whole->depth, error);
}

static bool count_game(const Visit *visit, Error *error) {
    return tree_add_game(visit->worker, visit->game, error);
}

/* The smaller tree is added to the larger, which is not copied. */
static bool close_tree(void *context, void *worker, Error *error) {
    Tree *whole = context;
    Tree *part = worker;
    if (part->count > whole->count) {
        Tree larger = *part;
        *part = *whole;
        *whole = larger;
    }
    bool added = !part->count || tree_add_tree(whole, part, error);
    tree_free(part);
    return added;
}

static bool merge_nothing(void *context, Text out, Error *error) {
    (void)context;
    (void)out;
    (void)error;
    return true;
}

Task tree_task(Tree *tree) {
    return (Task){.context = tree,
                  .worker_size = sizeof(Tree),
                  .open_worker = open_tree,
                  .game = count_game,
                  .merge = merge_nothing,
                  .close_worker = close_tree};
}
