/* All that markers measure from an init to its close: the groups, and each thread's recorders.
 * Call these under the runtime's lock, unless they say otherwise. */
#ifndef BURETTE_MEASURE_RUN_H
#define BURETTE_MEASURE_RUN_H

#include "measure/profile.h"

/* Threads that end after that many have are summed into one profile. */
enum { RUN_MAX_GROUPS = 64, RUN_MAX_ENDED_THREADS = 1024 };

struct run_group {
    struct event_set *set;
    struct shared_meters *shared; /* opened when the group is first used */
    _Atomic(double *) floors;     /* see floor.h; NULL until they are measured */
    struct path_clocks clocks;
    bool is_open, has_floor_thread;
    int id; /* as perfmon_ calls and marker files know it */
};

/* A thread's part in one run. */
struct run_thread {
    struct run_thread *next; /* in the run's `traced` */
    atomic_int holders;
    int index; /* in order of arrival, from 0 */
    pid_t id;
    int cpu;           /* where it was on arrival */
    struct seat *seat; /* NULL without OpenMP, and once it is closed */
    struct run_thread *next_spared;
    bool is_main; /* the process's first thread */
    struct recorder *recorders;
    struct tracer *tracer; /* NULL unless it is traced or sampled */
};

struct run {
    int holders;
    bool is_closed;
    uint64_t began; /* clock ticks */
    struct run_group groups[RUN_MAX_GROUPS];
    int group_count;
    int first_in_turn; /* groups before this one are from an earlier init, and have no more turns */
    int active;
    int thread_count;
    struct tracer_plan plan;   /* for the recorders made from now on */
    struct tag_filter *filter; /* NULL if every tag is measured */
    struct core_probes *probes;
    struct seats seats;

    /* What is left of the threads that have ended. */
    struct profile *ended; /* the latest first; they never change */
    int ended_count;
    struct profile *summed;    /* NULL until there are more than that list takes */
    struct run_thread *traced; /* those with calls in the timeline, which need their recorders */
    struct run_thread
        *spared; /* those whose regions a worker may have been reading when they ended */
};

/* A run at one moment, from which results are collected without the lock. */
struct run_snapshot {
    struct run *run; /* held */
    uint64_t taken;  /* clock ticks */
    int group_count, thread_count;
    int stuck_threads; /* that stayed inside a marker, and are left out */
    bool is_traced, is_last;
    struct sampling sampling;
    const struct profile *ended;
    struct profile *others; /* the live threads, and the sum; to be freed */
    bool is_out_of_memory;
};

/* The caller is the first holder. NULL if memory ran out. */
struct run *run_create(void);
struct run *run_hold(struct run *run);
void run_release(struct run *run);

/* Holds the set. Returns 0 or -E2BIG. */
int run_add_group(struct run *run, struct event_set *set, int id, struct reason *why);

/* No thread may be in a marker during these two. See struct backend for `forked`. */
void run_activate(struct run *run, int group);
void run_close_shared_meters(struct run *run, bool forked);

/* Adds the calling thread, and the caller is its first holder. NULL if memory ran out. Once it
 * is closed, it can be released without the lock. */
struct run_thread *run_add_thread(struct run *run);
void run_thread_release(struct run_thread *thread);

/* NULL if the thread has met no marker under the active group. */
struct recorder *run_active_recorder(const struct run *run, const struct run_thread *thread);

/* The calling thread's recorder for the active group, made if need be and counting. NULL if
 * memory ran out. */
struct recorder *run_enter(struct run *run, struct run_thread *thread);

/* Drops the open calls of a thread that is in no marker, and stops its counters. */
void run_thread_pause(const struct run *run, struct run_thread *thread, const char *occasion);

/* Gives its counters back to the kernel; what they counted stays. */
void run_thread_close(struct run *run, struct run_thread *thread, bool forked);

/* Keeps a closed thread, if the timeline needs it. */
void run_keep_trace(struct run *run, struct run_thread *thread);

/* Keeps all that the run needs of a closed thread, which can then be released. Returns 0, or
 * -ENOMEM and has kept nothing. */
int run_keep_results(struct run *run, struct run_thread *thread);

/* Takes all but the live threads. */
void snapshot_begin(struct run_snapshot *snapshot, struct run *run);

/* Adds one of them, from its raw copy and its tracer's totals at that time. Needs no lock. */
void snapshot_add_thread(struct run_snapshot *snapshot, const struct run_thread *thread,
                         const void *copy, struct tracer_totals totals);

#endif
