/* The results of a snapshot, a finished run or an MPI job, from which every report is written. They
 * are a value: they own their names, units, reasons and figures, and point at nothing live. */
#ifndef BURETTE_RESULTS_RESULTS_H
#define BURETTE_RESULTS_RESULTS_H

#include "backends/pmu.h"
#include "backends/registry.h"
#include "calibrate/roofs.h"
#include "measure/meter.h"
#include "measure/sites.h"
#include "measure/span.h"
#include "results/metadata.h"

#include <limits.h>

enum quantity {
    QUANTITY_SECONDS,
    QUANTITY_EVENT,
    QUANTITY_METRIC,
    QUANTITY_DECLARED, /* what the program says that it did, which is no measurement */
    QUANTITY_KINDS
};

/* Each is NaN unless all that it needs was declared. */
enum declared_figure {
    DECLARED_FLOPS,
    DECLARED_BYTES,
    DECLARED_FLOP_RATE, /* per second */
    DECLARED_BYTE_RATE,
    DECLARED_INTENSITY, /* FLOPs per byte */
    DECLARED_FIGURES
};

/* One of the things that are given for each region of a group. */
struct figure {
    enum quantity quantity;
    const char *name; /* no other of its quantity has it */
    const char *unit;
    const char *caveat; /* why an event or a metric may mislead, or NULL */
    double floor;       /* what an empty region reads; NaN if unknown */

    /* Of an event. */
    enum event_scope scope;
    bool is_level;
    bool has_no_total;
    bool is_counted;     /* some backend knows how to */
    double step_seconds; /* how often its source moves; 0 if all the time, NaN if unknown */
};

/* The seconds of single calls. A recursion is one call here. All are NaN if the count is 0. */
struct call_spread {
    uint64_t count;
    double min, max, mean, stddev;
};

/* Calls that have not finished. */
struct unfinished_calls {
    uint64_t open;       /* under way at the report */
    double open_seconds; /* since the earliest of those began */
    uint64_t dropped;    /* lost, for any reason */
};

/* One thread's finished calls of one region, or the sum over threads that have ended. */
struct result_row {
    int thread, cpu;
    int omp_thread;     /* its number in its OpenMP team, or -1 */
    const char *name;   /* that the program gave it, or NULL */
    int summed_threads; /* 0 for a single thread's */
    struct call_spread call_seconds;
    struct unfinished_calls unfinished;
    uint64_t calls;
    double seconds;
    double waiting_seconds;        /* in its calls, and for a construct at the barrier after them */
    double first_start, last_stop; /* seconds since the run began */
    struct value *values;          /* by figure, as many as its region has */
};

/* One figure over a region's threads, or a job's ranks, leaving out those where it is NaN. */
struct spread {
    int count;
    double min, mean, max; /* NaN if the count is 0 */
    int thread_of_max;     /* or its rank */
};

enum { MAX_HOT_SPOTS = 20 };

struct hot_spot {
    const char *function; /* or, if it has no name, an address in the module: "0x11a9" */
    const char *module;   /* the file's name without its folder, "[kernel]" or "[unknown]" */
    uint64_t samples;
};

struct hot_line {
    const char *function; /* the innermost, which may be inlined */
    const char *file;
    int line;
    uint64_t samples;
};

struct hot_stack {
    const char *const *frames; /* the outermost first, with "[cut]" where some are unknown */
    int depth;
    uint64_t samples;
};

/* Of all threads, with those of the regions inside. All zeros if there are none. */
struct result_samples {
    uint64_t count;         /* a spot's share is of this, which is the sum of all spots or more */
    uint64_t lost;          /* besides those */
    struct hot_spot *spots; /* the hottest first */
    int spot_count;

    /* A job's results have none of these. */
    struct hot_line *lines;       /* the hottest first */
    struct hot_stack *stacks;     /* likewise */
    struct hot_stack *own_stacks; /* all, of the samples that are in no region inside */
    int line_count, stack_count, own_stack_count;
    uint64_t cut, own_cut; /* samples whose stack lacks frames */
};

/* What a report said of a region that was loaded from it. Live results work these out, from more
 * than a report keeps. */
