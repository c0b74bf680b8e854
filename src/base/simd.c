#include "base/simd.h"

#include "base/simd_mask.h"

#include <stdlib.h>

static Simd best_simd(void) {
#if defined(SIMD_PORTABLE_ONLY)
    return SIMD_PORTABLE;
#elif defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return SIMD_PORTABLE;
    bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
    return has_avx512 ? SIMD_AVX512 : SIMD_VECTOR;
#else
    return SIMD_VECTOR;
#endif
}

Simd simd_choose(void) {
    const char *setting = getenv("PGNQ_SIMD");
    Simd best = best_simd();
    if (setting && strcmp(setting, "off") == 0)
        return SIMD_PORTABLE;
    return setting && strcmp(setting, "avx2") == 0 && best == SIMD_AVX512 ? SIMD_VECTOR : best;
}

static ByteSet spelled_out(ByteSet set) {
    for (unsigned byte = 0; byte < COUNT_OF(set.has); byte++)
        set.has[byte] = (set.rows[byte & 15] | 0xFF00U) >> (byte >> 4) & 1;
    return set;
}

ByteSet byte_set_of(const char *members) {
    ByteSet set = {0};
    for (const uint8_t *byte = (const uint8_t *)members; *byte; byte++)
        set.rows[*byte & 15] |= (uint8_t)(1U << (*byte >> 4));
    return spelled_out(set);
}

ByteSet byte_set_without(const char *others) {
    ByteSet set = byte_set_of(others);
    for (size_t i = 0; i < COUNT_OF(set.rows); i++)
        set.rows[i] = (uint8_t)~set.rows[i];
    return spelled_out(set);
}
