/* How often a comparison with five baseline runs is right: for kernels as they were, and with a
 * quarter more work or less. Each trial has a baseline of its own, and each run a process of its
 * own. usage: verdicts [TRIALS [CALLS]]    A call takes about a millisecond. */
#include "timing.h"

#include <burette.h>
#include <likwid.h>
#include <string.h>

enum { BASELINE_RUNS = 5, USUAL_WORK = 4 };

static const struct {
    const char *name;
    int work;
} changes[] = {
    {"unchanged", USUAL_WORK}, {"25% more", USUAL_WORK + 1}, {"25% less", USUAL_WORK - 1}};
enum { CHANGES = sizeof changes / sizeof *changes };

static int calls = 500;

/* Bound by the latency of one operation, which other work on the core hardly changes. */
static void chain(void)
{
    static volatile double start = 1;
    double x = start;
    for (int i = 0; i < 125000; i++)
        x = x * 0.999 + 0.5;
    start = x;
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort(void)
{
    static uint32_t keys[3000];
    for (uint32_t i = 0, key = 1; i < sizeof keys / sizeof *keys; i++)
        keys[i] = key = key * 1664525 + 1013904223;
    qsort(keys, sizeof keys / sizeof *keys, sizeof *keys, by_value);
}

/* In the first cache, so bound by the core's ports, which another thread on the core shares. */
static void triad(void)
{
    enum { LENGTH = 1000 };
    static double a[LENGTH], b[LENGTH], c[LENGTH];
    for (int repeat = 0; repeat < 1000; repeat++) {
        __asm__ volatile("" : : "r"(a), "r"(b), "r"(c) : "memory");
        for (int i = 0; i < LENGTH; i++)
            a[i] = b[i] + 3 * c[i];
    }
}

static const struct {
    const char *name;
    void (*run)(void);
} kernels[] = {{"chain", chain}, {"sort", sort}, {"triad", triad}};
enum { KERNELS = sizeof kernels / sizeof *kernels };

static const char *const verdicts[] = {"slower", "same", "faster", "unsure"};
enum { VERDICTS = sizeof verdicts / sizeof *verdicts };

/* The kernels take turns, so each one's calls are spread over the whole run. */
static double run_kernels(int work)
{
    likwid_markerInit();
    for (int call = 0; call < calls; call++)
        for (int k = 0; k < KERNELS; k++) {
            likwid_markerStartRegion(kernels[k].name);
            for (int i = 0; i < work; i++)
                kernels[k].run();
            likwid_markerStopRegion(kernels[k].name);
        }
    likwid_markerClose();
    return 0;
}

static void record(const char *path, int work)
{
    unlink(path);
    burette_set_output(path);
    in_fresh_process(run_kernels, work);
}

static void count_verdicts(int counts[KERNELS][VERDICTS], int work)
{
    record("run.json", work);
    BuretteResults *run = burette_results_load("run.json");
    BuretteResults *compared = burette_results_compare(run, "base*.json");
    if (!compared)
        exit(EXIT_FAILURE);
    for (int k = 0; k < KERNELS; k++)
        for (int v = 0; v < VERDICTS; v++)
            counts[k][v] +=
                strcmp(burette_results_comparison(compared, k).verdict, verdicts[v]) == 0;
    burette_results_free(run);
    burette_results_free(compared);
    unlink("run.json");
}

int main(int argc, char **argv)
{
    const int trials = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 20;
    calls = argc > 2 ? (int)strtol(argv[2], NULL, 10) : calls;
    char folder[] = "/tmp/burette-benchmark-XXXXXX", paths[BASELINE_RUNS][16] = {""};
    if (trials < 1 || calls < 1 || !mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    int counts[CHANGES][KERNELS][VERDICTS] = {0};
    for (int trial = 0; trial < trials; trial++) {
        for (int i = 0; i < BASELINE_RUNS; i++) {
            snprintf(paths[i], sizeof paths[i], "base%d.json", i);
            record(paths[i], USUAL_WORK);
        }
        for (int c = 0; c < CHANGES; c++)
            count_verdicts(counts[c], changes[c].work);
    }
    for (int i = 0; i < BASELINE_RUNS; i++)
        unlink(paths[i]);
    rmdir(folder);

    printf("Verdicts in %d trials of %d calls\n%-18s", trials, calls, "");
    for (int v = 0; v < VERDICTS; v++)
        printf("%8s", verdicts[v]);
    for (int c = 0; c < CHANGES; c++)
        for (int k = 0; k < KERNELS; k++) {
            printf("\n%-6s %-11s", kernels[k].name, changes[c].name);
            for (int v = 0; v < VERDICTS; v++)
                printf("%8d", counts[c][k][v]);
        }
    puts("\ntarget: of 20, at most 1 unchanged is slower or faster, and at least 18 with more are "
         "slower");
    return EXIT_SUCCESS;
}