struct stated {
    const struct result_group *group;
    const double *floor_shares;     /* by figure, up to the metrics */
    const bool *is_too_short;       /* likewise */
    const struct verdict *verdicts; /* by source of work; NULL if it has none */
};

struct result_region {
    const char *name;
    const struct result_region *parent; /* NULL at the top */
    int depth;
    BuretteKind kind;
    uint64_t calls; /* finished ones; 0 if it is there for open calls, or for the regions inside */
    double seconds; /* during which at least one thread was in such a call; NaN if there is none */
    bool seconds_is_estimate; /* it could be 5% off */
    double thread_seconds;    /* the sum over its threads */
    double waiting_seconds;   /* the sum of its rows' */
    struct call_spread call_seconds;
    struct unfinished_calls unfinished;

    /* `seconds` over the mean time of the team's threads, idle ones included and waits left out: 1
     * is perfect. The team is the OpenMP threads that could have entered, or else the most that did
     * while they lived. */
    double imbalance;
    int team_size;
    bool team_varies; /* from call to call, so that the imbalance need not mean any waiting */
    bool is_in_openmp_team;

    /* These four include open calls, but for those that have outlasted their parent. The shares are
     * NaN where they would mean nothing. */
    double whole_seconds;
    double share;        /* of the parent's time, or the run's */
    double run_share;    /* of the run's */
    double self_seconds; /* less that of the regions inside, and at least 0 */

    struct value *values;
    int value_count;         /* the group's figures, but for the declared ones unless it has any */
    struct result_row *rows; /* by thread */
    int row_count;
    double shortest_call; /* the least mean seconds per call of any row */
    struct span *spans;   /* from which a job counts the time and shared events once */
    int span_count;
    struct result_samples samples;
    const struct stated *stated; /* NULL unless it was loaded */

    /* In a job's results there are no rows, but these. */
    int rank_count;
    struct spread *over_ranks;   /* by figure */
    double rank_imbalance;       /* the slowest rank's seconds over the mean, idle ranks included */
    double entry_gap, exit_gap;  /* between the ranks' first starts, and between their last stops */
    double busiest_rank_seconds; /* see result_efficiency; NaN if that rank has no call of it */
};

/* A distinct thing to be said about one event of a group. */
struct result_note {
    struct result_note *next;
    int figure; /* -1 for a default event that is left out, since it cannot be counted */
    const char *event;
    enum {
        NOTE_COUNTED,   /* `how` */
        NOTE_FALLBACK,  /* `why` it is counted by a slower path or a later backend */
        NOTE_UNCOUNTED, /* `why` some or all of its values are NaN */
    } kind;
    struct provenance how; /* its texts are "" in the other kinds */
    struct reason why;
};

#define DEFAULT_DESCRIPTION "default events"

