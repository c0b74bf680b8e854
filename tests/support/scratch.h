/* A fresh folder for each test that needs files. It is the working folder and TMPDIR:
 *
 *     cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
 */
#ifndef PGNQ_TESTS_SUPPORT_SCRATCH_H
#define PGNQ_TESTS_SUPPORT_SCRATCH_H

#include "base/buffer.h"

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

int scratch_enter(void **state);
int scratch_leave(void **state);

/* Makes the folders on the way, too. */
void scratch_write(const char *path, Text bytes);
/* The caller frees the result. */
Buffer scratch_read(const char *path);
/* How many files and folders the working folder holds, hidden ones included. */
size_t scratch_count(void);

#endif
