/* How fast the cores are while a run lasts, for comparing it with others.
 *
 * A probe times a fixed loop of about 2 us that keeps all of a core's adders busy. That takes
 * longer at a lower clock rate, and beside another thread on the core, also one that a hypervisor
 * hides. */
#ifndef BURETTE_MEASURE_CORE_PROBE_H
#define BURETTE_MEASURE_CORE_PROBE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The fastest probe may have met a mere pause of the neighbour, too short for a call. */
enum { CALM_PROBE_RANK = 3, FEWEST_PROBES_FOR_CALM = 8 };

/* Threads share one, and take turns at probing. They use no floating point, which could trap. */
struct core_probes {
    _Atomic uint64_t due; /* in clock ticks */
    _Atomic uint64_t count, speeds;
    _Atomic uint64_t fastest_ns[CALM_PROBE_RANK];
};

/* Forgets all probes, and takes the first. */
void core_probes_begin(struct core_probes *probes);

static inline bool core_probes_are_due(const struct core_probes *probes, uint64_t ticks)
{
    return ticks >= atomic_load_explicit(&probes->due, memory_order_relaxed);
}

/* Whether it is the caller's turn to take one. The next is then due after `period` ticks. */
bool core_probes_claim(struct core_probes *probes, uint64_t period);

void core_probes_take(struct core_probes *probes);

/* Adds a probe that took this long. */
void core_probes_add(struct core_probes *probes, uint64_t ns);

/* The harmonic mean, which an interrupted probe hardly moves. */
double core_probes_mean_seconds(const struct core_probes *probes);

/* Of the core at its best: the probe of CALM_PROBE_RANK. 0 if there are too few to tell. */
double core_probes_calm_seconds(const struct core_probes *probes);

#endif
