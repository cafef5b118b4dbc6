/* What a start/stop pair costs, beside two bare clock reads and PAPI's high-level API. */
#include "timing.h"

#include <burette.h>
#include <likwid.h>
#include <linux/perf_event.h>
#include <papi.h>
#include <pthread.h>
#include <sys/syscall.h>

enum { BATCHES = 400, PAIRS = 2000, PAPI_PAIRS = 50, TAGS = 64 };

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

static void papi_pair(void)
{
    if (PAPI_hl_region_begin("triad") != PAPI_OK || PAPI_hl_region_end("triad") != PAPI_OK) {
        fputs("PAPI cannot count here\n", stderr);
        _exit(EXIT_FAILURE);
    }
}

static double time_to_first_pair(int use_papi)
{
    const double began = now_ns();
    if (use_papi) {
        papi_pair();
    } else {
        likwid_markerInit();
        marker_pair("triad");
    }
    return now_ns() - began;
}

static void compare_first_pairs(void)
{
    /* The first event on a quiet system costs its opener some 10 ms; here neither side pays. */
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_DUMMY,
                                   .exclude_kernel = 1};
    const int warm = (int)syscall(SYS_perf_event_open, &attr, 0L, -1L, -1L, 0UL);
    const double ours = best_in_fresh_processes(15, time_to_first_pair, 0);
    const double papi = best_in_fresh_processes(15, time_to_first_pair, 1);
    close(warm);
    printf("init to the first finished pair: Burette %.2f ms, PAPI %.2f ms (1/%.1f)\n\n",
           ours / 1e6, papi / 1e6, papi / ours);
}

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

static void compare_pairs(void)
{
    static char buffer[32] = "triad", tags[TAGS][32];
    for (int i = 0; i < TAGS; i++)
        snprintf(tags[i], sizeof tags[i], "solver stage %d", i);

    double clocks = 0, papi = 0, costs[5] = {0};
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(clocks, PAIRS, clock_pair());
        TIME_BATCH(papi, PAPI_PAIRS, papi_pair());
        TIME_BATCH(costs[0], PAIRS, marker_pair("triad"));
        TIME_BATCH(costs[1], PAIRS, marker_pair(buffer));
        TIME_BATCH(costs[2], PAIRS, marker_pair(tags[repeat % TAGS]));
        TIME_BATCH(costs[3], PAIRS, buffer[5] = (char)('a' + repeat % 8); marker_pair(buffer));
        TIME_BATCH(costs[4], PAIRS, buffer[5] = (char)('a' + next_random() % 8);
                   marker_pair(buffer));
        buffer[5] = '\0';
    }

    const char *const names[] = {"a literal tag", "a tag in a buffer", "64 tags in turn",
                                 "8 names in turn in one buffer", "the same in random order"};
    printf("%-38s %9s %10s %8s\n", "pair", "ns", "x clocks", "of PAPI");
    printf("%-38s %9.1f\n", "two bare clock reads", clocks);
    for (int i = 0; i < 5; i++)
        printf("Burette, %-29s %9.1f %10.2f    1/%.0f\n", names[i], costs[i], costs[i] / clocks,
               papi / costs[i]);
    printf("%-38s %9.1f %10.2f\n\n", "PAPI", papi, papi / clocks);
}

struct worker {
    pthread_t thread;
    pthread_barrier_t *ready;
    double clocks, pair;
};

static void *time_pairs(void *argument)
{
    struct worker *worker = argument;
    marker_pair("triad");
    pthread_barrier_wait(worker->ready);
    for (int batch = 0; batch < BATCHES / 2; batch++) {
        TIME_BATCH(worker->clocks, PAIRS, clock_pair());
        TIME_BATCH(worker->pair, PAIRS, marker_pair("triad"));
    }
    return NULL;
}

static void compare_thread_counts(void)
{
    enum { MOST_THREADS = 32 };
    printf("%7s %22s %10s\n", "threads", "ns a pair, mean thread", "x clocks");
    for (int count = 1; count <= MOST_THREADS; count *= 2) {
        struct worker workers[MOST_THREADS] = {0};
        pthread_barrier_t ready;
        pthread_barrier_init(&ready, NULL, (unsigned)count);
        for (int i = 0; i < count; i++) {
            workers[i].ready = &ready;
            if (pthread_create(&workers[i].thread, NULL, time_pairs, &workers[i]) != 0)
                _exit(EXIT_FAILURE);
        }
        double pair = 0, clocks = 0;
        for (int i = 0; i < count; i++) {
            pthread_join(workers[i].thread, NULL);
            pair += workers[i].pair / count;
            clocks += workers[i].clocks / count;
        }
        pthread_barrier_destroy(&ready);
        printf("%7d %22.1f %10.2f\n", count, pair, pair / clocks);
    }
}

int main(void)
{
    setenv("LIKWID_EVENTS", SOFTWARE_EVENTS, 1);
    setenv("PAPI_EVENTS", "perf::TASK-CLOCK,perf::PAGE-FAULTS,perf::CONTEXT-SWITCHES", 1);
    compare_first_pairs();
    const char *path = burette_marker_event_info(NULL, 1, BURETTE_EVENT_PATH);
    printf("%s through %s, clock %s\n", SOFTWARE_EVENTS, path ? path : "nothing",
           burette_clock_name());
    compare_pairs();
    compare_thread_counts();
    fflush(stdout);
    _exit(EXIT_SUCCESS); /* neither library is to write its report */
}
