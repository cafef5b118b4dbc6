/* The process's one run of markers: its init, its groups and its close. Call these without the
 * lock, and not on a thread that is interrupted. */
#ifndef BURETTE_RUNTIME_MARKERS_H
#define BURETTE_RUNTIME_MARKERS_H

#include "measure/floor.h"
#include "results/results.h"

#include <stdatomic.h>

enum markers_state {
    MARKERS_UNUSED, /* the first marker begins a run */
    MARKERS_OPEN,
    MARKERS_CLOSED, /* only an explicit init does */
};

enum markers_state markers_state(void);

/* Set while they are closed because BURETTE_REGIONS is none. Their calls then succeed. */
extern __attribute__((visibility("hidden"))) atomic_bool markers_are_off;

/* Under the lock, unlike the rest: the open run, or NULL. */
struct run *markers_run(void);

/* Begins a run, or has the open one follow the settings. An init that is not explicit does nothing
 * if another thread's came first. It needs a large stack. Failures are reported. */
int markers_init(const struct settings *settings, bool is_explicit);

/* Makes the calling thread's recorder for the active group, for thread_resume to find. The first
 * thread in a group measures its floors through `call`. Returns 0; -EFAULT if no run is open; or
 * another error, which is reported. */
int markers_join(empty_call *call);

/* Whether the calling thread has joined the open run. */
bool markers_have_thread(void);

void markers_next_group(void);

/* The results so far, and when they were taken. Returns 0; -EFAULT if no run is open; or -ENOMEM.
 * Free the results either way. */
int markers_snapshot(struct results *results, uint64_t *taken, struct reason *why);

/* What is left of a run for its reports. */
struct closed_run {
    struct run *run; /* held */
    struct results results;
    uint64_t taken;
    int group_count; /* with those of the perfmon_ calls */
    int err;         /* -ENOMEM if the results are not whole */
};

/* Closes the run and calls `report` with it. If another thread is doing so, it waits for that. */
void markers_close(void (*report)(struct closed_run *closed, void *context), void *context);

/* Waits for a close that another thread has under way, but not for ever. */
void markers_await_close(void);

/* In the child of a fork: its markers do nothing until it calls init itself. */
void markers_after_fork(bool is_intact);

#endif
