/* The options that spread one run over many processes, as pgnq-cluster does. */
#ifndef PGNQ_CLI_SPREAD_H
#define PGNQ_CLI_SPREAD_H

#include "cli/run.h"

extern const Option spread_options[];

/* Adds an option or an operand to the run's signature, unless the steps may differ in it. */
void spread_sign(Run *run, const char *name, const char *value);
/* Checks the options, and acts on --shard-skip. */
bool spread_start(Run *run, Error *error);
/* Scans in the way that the options ask for. A step that is not the last fails with
 * `run->is_done` set, so that the command goes no further. */
bool spread_scan(Run *run, const Task *task, Error *error);

#endif
