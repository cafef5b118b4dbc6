/* Hardware counters on a real PMU, or on a guest's emulated one. */
#include "support/workload.h"

#include <burette.h>
#include <likwid.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define assert_instructions(value, expected) assert_near((value) / (double)(expected), 1, 0.001)

#if defined(__x86_64__)
#define USER_PATH "rdpmc"
#else
#define USER_PATH "mrs"
#endif

enum { LOOP = 2 * 1000 * 1000, NOBODY = 65534 };

static void run_instructions(uint64_t count)
{
#if defined(__x86_64__) /* Long rounds are quick in the guest. */
    count = count / 100 * 99;
    __asm__ volatile("1: .rept 99; dec %0; .endr; jnz 1b" : "+r"(count) : : "cc");
#elif defined(__aarch64__)
    count /= 2;
    __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(count) : : "cc");
#elif defined(__powerpc64__)
    count /= 2;
    __asm__ volatile("1: addic. %0, %0, -1; bne 1b" : "+r"(count) : : "cr0", "xer");
#else
    skip_because("there is no loop of known length for this architecture");
#endif
}

static void need_pmu(void)
{
    need_perf_event();
    if (try_perf_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS) != 0)
        skip_because("this machine has no PMU; scripts/guest has one");
}

static void need_root_in_guest(void)
{
    need_pmu();
    if (!getenv("IN_BURETTE_GUEST") || geteuid() != 0)
        skip_because("it changes kernel settings, so it runs only as root in the guest");
}

static void set_kernel(const char *name, int value)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/sys/kernel/%s", name);
    FILE *file = fopen(path, "w");
    require(file && fprintf(file, "%d", value) > 0 && fclose(file) == 0);
}

static struct reading measure(const char *tag, uint64_t instructions)
{
    likwid_markerStartRegion(tag);
    run_instructions(instructions);
    likwid_markerStopRegion(tag);
    return read_region(tag);
}

static const char *path_of(int event)
{
    return burette_marker_event_info(NULL, event, BURETTE_EVENT_PATH);
}

TEST(a_known_loop_in_user_space)
{
    need_pmu();
    begin_markers("instructions,cycles");
    if (getenv("IN_BURETTE_GUEST"))
        assert_string_equal(path_of(0), USER_PATH);
    else if (strcmp(path_of(0), "read()") == 0)
        skip_because("it cannot read counters in user space: %s",
                     burette_marker_event_info(NULL, 0, BURETTE_EVENT_DETOUR));
    assert_instructions(measure("loop", LOOP).events[0], LOOP);
    sleep_times(3);
    run_instructions(LOOP);
    assert_instructions(measure("loop", LOOP).events[0], 2 * LOOP);
    assert_true(read_region("loop").events[1] > LOOP / 8.0);
    assert_near(burette_marker_coverage("loop", 0), 1, 0);
    end_markers();
}

TEST(two_percent_more_instructions_are_always_slower)
{
    enum { BASELINE_RUNS = 5, TRIALS = 20 };
    need_pmu();
    need_jansson();
    for (int run = 0; run < BASELINE_RUNS + TRIALS; run++) {
        char name[32];
        snprintf(name, sizeof name, "base%d.json", run);
        begin_markers(NULL);
        measure("unchanged", LOOP);
        measure("changed", run < BASELINE_RUNS ? LOOP : LOOP + LOOP / 50);
        BuretteResults *results = burette_results_get();
        end_markers();
        if (run < BASELINE_RUNS) {
            assert_int_equal(burette_results_write(results, scratch_path(name)), 0);
        } else {
            BuretteResults *compared = burette_results_compare(results, scratch_path("base*.json"));
            require(compared);
            assert_string_equal(burette_results_comparison(compared, 1).verdict, "slower");
            if (getenv("IN_BURETTE_GUEST")) { /* where time is exact too */
                assert_string_equal(burette_results_comparison(compared, 0).verdict, "same");
                assert_near(burette_results_comparison(compared, 1).ratio, 1.02, 0.001);
            }
            burette_results_free(compared);
        }
        burette_results_free(results);
    }
}

TEST(a_known_loop_by_read)
{
    need_pmu();
    setenv("BURETTE_FAST_PATH", "0", 1);
    begin_markers("INSTR_RETIRED_ANY:FIXC0,CPU_CLK_UNHALTED_CORE:FIXC1");
    unsetenv("BURETTE_FAST_PATH");
    assert_string_equal(path_of(0), "read()");
    assert_instructions(measure("loop", LOOP).events[0], LOOP);
    end_markers();
}

