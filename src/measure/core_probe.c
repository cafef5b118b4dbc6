#include "measure/core_probe.h"

#include "base/clock.h"

enum { PROBE_ROUNDS = 1000, WARMING_ROUNDS = 50 };

/* A probe's speed is this over its nanoseconds. */
#define SPEED_SCALE (UINT64_C(1) << 32)

/* Reports of different builds are compared, so the loop must not move among cache lines. */
static NOINLINE __attribute__((aligned(CACHE_LINE))) void keep_adders_busy(int rounds)
{
    unsigned long a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, one = 1;
    for (; rounds > 0; rounds--) {
#define ADD_TO_EACH                                             \
    a += one, b += one, c += one, d += one, e += one, f += one; \
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(one))
        ADD_TO_EACH;
        ADD_TO_EACH;
        ADD_TO_EACH;
        ADD_TO_EACH;
#undef ADD_TO_EACH
    }
}

void core_probes_begin(struct core_probes *probes)
{
    probes->due = probes->count = probes->speeds = 0;
    for (int i = 0; i < CALM_PROBE_RANK; i++)
        probes->fastest_ns[i] = UINT64_MAX;
    core_probes_take(probes);
}

bool core_probes_claim(struct core_probes *probes, uint64_t period)
{
    uint64_t due = probes->due;
    const uint64_t now = clock_ticks();
    return now >= due && atomic_compare_exchange_strong(&probes->due, &due, now + period);
}

void core_probes_take(struct core_probes *probes)
{
    keep_adders_busy(WARMING_ROUNDS);
    const uint64_t began = clock_ns(CLOCK_MONOTONIC);
    keep_adders_busy(PROBE_ROUNDS);
    core_probes_add(probes, clock_ns(CLOCK_MONOTONIC) - began);
}

void core_probes_add(struct core_probes *probes, uint64_t ns)
{
    if (ns == 0) /* The clock is too coarse. */
        return;
    probes->speeds += SPEED_SCALE / ns;
    probes->count++;
    for (int i = 0; i < CALM_PROBE_RANK; i++)
        if (ns < probes->fastest_ns[i])
            ns = atomic_exchange(&probes->fastest_ns[i], ns);
}

double core_probes_mean_seconds(const struct core_probes *probes)
{
    const uint64_t count = probes->count, speeds = probes->speeds;
    return speeds > 0 ? 1e-9 * (double)SPEED_SCALE * (double)count / (double)speeds : 0;
}

double core_probes_calm_seconds(const struct core_probes *probes)
{
    return probes->count < FEWEST_PROBES_FOR_CALM
               ? 0
               : 1e-9 * (double)probes->fastest_ns[CALM_PROBE_RANK - 1];
}
