/* A region's fastest call in each earlier run, as a baseline for the fastest of this one.
 *
 * Noise only ever adds time, so the fastest call is the one that shows the code best (Chen and
 * Revels, "Robust benchmarking in noisy environments", 2016). It fails where a run never had the
 * core to itself, which its probes tell. Amounts are logarithms, as in observation.h. */
#ifndef BURETTE_RESULTS_COMPARE_BEST_CALLS_H
#define BURETTE_RESULTS_COMPARE_BEST_CALLS_H

#include "results/compare/moments.h"
#include "results/compare/observation.h"

/* Further runs would narrow the interval little. */
enum { MOST_BEST_CALLS = 16 };

/* All zeros is none. */
struct best_calls {
    int count;
    bool has_helpers;
    struct best_call {
        double figure, probe, calm_probe;
    } runs[MOST_BEST_CALLS]; /* the fastest first */
};

void best_calls_add(struct best_calls *calls, const struct observation *run);

/* What they would have been at the clock rate of the calmest core that any run saw. */
struct moments best_calls_when_calm(const struct best_calls *calls);

/* How much a call may be slowed on a core whose probe is `probe`, against one with `other`. It is 0
 * if that is no slower, or either is unknown. */
double core_slowdown(double probe, double other);

/* The probe of that calmest core; NaN if a run has none. */
double best_calls_calm_probe(const struct best_calls *calls);

#endif
