#include "runtime/held_results.h"

#include "base/clock.h"
#include "base/thread.h"
#include "results/load/load.h"
#include "runtime/lock.h"
#include "runtime/markers.h"

#include <stdlib.h>

static struct BuretteResults *latest_closed;

struct BuretteResults *held_from(struct results *results)
{
    struct BuretteResults *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = (struct BuretteResults){.holders = 1, .results = *results};
        *results = (struct results){0};
    }
    return kept;
}

struct BuretteResults *held_of_closed_run(uint64_t *taken)
{
    LOCKED;
    if (latest_closed) {
        latest_closed->holders++;
        *taken = clock_ticks();
    }
    return latest_closed;
}

struct BuretteResults *held_so_far(uint64_t *taken, struct reason *why)
{
    NO_REENTRY;
    struct results results;
    struct BuretteResults *held = NULL;
    const int err = markers_snapshot(&results, taken, why);
    if (err == -EFAULT) {
        markers_await_close();
        held = held_of_closed_run(taken);
    } else if (!err && !(held = held_from(&results))) {
        fail_no_memory(why);
    }
    results_free(&results);
    return held;
}

void held_release(struct BuretteResults *held)
{
    for (struct BuretteResults *source; held && --held->holders == 0; held = source) {
        source = held->source;
        results_free(&held->results);
        free(held);
    }
}

struct BuretteResults *held_load(const char *path, struct reason *why)
{
    NO_REENTRY;
    struct results results;
    struct BuretteResults *held = NULL;
    if (results_load(&results, path, why) == 0 && !(held = held_from(&results)))
        fail_no_memory(why);
    results_free(&results);
    return held;
}

bool held_set_closed(struct BuretteResults *last)
{
    if (latest_closed && latest_closed->results.run_id > last->results.run_id)
        return false;
    held_release(latest_closed);
    latest_closed = last;
    last->holders++;
    return true;
}

bool held_is_closed(const struct BuretteResults *held)
{
    return held == latest_closed;
}

void held_after_fork(bool is_intact)
{
    if (is_intact)
        held_release(latest_closed);
    latest_closed = NULL;
}
