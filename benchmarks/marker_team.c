/* What a pair costs in an OpenMP program, where a worker's path follows the serial code's. */
#include "timing.h"

#include <likwid.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { BATCHES = 10000, PAIRS = 1000, MOST_THREADS = 32, LONG_CALLS = 200 };

static volatile uint64_t sink;

static void clock_pair(void)
{
    sink = bare_clock();
    sink = bare_clock();
}

static void marker_pair(const char *tag)
{
    likwid_markerStartRegion(tag);
    likwid_markerStopRegion(tag);
}

/* In units of two clock reads. The best needs a moment with the core to itself, so the batches go
 * on for half a second; the median shows what a neighbour on the core adds. */
struct cost {
    double best, median;
};

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static struct cost time_pairs(const char *tag)
{
    double clocks[BATCHES] = {0}, pairs[BATCHES] = {0};
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(clocks[batch], PAIRS, clock_pair());
        TIME_BATCH(pairs[batch], PAIRS, marker_pair(tag));
    }
    qsort(clocks, BATCHES, sizeof *clocks, ascending);
    qsort(pairs, BATCHES, sizeof *pairs, ascending);
    return (struct cost){pairs[0] / clocks[0], pairs[BATCHES / 2] / clocks[BATCHES / 2]};
}

static void print_cost(const char *where, struct cost cost)
{
    printf("%-44s %8.2f %8.2f\n", where, cost.best, cost.median);
}

static struct cost time_worker_beside_main(void)
{
    atomic_bool is_done = false;
    struct cost cost = {0};
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        cost = time_pairs("worker");
        atomic_store(&is_done, true);
    } else {
        while (!is_done)
            marker_pair("main");
    }
    return cost;
}

/* The nanoseconds that markers add to a call that is long enough for the clock that threads share.
 */
static double time_long_calls(void)
{
    double least = 0;
    for (int call = 0; call < LONG_CALLS; call++) {
        const double before = now_ns();
        likwid_markerStartRegion("long");
        const double began = now_ns();
        double ended;
        while ((ended = now_ns()) < began + 30e3)
            continue;
        likwid_markerStopRegion("long");
        const double added = now_ns() - ended + began - before;
        least = call == 0 || added < least ? added : least;
    }
    double clock = 0;
    for (int batch = 0; batch < LONG_CALLS; batch++)
        TIME_BATCH(clock, PAIRS, sink = (uint64_t)now_ns());
    return least - 2 * clock;
}

int main(void)
{
    setenv("LIKWID_EVENTS", SOFTWARE_EVENTS, 1);
    setenv("BURETTE_OUTPUT", "none", 1);
    likwid_markerStartRegion("solve");
    printf("%-44s %8s %8s\n", "pair, x two clock reads", "best", "median");
    print_cost("in serial code", time_pairs("serial"));
    print_cost("on a worker, while main runs markers too", time_worker_beside_main());
    for (int threads = 1; threads <= MOST_THREADS; threads *= 2) {
        double best = 0, median = 0;
#pragma omp parallel num_threads(threads) reduction(+ : best, median)
        {
            const struct cost cost = time_pairs("triad");
            best += cost.best / threads;
            median += cost.median / threads;
        }
        printf("in a team of %-31d %8.2f %8.2f\n", threads, best, median);
    }
    double added = 0;
#pragma omp parallel num_threads(2) reduction(+ : added)
    added += time_long_calls() / 2;
    printf("a pair around 30 us, in a team of 2, adds %.0f ns\n", added);
    likwid_markerStopRegion("solve");
    return 0;
}
