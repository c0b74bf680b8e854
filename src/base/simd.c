#include "base/simd.h"

#include "base/simd_mask.h"

#include <stdlib.h>

static bool has_vectors(void) {
#if defined(SIMD_PORTABLE_ONLY)
    return false;
#elif defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return true;
#endif
}

Simd simd_choose(void) {
    const char *setting = getenv("PGNQ_SIMD");
    if (setting && strcmp(setting, "off") == 0)
        return SIMD_PORTABLE;
    return has_vectors() ? SIMD_VECTOR : SIMD_PORTABLE;
}

ByteSet byte_set_of(const char *members) {
    ByteSet set = {0};
    for (const uint8_t *byte = (const uint8_t *)members; *byte; byte++)
        set.rows[*byte & 15] |= (uint8_t)(1U << (*byte >> 4));
    return set;
}

ByteSet byte_set_without(const char *others) {
    ByteSet set = byte_set_of(others);
    for (size_t i = 0; i < COUNT_OF(set.rows); i++)
        set.rows[i] = (uint8_t)~set.rows[i];
    return set;
}