TEST(a_count_goes_on_past_the_width_of_its_register)
{
    need_pmu();
    if (geteuid() != 0)
        skip_because("it takes long, and once is enough");
    begin_markers("instructions");
    assert_instructions(measure("long", 4400ULL * 1000 * 1000).events[0], 4.4e9);
    end_markers();
}

TEST(the_default_events_have_instructions_and_cycles)
{
    need_pmu();
    begin_markers(NULL);
    likwid_markerStartRegion("outer");
    const struct reading inner = measure("inner", 5 * (uint64_t)LOOP);
    touch_fresh_pages(100);
    likwid_markerStopRegion("outer");
    assert_int_equal(inner.event_count, 5);
    assert_instructions(inner.events[3], 5 * LOOP);
    assert_between(read_region("outer").events[1], 100, 110 + STRAY_FAULTS);
    end_markers();
}

static void check_floor(double most)
{
    enum { CALLS = 1000 };
    begin_markers("instructions");
    for (int call = 0; call < CALLS; call++) {
        likwid_markerStartRegion("nothing");
        likwid_markerStopRegion("nothing");
    }
    const double each = read_region("nothing").events[0] / CALLS;
    const char *floors = strstr(end_markers_in_full(), "what an empty region reads");
    require(floors && strstr(floors, "instructions"));
    const double reported = strtod(strstr(floors, "instructions") + strlen("instructions"), NULL);
    assert_near(reported, each, 0.15 * each);
    if (getenv("IN_BURETTE_GUEST"))
        assert_between(reported, 20, most);
}

TEST(the_reported_floor_is_what_an_empty_region_counts)
{
    need_pmu();
    check_floor(125);
    setenv("BURETTE_FAST_PATH", "0", 1);
    check_floor(450);
    unsetenv("BURETTE_FAST_PATH");
}

/* Each of these starts probes the core, with over 24,000 instructions. */
TEST(a_parent_does_not_count_the_probes)
{
    enum { CALLS = 20 };
    need_pmu();
    begin_markers("instructions:u");
    likwid_markerStartRegion("parent");
    for (int i = 0; i < CALLS; i++) {
        likwid_markerStartRegion("child");
        usleep(12000);
        likwid_markerStopRegion("child");
    }
    likwid_markerStopRegion("parent");
    assert_between(read_region("parent").events[0] / CALLS, 100, 6000);
    end_markers();
}

static void *count_own_loop(void *argument)
{
    double *instructions = argument;
    *instructions = measure("own", (uint64_t)*instructions).events[0];
    return NULL;
}

TEST(each_thread_has_its_own_count)
{
    need_pmu();
    double instructions[] = {1e7, 2e7, 3e7, 4e7};
    begin_markers("instructions");
    on_threads(4, count_own_loop, instructions, sizeof *instructions);
    for (int i = 0; i < 4; i++)
        assert_instructions(instructions[i], 1e7 * (i + 1));
    end_markers();
}

#define FOUR_TIMES(text) text "," text "," text "," text
#define TOO_MANY FOUR_TIMES(FOUR_TIMES("instructions"))

TEST(more_events_than_counters_are_scaled_and_carry_their_coverage)
{
    need_pmu();
    begin_markers(TOO_MANY);
    const struct reading reading = measure("steady", 400ULL * 1000 * 1000);
    for (int e = 0; e < reading.event_count; e++) {
        assert_near(reading.events[e] / 4e8, 1, getenv("IN_BURETTE_GUEST") ? 0.01 : 0.2);
        assert_between(burette_marker_coverage("steady", e), 0.1, 0.9);
    }
    /* Too short for a turn each: those that had none are NaN, not 0. */
    const struct reading brief = measure("brief", 20000);
    int missing = 0;
    for (int e = 0; e < brief.event_count; e++) {
        missing += isnan(brief.events[e]) != 0;
        assert_true(isnan(brief.events[e]) || brief.events[e] > 0);
    }
    assert_between(missing, 1, 15);
    const char *report = end_markers_in_full();
    assert_contains(report, "scaled: counted for ");
    assert_contains(report, "had no turn on a counter");
}

