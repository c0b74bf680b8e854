/* Puts off Ctrl-C and its kin during a short step that would leave a file behind if it were cut. */
#ifndef PGNQ_IO_INTERRUPT_H
#define PGNQ_IO_INTERRUPT_H

#include "base/common.h"

/* One thread at a time gets past the first. The second raises a signal that came in between. */
void interrupt_hold(void);
void interrupt_release(void);

/* For a handler that is about to end the process. If this is true, it must return instead; if not,
 * no such step will start any more. */
bool interrupt_is_put_off(int number);

#endif
