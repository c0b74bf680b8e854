#include "cli/hints.h"

#include "base/text.h"

typedef struct Hint {
    const char *flag;  /* a final * stands for its argument */
    const char *alias; /* or NULL */
    const char *text;
} Hint;

#define HINT(flag, alias, way)                                                                     \
    { flag, alias, "for pgn-extract's " way }

/* The first row that fits counts. */
static const Hint hints[] = {
    HINT("-7", "--seven", "-7, use: pgnq clean --tags roster"),
    HINT("-#*", NULL, "-#, use: pgnq split --games N -o DIR"),
    HINT("-a*", "--append", "-a, use the shell: pgnq clean INPUT >> FILE"),
    HINT("-b*", "--minmoves", "bounds on moves, count plies: pgnq find 'plies >= 39'"),
    HINT("--maxmoves", NULL, "--maxmoves, count plies: pgnq find 'plies <= 40'"),
    HINT("-p*", "--minply", "-p and --minply, use: pgnq find 'plies >= N'"),
    HINT("--maxply", NULL, "--maxply, use: pgnq find 'plies <= N'"),
    HINT("-c*", "--checkfile", "-c, name both files in: pgnq dedupe OLD NEW"),
    HINT("-C", "--nocomments", "-C, use: pgnq clean --strip comments"),
    HINT("-N", "--nonags", "-N, use: pgnq clean --strip nags"),
    HINT("-V", "--novars", "-V, use: pgnq clean --strip variations"),
    HINT("-D", "--noduplicates", "-D, use: pgnq dedupe"),
    HINT("-d*", "--duplicates", "-d, use: pgnq dedupe --duplicates FILE"),
    HINT("-e*", NULL, "-e, use: pgnq annotate --add opening"),
    HINT("-E*", NULL, "-E, use: pgnq split --by eco -o DIR"),
    HINT("-F*", NULL, "-F, use: pgnq annotate --add fen"),
    HINT("-l*", "-L*", "-l, use the shell: pgnq check INPUT > FILE"),
    HINT("-M", "--checkmate", "--checkmate, use: pgnq find checkmate"),
    HINT("-n*", NULL, "-n, use: pgnq find -v QUERY"),
    HINT("-o*", NULL, "-o, use: pgnq clean -o FILE"),
    HINT("-R*", NULL, "-R, use: pgnq clean --tag-order NAME,..."),
    HINT("-r", NULL, "-r, use: pgnq check"),
    HINT("-s", NULL, "-s, leave it out, or use -q to hide the summary too"),
    HINT("-t*", NULL, "-t, write a query in the file and use: pgnq find -f FILE"),
    HINT("-Tw*", NULL, "-Tw, use: pgnq find 'White ~ \"^NAME\"'"),
    HINT("-Tb*", NULL, "-Tb, use: pgnq find 'Black ~ \"^NAME\"'"),
    HINT("-Tp*", NULL, "-Tp, use: pgnq find 'player ~ \"^NAME\"'"),
    HINT("-Tr*", NULL, "-Tr, use: pgnq find 'result = 1-0'"),
    HINT("-Td*", NULL, "-Td, use: pgnq find 'year = 2020'"),
    HINT("-Te*", NULL, "-Te, use: pgnq find 'ECO ~ \"^B9\"'"),
    HINT("-T*", NULL, "-T, use: pgnq find QUERY"),
    HINT("-v*", "-x*", "-v and -x, use: pgnq find 'after(\"1. e4 c5\")'"),
    HINT("-z*", "-y*", "-z, use: pgnq find 'material = \"KRPvKR\"'"),
    HINT("-w*", "--linelength", "-w, use: pgnq clean --width N"),
    HINT("-Wuci", NULL, "-Wuci, use: pgnq export --to uci"),
    HINT("-Wlalg", NULL, "-Wlalg, use: pgnq clean --notation uci"),
    HINT("-Wepd", NULL, "-Wepd, use: pgnq export --to epd --at all"),
    HINT("-Wfen", NULL, "-Wfen, use: pgnq export --to fen --at all"),
    HINT("-W*", NULL, "-W, use: pgnq clean --notation san|lan|uci"),
    HINT("--fencomments", NULL, "--fencomments, use: pgnq clean --fen-comments"),
    HINT("--fifty", NULL, "--fifty, use: pgnq find 'halfmoves >= 100'"),
    HINT("--fixresulttags", NULL, "--fixresulttags, use: pgnq annotate --fix-results"),
    HINT("--fixtagstrings", NULL, "--fixtagstrings, leave it out: pgnq clean always mends tags"),
    HINT("--json", NULL, "--json, use: pgnq export --to jsonl"),
    HINT("--keepbroken", NULL, "--keepbroken, use: pgnq clean --invalid keep"),
    HINT("--markmatches", NULL, "--markmatches, use: pgnq find --mark QUERY"),
    HINT("--nobadresults", NULL, "--nobadresults, use: pgnq find 'not bad_result'"),
    HINT("--nochecks", NULL, "--nochecks, use: pgnq clean --strip checks"),
    HINT("--nomovenumbers", NULL, "--nomovenumbers, use: pgnq clean --strip numbers"),
    HINT("--noresults", NULL, "--noresults, use: pgnq clean --strip results"),
    HINT("--nosetuptags", NULL, "--nosetuptags, use: pgnq find -v 'FEN ~ \".\"'"),
    HINT("--onlysetuptags", NULL, "--onlysetuptags, use: pgnq find 'FEN ~ \".\"'"),
    HINT("--notags", NULL, "--notags, use: pgnq clean --strip tags"),
    HINT("--plycount", NULL, "--plycount, use: pgnq annotate --add plies"),
    HINT("--plylimit", NULL, "--plylimit, use: pgnq clean --plies N"),
    HINT("--repetition", NULL, "--repetition, use: pgnq find 'repetitions >= 3'"),
    HINT("--stalemate", NULL, "--stalemate, use: pgnq find stalemate"),
    HINT("--stopafter", NULL, "--stopafter, use: --limit N"),
    HINT("--xroster", NULL, "--xroster, use: pgnq clean --tags NAME,..."),
};

static bool fits(const char *flag, const char *argument) {
    if (!flag)
        return false;
    size_t size = strcspn(flag, "*");
    return strncmp(flag, argument, size) == 0 && (flag[size] || !argument[size]);
}

const char *hint_for_foreign_option(const char *argument) {
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (fits(hints[i].flag, argument) || fits(hints[i].alias, argument))
            return hints[i].text;
    return NULL;
}

const char *hint_for_foreign_query(const char *query) {
    uint64_t width;
    return text_to_unsigned(text_of(query), &width) ? hint_for_foreign_option("-w") : NULL;
}
