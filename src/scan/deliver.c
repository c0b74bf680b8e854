#include "scan/deliver.h"

#include "base/escape.h"

static bool write_out(Sink *sink, Text text, bool is_escaped, Buffer *escaped, Error *error) {
    if (text.size == 0)
        return true;
    if (!is_escaped && sink_is_terminal(sink)) {
        buffer_clear(escaped);
        escape_lines(escaped, text);
        if (!buffer_check(escaped, error))
            return false;
        text = buffer_text(escaped);
    }
    return sink_write(sink, text, error) && sink_flush(sink, error);
}

bool deliver(const Scan *scan, const Task *task, const Delivery *delivery, Buffer *escaped,
             Error *error) {
    const ScanListener *listener = &scan->listener;
    if (listener->divert)
        return listener->divert(listener->context, delivery, error);
    Text out = delivery->out;
    bool prints = out.size > 0 && !task->merge && sink_is_terminal(scan->out);
    if (delivery->messages.size > 0 || prints)
        listener->messages(listener->context, delivery->messages);
    if (task->merge ? out.size > 0 && !task->merge(task->context, out, error)
                    : !write_out(scan->out, out, task->draws_terminal, escaped, error))
        return false;
    return write_out(scan->rejects, delivery->rejects, false, escaped, error);
}

void scan_totals_add(ScanTotals *sum, const ScanTotals *more) {
    sum->games += more->games;
    sum->matched += more->matched;
    sum->skipped += more->skipped;
    sum->truncated += more->truncated;
    sum->incomplete += more->incomplete;
    sum->strays += more->strays;
}
