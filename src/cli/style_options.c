#include "cli/style_options.h"

/* In the order of the Strip bits. */
static const char *const strips[] = {"comments", "variations", "nags",    "clocks", "evals",
                                     "tags",     "numbers",    "results", "checks", NULL};
static const char *const notations[] = {"san", "lan", "uci", NULL};

const Option style_options[] = {
    {.name = "strip",
     .kind = OPTION_SET,
     .offset = offsetof(WriteStyle, strip),
     .argument = "WHAT,...",
     .choices = strips,
     .help = "leave these out"},
    {.name = "tags",
     .kind = OPTION_LIST,
     .offset = offsetof(WriteStyle, keep_tags),
     .argument = "roster|NAME,...",
     .help = "keep only these tags"},
    {.name = "drop-tags",
     .kind = OPTION_LIST,
     .offset = offsetof(WriteStyle, drop_tags),
     .argument = "NAME,...",
     .help = "leave out these tags"},
    {.name = "width",
     .kind = OPTION_NUMBER,
     .offset = offsetof(WriteStyle, width),
     .argument = "N",
     .help = "wrap moves at N columns; 0 is one line [79]"},
    {.name = "notation",
     .kind = OPTION_CHOICE,
     .offset = offsetof(WriteStyle, notation),
     .choices = notations,
     .help = "how to write moves [san]"},
    {.name = "plies",
     .kind = OPTION_NUMBER,
     .offset = offsetof(WriteStyle, plies),
     .argument = "N",
     .help = "keep only the first N plies of each game"},
    {0},
};
