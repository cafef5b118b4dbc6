/* One thread's regions under one event set, as the markers keep them. Only that thread uses them,
 * unless it is paused. recorder.h has the operations.
 *
 * A region is a tag under a parent: the innermost open region whose own parents are all still open.
 * A tag is open at most once, since starting it again is recursion. */
#ifndef BURETTE_MEASURE_REGION_H
#define BURETTE_MEASURE_REGION_H

#include "base/hash.h"
#include "measure/path_clock.h"
#include "measure/seats.h"
#include "measure/shared_meters.h"

enum { TAG_MAX_BYTES = 4096, REGION_MAX_DEPTH = 256, SHORTCUT_BITS = 8 };
enum { TEAM_MOST = 0x7fff };

/* A tag's length, if it is a C string. */
#define TAG_TERMINATED SIZE_MAX

struct tag {
    const char *literal; /* an address at which this text stands for good, if one is known */
    struct region *open;
    struct region *regions;      /* one for each parent, but for those in the archive */
    struct tag_archive *archive; /* NULL for most tags: see tag_totals.h */
    uint64_t reentries;          /* recursive starts since the outermost */
    uint32_t depth;              /* those of them that are still open */
    uint16_t length;
    bool has_outlasted_parent;
    bool is_borrowed; /* of another thread's region; it always looks open and recursive */
    _Alignas(8) char text[];
};

/* An open call, with the raw counts at its start. Regions of one depth share a frame, since only
 * one of them is open at a time. One that outlasts its parent is detached, and gets its own. */
struct frame {
    struct frame *inner;
    uint64_t started;
    region_slot *slot; /* in an OpenMP program: where the region is published, and what was there */
    struct region *slot_before;
    struct region *next_detached;
    bool is_private, is_detached, is_listed;
    bool is_on_clock;
    bool is_unsettled; /* it lacks `slot`, and of `words` it has only registers' readings */
    uint64_t words[];
};

struct region {
    struct tag *tag;
    struct region *parent;
    struct region *next_of_tag;
    struct region *next; /* in order of creation, so after its parent */
    struct frame *frame;
    struct path_clock *clock; /* NULL in a trial */
    uint32_t index;           /* in that order; the root has 0 */
    uint32_t archived_in;     /* 0, or the generation of its tag's archive that took it */

    /* A reset zeroes all that follows. Times are clock ticks. */
    uint32_t usual_range; /* from `shortest`, of the calls that need only the fast path */
    unsigned team : 15, team_varies : 1;
    uint8_t credit;
    uint8_t epoch; /* of the clock, when `clocked_ticks` began */
    uint64_t calls, ticks;
    uint64_t shortest, longest, squares[2];
    uint64_t first_start, last_stop;
    uint64_t clocked_ticks; /* those of `ticks` that were on the shared clock */
    /* What each raw count grew by in finished calls. A shared_record follows if there are shared
     * meters, and a traced_region if there is a tracer. */
    uint64_t sums[];
};

/* What a marker must do besides reading the clock and two signs; see recorder_fast.h. */
enum recorder_form {
    FORM_QUICK = 0,
    FORM_IN_TEAM = 1 << 0, /* keep its seat */
    FORM_MAPPED = 1 << 1,  /* read registers, or more signs */
    FORM_MAPPED_IN_TEAM = FORM_MAPPED | FORM_IN_TEAM,
    FORM_GENERAL = 1 << 2,  /* it has no fast form */
    FORM_FILTERED = 1 << 3, /* see whether the tag is left out */
};

/* A thread's part in closing_wait.h. */
struct closing_wait {
    uint64_t *sum; /* where the wait goes; NULL if there is none to settle */
    const struct team_end *end;
    uint64_t team, since;
    uint32_t leader, depth, forks; /* of the teams that it starts */
    bool has_been_in_team;
};

struct recorder {
    struct region *current; /* the parent of the next region to start */
    enum recorder_form form;

    /* In an OpenMP program; see team.h. */
    struct seat *seat;
    int (*openmp_level)(void);
    int level;                    /* as it was when `current` was last chosen */
    const struct region *context; /* and what the watched slot held then */
    region_slot *slot;            /* for that level */
    region_slot idle_slot;        /* what `slot` points to without OpenMP */
    int omp_thread, cpu;          /* as last seen, or -1 */

    struct meter meter;
    struct shared_meters *shared;
    struct path_clocks *clocks;
    struct spare_clocks spare_clocks;
    uint64_t long_call;         /* in ticks */
    uint64_t unmatched_stops;   /* each is a call that was lost */
    struct tracer *tracer;      /* NULL unless calls are traced or sampled */
    struct core_probes *probes; /* NULL in a trial */
    struct region *root, *newest;
    struct region *detached; /* all that are, and some that were */
    size_t frame_size, region_size, shared_record_offset, traced_offset;
    size_t record_size; /* of a call in the trace */
    struct hash_table tags;
    struct hash_table regions; /* all but the first of each tag, and the borrowed ones */
    struct hash_table extras;
    struct excluded_tags *excluded; /* NULL without a filter */
    struct arena arena;
    struct closing_wait closing_wait;
    struct recorder *next; /* the same thread's, for another group */
    int group;
    /* By the address of a tag and the parent; a hint that is always checked. */
    struct region *shortcuts[1 << SHORTCUT_BITS];
};

static ALWAYS_INLINE size_t shortcut_index(uintptr_t key)
{
    return (uint32_t)key * 0x9e3779b1U >> (32 - SHORTCUT_BITS);
}

static inline struct shared_record *region_shared_record(const struct recorder *recorder,
                                                         const struct region *region)
{
    return (struct shared_record *)((const char *)region + recorder->shared_record_offset);
}

/* Completes the frames that the fast forms left (recorder_fast.h). Call it before changing the
 * path, the seat or the steady time. */
static inline void recorder_settle(struct recorder *recorder)
{
    for (struct region *open = recorder->current; open->frame->is_unsettled; open = open->parent) {
        struct frame *frame = open->frame;
        steady_words_at(&recorder->meter.steady, frame->started, frame->words);
        frame->slot = recorder->slot;
        frame->is_unsettled = false;
    }
}

/* The next start of any region then has to look it up. */
static inline void recorder_forget_shortcuts(struct recorder *recorder)
{
    for (size_t i = 0; i < COUNT_OF(recorder->shortcuts); i++)
        recorder->shortcuts[i] = recorder->root;
}

#endif
