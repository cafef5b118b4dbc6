/* The probes of the core's speed: what is made of them, and when markers take them. */
#include "runtime/census.h"
#include "support/workload.h"

#include <likwid.h>
#include <unistd.h>

TEST(an_interrupted_probe_moves_neither_figure_much)
{
    struct core_probes probes = {.fastest_ns = {UINT64_MAX, UINT64_MAX, UINT64_MAX}};
    assert_true(core_probes_mean_seconds(&probes) == 0 && core_probes_calm_seconds(&probes) == 0);
    core_probes_add(&probes, 3000);
    core_probes_add(&probes, 0);
    core_probes_add(&probes, 6000);
    assert_near(core_probes_mean_seconds(&probes), 4e-6, 1e-11);
    assert_true(core_probes_calm_seconds(&probes) == 0);

    static const uint64_t more[] = {4000000, 2000, 1000, 3000, 2500, 6000};
    for (size_t i = 0; i < COUNT_OF(more); i++)
        core_probes_add(&probes, more[i]);
    assert_near(core_probes_mean_seconds(&probes), 2.758e-6, 1e-9);
    assert_near(core_probes_calm_seconds(&probes), 2.5e-6, 1e-11);
}

enum { WANTED_PROBES = 10 };

/* Being held up only lengthens the time, so there is a limit on both sides however busy it is. */
static void *mark_until_probed(void *call_seconds)
{
    const double began = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    while (census_probes.count < WANTED_PROBES && seconds_on(CLOCK_THREAD_CPUTIME_ID) < began + 5) {
        likwid_markerStartRegion("call");
        if (*(double *)call_seconds > 0)
            spin_cpu_seconds(*(double *)call_seconds);
        likwid_markerStopRegion("call");
    }
    return NULL;
}

TEST(all_threads_together_take_one_in_10_ms_whether_calls_are_long_or_short)
{
    for (int is_long = 0; is_long < 2; is_long++) {
        double calls[4] = {is_long * 1e-3, is_long * 1e-3, is_long * 1e-3, is_long * 1e-3};
        const double began = seconds_on(CLOCK_MONOTONIC);
        likwid_markerInit();
        on_threads(COUNT_OF(calls), mark_until_probed, calls, sizeof *calls);
        const double periods = (seconds_on(CLOCK_MONOTONIC) - began) / 10e-3;
        assert_between((double)census_probes.count, WANTED_PROBES, periods + 2.5);
        end_markers();
    }
}

TEST(regions_that_are_called_once_are_probed_too)
{
    likwid_markerInit();
    for (char tag[] = "a"; *tag < 'a' + WANTED_PROBES; ++*tag) {
        likwid_markerStartRegion(tag);
        usleep(11000);
        likwid_markerStopRegion(tag);
    }
    assert_int_equal(census_probes.count, 1 + WANTED_PROBES);
    end_markers();
}

static void *spin(void *seconds)
{
    spin_cpu_seconds(*(double *)seconds);
    return NULL;
}

/* It tells whether the probes may have missed a core. */
TEST(other_threads_time_has_ended_threads_and_none_of_the_main_one)
{
    likwid_markerInit();
    if (census_scheduling().threads == 0)
        skip_because("the kernel has no schedstat");
    for (int i = 0; i < 10 && !SANITIZED; i++) { /* A sanitizer may have a thread of its own. */
        spin_cpu_seconds(5.3e-3);
        assert_between(census_scheduling().other_threads_seconds, 0, 2e-3);
    }
    on_threads(1, spin, &(double){0.05}, sizeof(double));
    likwid_markerInit(); /* A second one does not begin the run anew. */
    assert_between(census_scheduling().other_threads_seconds, 0.045, 0.2);
    end_markers();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupted_probe_moves_neither_figure_much),
        cmocka_unit_test(all_threads_together_take_one_in_10_ms_whether_calls_are_long_or_short),
        cmocka_unit_test(regions_that_are_called_once_are_probed_too),
        cmocka_unit_test(other_threads_time_has_ended_threads_and_none_of_the_main_one),
    };
    return RUN_TESTS(tests, argc, argv);
}