static double count_per_cpu(const char *events, uint64_t instructions)
{
    const int cpu = given_cpu(0);
    pin_self(cpu);
    assert_int_equal(perfmon_init(1, &cpu), 0);
    const int group = perfmon_addEventSet(events);
    assert_int_equal(perfmon_setupCounters(group), 0);
    assert_int_equal(perfmon_startCounters(), 0);
    run_instructions(instructions);
    assert_int_equal(perfmon_stopCounters(), 0);
    const double counted = perfmon_getResult(group, 0, 0);
    perfmon_finalize();
    pin_self(-1);
    return counted;
}

TEST(a_known_loop_per_cpu)
{
    need_pmu();
    if (getenv("IN_BURETTE_GUEST"))
        assert_instructions(count_per_cpu("INSTR_RETIRED_ANY:FIXC0", 2e7), 2e7);
    setenv("BURETTE_SCOPE", "process", 1);
    assert_instructions(count_per_cpu("INSTR_RETIRED_ANY:FIXC0", 2e7), 2e7);
    assert_near(count_per_cpu(TOO_MANY, 4e8) / 4e8, 1, getenv("IN_BURETTE_GUEST") ? 0.01 : 0.2);
    unsetenv("BURETTE_SCOPE");
}

#if !defined(__x86_64__)
TEST(raw_names_and_the_kernels_own_count_the_same)
{
    need_pmu();
    if (!getenv("IN_BURETTE_GUEST"))
        skip_because("the encodings are those of the guest's Arm CPU");
    begin_markers(
        "r8,cpu/event=0x08/,inst_retired,arm_n1::INST_RETIRED,GENERIC_EVENT:PMC0:CONFIG=8");
    const struct reading reading = measure("loop", LOOP);
    assert_int_equal(reading.event_count, 5);
    for (int e = 0; e < 5; e++)
        assert_instructions(reading.events[e], LOOP);
    end_markers();
}

TEST(without_user_access_read_takes_over_and_says_why)
{
    need_root_in_guest();
    set_kernel("perf_user_access", 0);
    begin_markers("instructions");
    const double counted = measure("loop", LOOP).events[0];
    const char *report = end_markers_in_full();
    set_kernel("perf_user_access", 1);
    assert_instructions(counted, LOOP);
    assert_contains(report, "through read()");
    assert_contains(report, "kernel.perf_user_access=1");
}
#endif

static void measure_as_nobody(void)
{
    require(setuid(NOBODY) == 0);
    likwid_markerInit();
    for (int call = 0; call < 2; call++) {
        likwid_markerResetRegion("work");
        likwid_markerStartRegion("work");
        touch_fresh_pages(300);
        sleep_times(5);
        likwid_markerStopRegion("work");
    }
    const struct reading reading = read_region("work");
    assert_true(reading.events[0] > 0 && reading.events[2] >= 5);
    assert_faults(reading.events[1], 300);
}

TEST(at_paranoid_3_os_counts_and_the_report_names_the_setting)
{
    need_root_in_guest();
    need_os_backend();
    set_kernel("perf_event_paranoid", 3);
    const char *report = in_child(measure_as_nobody);
    set_kernel("perf_event_paranoid", 2);
    assert_contains(report, "by os, through getrusage()");
    assert_contains(report, "  instructions, cycles:\n    kernel.perf_event_paranoid is 3");
    assert_contains(report, "sysctl kernel.perf_event_paranoid=2");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_loop_in_user_space),
        cmocka_unit_test(two_percent_more_instructions_are_always_slower),
        cmocka_unit_test(a_known_loop_by_read),
        cmocka_unit_test(a_count_goes_on_past_the_width_of_its_register),
        cmocka_unit_test(the_default_events_have_instructions_and_cycles),
        cmocka_unit_test(the_reported_floor_is_what_an_empty_region_counts),
        cmocka_unit_test(a_parent_does_not_count_the_probes),
        cmocka_unit_test(each_thread_has_its_own_count),
        cmocka_unit_test(more_events_than_counters_are_scaled_and_carry_their_coverage),
        cmocka_unit_test(a_known_loop_per_cpu),
#if !defined(__x86_64__) /* tests/x86 has their counterparts. */
        cmocka_unit_test(raw_names_and_the_kernels_own_count_the_same),
        cmocka_unit_test(without_user_access_read_takes_over_and_says_why),
#endif
        cmocka_unit_test(at_paranoid_3_os_counts_and_the_report_names_the_setting),
    };
    return RUN_TESTS(tests, argc, argv);
}
