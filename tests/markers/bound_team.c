/* An OpenMP runtime that binds its threads narrows the caller's mask before the library sees it. */
#include "support/workload.h"

#include <likwid.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 2, PAGES = 1000 };

static void count_in_team(void)
{
    struct reading readings[THREADS] = {0};
#pragma omp parallel num_threads(THREADS)
    {
        const int me = omp_get_thread_num();
        likwid_markerStartRegion("work");
        touch_fresh_pages(PAGES * (size_t)(me + 1));
        likwid_markerStopRegion("work");
        readings[me] = read_region("work");
    }
    /* A child faults once on each page of its parent's that it writes. */
    for (int i = 0; i < THREADS; i++)
        assert_between(readings[i].events[0], PAGES * (i + 1),
                       PAGES * (i + 1) + 20 + 2 * STRAY_FAULTS);
}

static void init_and_describe(void)
{
    setenv("LIKWID_EVENTS", "page-faults", 1);
    setenv("BURETTE_OUTPUT", "none", 1);
    likwid_markerInit();
    require(affinity_init() == 0);
    assert_true((int)get_cpuTopology()->activeHWThreads >= omp_get_num_places());
    fprintf(stderr, "%d CPUs to count on\n", perfmon_getNumberOfThreads());
    const AffinityDomains *all = get_affinityDomains();
    for (uint32_t d = 0; d < all->numberOfAffinityDomains; d++) {
        for (uint32_t i = 0; i < all->domains[d].numberOfProcessors; i++)
            fprintf(stderr, "%d ", all->domains[d].processorList[i]);
        fputc('\n', stderr);
    }
}

static void init_first(void)
{
    init_and_describe();
    count_in_team();
}

static void team_first(void)
{
    _Atomic int bound = 0;
#pragma omp parallel num_threads(THREADS)
    {
        cpu_set_t mask;
        bound += sched_getaffinity(0, sizeof mask, &mask) == 0 && CPU_COUNT(&mask) == 1;
    }
    assert_int_equal(bound, THREADS);
    init_first();
}

TEST(a_bound_team_before_init_changes_neither_topology_nor_counts)
{
    static char usual[1 << 16];
    need_software_events();
    if (!getenv("OMP_PROC_BIND") || !getenv("OMP_PLACES"))
        skip_because("it needs OMP_PROC_BIND and OMP_PLACES, which CTest sets");
    snprintf(usual, sizeof usual, "%s", in_child(init_first));
    assert_contains(usual, "CPUs to count on\n");
    assert_string_equal(in_child(team_first), usual);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bound_team_before_init_changes_neither_topology_nor_counts),
    };
    return RUN_TESTS(tests, argc, argv);
}
