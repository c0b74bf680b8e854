/* Hands what one part's games gave to the task, the outputs and the listener. */
#ifndef PGNQ_SCAN_DELIVER_H
#define PGNQ_SCAN_DELIVER_H

#include "scan/scan.h"

/* `escaped` is scratch space that the caller keeps and frees. */
bool deliver(const Scan *scan, const Task *task, const Delivery *delivery, Buffer *escaped,
             Error *error);

void scan_totals_add(ScanTotals *sum, const ScanTotals *more);

#endif