struct result_group {
    int id;
    const char *name, *description;
    const char *text; /* the event string or name that it was made from; "" for the default */
    bool is_from_file;
    struct figure *figures;         /* in the order of the quantities */
    int starts[QUANTITY_KINDS + 1]; /* where each quantity's figures begin, and where all end */
    struct result_note *notes;
    struct result_region *regions; /* each followed by those inside it */
    size_t region_count;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `f` is declared */
#define FOR_FIGURES(f, group, quantity) \
    for (int f = (group)->starts[quantity]; (f) < (group)->starts[(quantity) + 1]; (f)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* All zeros unless BURETTE_SAMPLE is set. */
struct result_sampling {
    const char *event;
    const char *mode;      /* as in struct provenance; NULL if nothing was sampled */
    uint64_t period;       /* from one sample to the next */
    bool is_clock;         /* so the period is in nanoseconds, not events */
    uint64_t count, lost;  /* in all regions */
    uint64_t cut;          /* those of `count` whose stack lacks frames */
    int takes_callers;     /* not at a short period */
    struct reason why;     /* if its code is set: why some threads, or all, have no samples */
    struct reason unnamed; /* if its code is set: why functions are shown as addresses */
};

static inline const char *sampling_period_unit(const struct result_sampling *sampling)
{
    return sampling->is_clock ? "ns" : "events";
}

#define TRACE_FULL_REMEDY "raise BURETTE_TRACE_MB, or mark fewer calls"

/* All zeros unless BURETTE_TRACE is set. A record is one call. */
struct result_trace {
    bool is_on;
    uint64_t records, dropped;
};

/* Whose results they are. */
struct origin {
    char host[HOST_NAME_MAX + 1];
    int pid;
    int rank;       /* 0 without a launcher */
    bool is_job;    /* it speaks for several ranks, of which this one is the first */
    bool has_peers; /* others may be given the same paths */
    bool is_child;  /* so is its parent, which keeps them */
};

/* The rank that the figures belong to; -1 for a job's. */
static inline int origin_own_rank(const struct origin *origin)
{
    return origin->is_job ? -1 : origin->rank;
}

/* Finding all this out takes time, so it is done only for a file that tells it. */
struct result_machine {
    struct cpu_id cpu;
    const char *clock;
    double clock_hz;
    struct backend_statuses backends;
    struct core_kind core_kinds[MAX_CORE_PMUS]; /* of a hybrid CPU; every report has these */
    int core_kind_count;
    const struct topology *topology; /* NULL but for JSON and HTML, and if it cannot be loaded */
    const struct roofs *roofs;       /* NULL unless they were measured */
};

struct result_thread {
    int number, cpu, omp_thread; /* as in its rows */
    const char *name;
};

/* How long the threads that still live were on a CPU, and ready but waiting for one. */
struct result_scheduling {
    int threads; /* 0 if it is unknown */
    double running_seconds, queued_seconds;
    double other_threads_seconds; /* on a CPU: all but the main one, and ended ones too */
    double probe_seconds, calm_probe_seconds; /* see measure/core_probe.h; 0 if unknown */
};

/* What the kernel tells of the process. All zeros if it is unknown. A job's results have only the
 * scheduling, which is that of their first rank. */
struct result_census {
    int usable_cpus;      /* on which any of its threads may run */
    int unmarked_threads; /* at least so many were busy without meeting a marker */
    double fault_seconds; /* of one page fault; measured only if a region has many */
    struct result_scheduling scheduling;
};

/* Of a job whose calls of MPI were measured; otherwise all zeros. See efficiency.h. */
struct result_efficiency {
    bool is_given;
    double parallel, load_balance, communication; /* the first is the product of the others */
    double seconds;                               /* from MPI_Init to MPI_Finalize */
    double mean_useful, most_useful;              /* seconds, over the ranks */
    int busiest_rank;                             /* which has the most */
    struct reason why; /* if its code is set: why all but `seconds` are NaN, or -1 */

    /* Only for findings; a report does not keep these. */
    double second_useful;
    double mean_wait; /* what the mean rank spends in MPI beyond the busiest */
};

/* More would bury the ones that matter. */
enum { MAX_FINDINGS = 6 };

struct finding {
    const char *kind;
    const struct result_group *group; /* both are NULL if it is about the whole run */
    const struct result_region *region;
    double saving_seconds; /* the most that acting on it could save; NaN if that is unknown */
    char text[400];        /* sentences that follow the region's name */
};

struct findings {
    struct finding items[MAX_FINDINGS]; /* the greatest saving first */
    int count;
};

struct results {
    const char *version; /* Burette's */
    bool is_snapshot;    /* measuring goes on */
    bool is_loaded;      /* from a report, with all that its writer filled in */
    uint64_t run_id;
    double began;                  /* seconds on the clock that all processes of a host agree on */
    double seconds;                /* since then */
    double cpu_seconds;            /* of the whole process meanwhile; 0 in a job's results */
    int thread_count;              /* all that met a marker or initialised */
    int unreported_threads;        /* those of them that were stuck inside a marker */
    uint64_t dropped_calls;        /* of all regions, and the stops that had no start */
    struct result_thread *threads; /* those that can have rows, in rising order */
    int listed_threads;
    int rank_count;              /* 0 unless these are the results of an MPI job */
    struct result_group *groups; /* only those that have regions */
    int group_count;
    struct result_sampling sampling;
    struct result_trace trace;
    struct result_efficiency efficiency;
    struct arena arena;

    /* Whoever writes a report fills these in, in a copy of this struct. */
    struct origin origin;
    const struct result_machine *machine;
    struct result_census census;
    struct metadata metadata;
    const struct comparison *comparison; /* NULL without a baseline */
    struct findings findings;
};

void results_free(struct results *results);

/* The finished calls of all regions. */
uint64_t results_count_calls(const struct results *results);

/* The figures that every group has. */
struct figure seconds_figure(double floor);
struct figure declared_figure(enum declared_figure which);

extern const struct reason reason_no_call, reason_not_declared, reason_no_total;

/* Fills in all but the id, the notes and the regions. `floors` may be NULL: see measure/floor.h.
 * False if memory ran out. */
bool group_describe(struct result_group *group, const struct event_set *set, const double *floors,
                    struct arena *arena);

/* Gives the caveat to an event and to the metrics that use it. False if memory ran out. */
bool group_add_caveat(struct result_group *group, const struct event_set *set, int event,
                      const char *text, struct arena *arena);

/* Computes the time's value, the metrics and, if `count` has room for them, the declared figures,
 * in an array that has the events. `formulas` is the set that the group describes. */
void group_derive_values(const struct result_group *group, const struct event_set *formulas,
                         struct value *values, int count, double seconds, double flops,
                         double bytes);

static inline bool figure_is_per_thread(const struct figure *figure)
{
    return !(figure->scope & (SCOPE_CPU | SCOPE_SOCKET | SCOPE_MACHINE));
}

static inline bool region_has_declared_work(const struct result_group *group,
                                            const struct result_region *region)
{
    return region->value_count > group->starts[QUANTITY_DECLARED];
}

/* Only OpenMP's frontend sees waiting, so 0 means nothing for a region that another has made. */
static inline bool region_tells_waiting(const struct result_region *region)
{
    return (region->kind != BURETTE_KIND_MARKED && region->kind != BURETTE_KIND_MPI &&
            region->kind != BURETTE_KIND_KERNEL) ||
           region->waiting_seconds > 0;
}

/* The threads that have the region, or in a job's results the ranks. */
int region_member_count(const struct result_region *region);

static inline int region_process_count(const struct result_region *region)
{
    return region->rank_count > 0 ? region->rank_count : 1;
}

/* It leaves out the sum over ended threads. */
struct spread region_spread(const struct result_region *region, int figure);

/* Whether the region's calls are too short to trust for an event that moves in steps. */
static inline bool region_is_too_short(const struct result_region *region,
                                       const struct figure *figure)
{
    const struct stated *stated = region->stated;
    return stated ? figure->quantity == QUANTITY_EVENT &&
                        stated->is_too_short[figure - stated->group->figures]
                  : region->shortest_call < figure->step_seconds;
}

/* How much of a row's figure, or with no row the region's, is the floors of its calls: from 0.05 to
 * 1, or 0 if it is less. */
double region_floor_share(const struct result_group *group, const struct result_region *region,
                          const struct result_row *row, int figure);

/* A worker's regions may stand inside those of the first thread. */
enum { REGION_PATH_DEPTH = 2 * 256 + 2 };

/* The regions from the outermost to this one; returns how many. */
int region_path(const struct result_region *region,
                const struct result_region *path[REGION_PATH_DEPTH]);

/* A thread as the program knows it: by its OpenMP number, or its name, or else Burette's number. */
struct thread_label {
    char text[96];
};

struct thread_label row_label(const struct result_row *row);

/* Why a metric is NaN, in the first region with finished calls where it is. */
struct missing_metric {
    const struct reason *why; /* NULL if there is no such region */
    const char *event;        /* the input that it lacks, if that is the cause */
};

struct missing_metric group_missing_metric(const struct result_group *group, int figure);

/* "thread", "cpu", "socket" or "machine". */
const char *scope_name(enum event_scope scope);

/* Whether two notes say the same, perhaps of different events. */
bool notes_agree(const struct result_note *a, const struct result_note *b);

#endif
