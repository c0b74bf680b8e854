/* Reads a command's arguments by its table of options. */
#ifndef PGNQ_CLI_ARGUMENTS_H
#define PGNQ_CLI_ARGUMENTS_H

#include "cli/command.h"

/* `arguments[0]` is the command's name. Fills `settings`, and the run's options and operands. */
bool arguments_parse(const Command *command, int count, char **arguments, void *settings, Run *run,
                     Error *error);

#endif
