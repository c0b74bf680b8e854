#include "io/interrupt.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* Any state above these is the number of a signal that waits. */
enum { ENDING = -2, HELD = -1, FREE = 0 };

static atomic_int state = FREE;

void interrupt_hold(void) {
    while (!atomic_compare_exchange_strong(&state, &(int){FREE}, HELD))
        (void)sched_yield();
}

void interrupt_release(void) {
    int waiting = atomic_exchange(&state, FREE);
    if (waiting > FREE)
        (void)raise(waiting);
}

bool interrupt_is_put_off(int number) {
    int seen = atomic_load(&state);
    bool is_held = false;
    do
        is_held = seen != FREE && seen != ENDING;
    while (!atomic_compare_exchange_weak(&state, &seen, is_held ? number : ENDING));
    return is_held;
}
