/* Results that several may hold at once: the program, a writer, and the library itself, which keeps
 * those of the latest run that ended. Call these without the lock, unless one says otherwise. */
#ifndef BURETTE_RUNTIME_HELD_RESULTS_H
#define BURETTE_RUNTIME_HELD_RESULTS_H

#include "results/results.h"

#include <stdatomic.h>

/* The public type. Once a program has it, nothing but the count changes. */
struct BuretteResults {
    atomic_int holders;
    struct results results;
    struct BuretteResults *source; /* which owns what these share with it; or NULL */
};

/* The results so far, or those of the run that ended, and when they were taken. NULL if there are
 * none, and only then is the failure left to the caller to report. */
struct BuretteResults *held_so_far(uint64_t *taken, struct reason *why);
void held_release(struct BuretteResults *held);

/* The results in a JSON report. As above, a failure is left to the caller. */
struct BuretteResults *held_load(const char *path, struct reason *why);

/* Takes the results, unless memory runs out. */
struct BuretteResults *held_from(struct results *results);

/* Those of the run that ended; NULL if none has. */
struct BuretteResults *held_of_closed_run(uint64_t *taken);

/* These two under the lock. The first is false if a later run's close has overtaken this one. */
bool held_set_closed(struct BuretteResults *last);
bool held_is_closed(const struct BuretteResults *held);

/* The child has no claim on the parent's results. */
void held_after_fork(bool is_intact);

#endif
