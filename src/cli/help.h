/* The texts of --help, made from the tables of commands and options. */
#ifndef PGNQ_CLI_HELP_H
#define PGNQ_CLI_HELP_H

#include "cli/command.h"

void help_add_overview(Buffer *out);
void help_add_command(const Command *command, Buffer *out);

#endif
