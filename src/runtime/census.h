/* The process's threads as the kernel sees them, with those that never met a marker. */
#ifndef BURETTE_RUNTIME_CENSUS_H
#define BURETTE_RUNTIME_CENSUS_H

#include "measure/core_probe.h"
#include "results/results.h"

/* Notes the process's CPU time at the start of a run. */
void census_begin(void);

/* Of all threads, since then. */
double census_cpu_seconds(void);

/* Those of the latest run, to which its markers add. */
extern struct core_probes census_probes;

/* Notes how the main thread was scheduled until the start of a run, and begins the probes. */
void census_begin_scheduling(void);

/* Since then, for that thread; the others count from their birth. */
struct result_scheduling census_scheduling(void);

/* `busy_cpus`, unless it is NULL, gains the CPU on which each busy thread last ran. */
struct result_census census_take(const struct results *results, struct cpu_mask *busy_cpus);

#endif
