#include "scan/source.h"

static void *open_database(const Scan *scan, const Task *task, const Input *input, Stretch stretch,
                           Error *error) {
    (void)scan;
    (void)task;
    (void)stretch;
    error_format(error, ERROR_INPUT, 0, "%s: this build cannot read databases", input->name);
    return NULL;
}

const SourceKind database_source = {.open = open_database};
