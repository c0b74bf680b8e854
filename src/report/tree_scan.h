/* Counts games into a tree. */
#ifndef PGNQ_REPORT_TREE_SCAN_H
#define PGNQ_REPORT_TREE_SCAN_H

#include "report/tree.h"
#include "scan/scan.h"

/* Borrows an open tree, and adds to it. */
Task tree_task(Tree *tree);

#endif
