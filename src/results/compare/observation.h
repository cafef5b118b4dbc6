/* What one run shows of one region, and what may have disturbed it. All amounts are natural
 * logarithms, since noise multiplies: a difference of two is a ratio. */
#ifndef BURETTE_RESULTS_COMPARE_OBSERVATION_H
#define BURETTE_RESULTS_COMPARE_OBSERVATION_H

#include "results/compare/comparison.h"

/* Fewer calls say little about how calls vary. */
enum { FEWEST_CALLS = 10 };

/* A neighbour on the core may slow a region more than it slows the probes, which also see it only
 * at instants. With a lower clock rate too, a third of the speed is the least that is left. */
#define PROBE_WEIGHT 3
#define MOST_CORE_SLOWDOWN 1.1

struct observation {
    double figures[YARDSTICKS]; /* NaN where one is missing, or does not speak for the region */
    double calls;               /* the count itself */
    double call_error;          /* the relative standard error of its mean call; or NaN */
    double slack;               /* its mean call over its fastest; NaN with few calls */
    double own_slack;           /* the part of that which the core's speed does not explain */
    double queueing;            /* its time over what that may have been with CPUs to itself */
    double crowding;            /* how much the other threads queued, for which it may spin */
    double probe,
        calm_probe;    /* how slow the core was, and at its best; NaN if that matters little */
    int members;       /* threads, or ranks */
    uint64_t counting; /* differs between runs that count instructions differently */
    bool has_helpers;  /* it may wait for threads on cores that no probe saw */
    bool is_estimate, is_snapshot, is_unfinished;
};

/* What is the same for all regions of a group. */
struct observer {
    const struct results *results;
    int cpu_time, instructions; /* indices of figures, or -1 */
    uint64_t counting;
};

struct observer observer_of(const struct results *results, const struct result_group *group);

struct observation observe(const struct observer *observer, const struct result_region *region);

#endif
