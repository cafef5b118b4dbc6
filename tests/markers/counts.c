/* Markers against the real kernel, on work with a known answer. */
#include "support/workload.h"

#include <burette.h>
#include <likwid.h>
#include <linux/perf_event.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define EVENTS "task-clock,page-faults,context-switches"
enum { CPU_TIME, FAULTS, SWITCHES, THREADS = 4 };

/* Runs a check on each way of reading: mapped pages, read(), and the os backend. */
static void on_every_path(void (*check)(void))
{
    need_software_events();
    check();
#ifdef BURETTE_BACKEND_OS
    setenv("BURETTE_FAST_PATH", "0", 1);
    check();
    unsetenv("BURETTE_FAST_PATH");
    setenv("BURETTE_DISABLE", "perf_event", 1);
    check();
    unsetenv("BURETTE_DISABLE");
#endif
    end_markers();
}

struct worker {
    int cpu;
    size_t pages;
    double cpu_seconds;
    struct reading first, total;
};

static void *fault_twice(void *argument)
{
    struct worker *worker = argument;
    pin_self(worker->cpu);
    for (int call = 0; call < 2; call++) {
        likwid_markerStartRegion("touch");
        touch_fresh_pages(worker->pages);
        likwid_markerStopRegion("touch");
        *(call ? &worker->total : &worker->first) = read_region("touch");
        touch_fresh_pages(300);
    }
    return NULL;
}

static void check_faults(void)
{
    for (int pinned = 0; pinned < 2; pinned++) {
        struct worker workers[THREADS];
        for (int i = 0; i < THREADS; i++)
            workers[i] = (struct worker){.cpu = pinned ? given_cpu(i % 2) : -1,
                                         .pages = 1000 * (size_t)(i + 1)};
        begin_markers(EVENTS);
        on_threads(THREADS, fault_twice, workers, sizeof *workers);
        for (int i = 0; i < THREADS; i++) {
            assert_faults(workers[i].first.events[FAULTS], workers[i].pages);
            assert_faults(workers[i].total.events[FAULTS], 2 * workers[i].pages);
            assert_int_equal(workers[i].total.calls, 2);
        }
    }
}

TEST(fresh_pages_are_faults_on_each_thread_from_the_first_call)
{
    on_every_path(check_faults);
}

static void *spin(void *argument)
{
    struct worker *worker = argument;
    pin_self(worker->cpu);
    likwid_markerRegisterRegion("spin");
    for (int call = 0; call < 20; call++) {
        const double before = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        likwid_markerStartRegion("spin");
        spin_cpu_seconds(0.005);
        likwid_markerStopRegion("spin");
        worker->cpu_seconds += seconds_on(CLOCK_THREAD_CPUTIME_ID) - before;
        spin_cpu_seconds(0.001);
    }
    worker->total = read_region("spin");
    return NULL;
}

/* What a hypervisor has taken from a CPU: the eighth number on its line of /proc/stat. */
static double stolen_seconds(int cpu)
{
    char label[16], line[256];
    const int length = snprintf(label, sizeof label, "cpu%d ", cpu);
    FILE *file = fopen("/proc/stat", "r");
    do
        require(file && fgets(line, sizeof line, file));
    while (strncmp(line, label, (size_t)length) != 0);
    fclose(file);
    char *at = line + length;
    double ticks = 0;
    for (int i = 0; i < 8; i++)
        ticks = strtod(at, &at);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static void check_cpu_time(void)
{
    struct worker workers[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        workers[i].cpu = given_cpu(0);
    begin_markers(EVENTS);
    const char *path = burette_marker_event_info(NULL, CPU_TIME, BURETTE_EVENT_PATH);
    const double stolen_before = stolen_seconds(given_cpu(0));
    on_threads(THREADS, spin, workers, sizeof *workers);
    const double stolen = stolen_seconds(given_cpu(0)) - stolen_before;

    /* The thread's clock leaves stolen time out. The kernel's task-clock has all of it, of which
     * /proc/stat may hide a step; the mapped path misplaces what fell within an anchor's life. */
    const bool is_read = path && strcmp(path, "read()") == 0;
    const double below = is_read ? 0 : fmin(stolen, 0.01), above = is_read ? stolen + 0.01 : below;
    double wall = 0;
    for (int i = 0; i < THREADS; i++) {
        assert_between(workers[i].total.events[CPU_TIME] * 1e-9,
                       0.95 * workers[i].cpu_seconds - below,
                       1.05 * workers[i].cpu_seconds + above);
        wall += workers[i].total.seconds;
    }
    assert_true(wall > 1.5 * THREADS * 0.1);
}

TEST(cpu_time_is_the_threads_clock_when_threads_share_a_cpu)
{
    on_every_path(check_cpu_time);
}

static long switches_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static void check_sleeps(void)
{
    begin_markers(EVENTS);
    sleep_times(10);
    const long before = switches_so_far();
    const double began = seconds_on(CLOCK_MONOTONIC_RAW);
    likwid_markerStartRegion("sleep");
    sleep_times(50);
    likwid_markerStopRegion("sleep");
    const double elapsed = seconds_on(CLOCK_MONOTONIC_RAW) - began;
    const long most = switches_so_far() - before;
    sleep_times(10);

    const struct reading reading = read_region("sleep");
    assert_between(reading.events[SWITCHES], 48, most);
    assert_between(reading.seconds, 0.05, elapsed * 1.001);
    assert_between(reading.events[CPU_TIME] * 1e-9, 1e-6, reading.seconds / 2);
}

TEST(sleeps_are_switches_and_wall_time_but_not_cpu_time)
{
    on_every_path(check_sleeps);
}

static void check_set_up_stays_out(void)
{
    char tag[32];
    snprintf(tag, sizeof tag, "%d", 0);
    begin_markers(EVENTS);
    likwid_markerStartRegion("outer");
    for (int i = 0; i < 20000; i++) {
        snprintf(tag, sizeof tag, "inner %d", i);
        likwid_markerStartRegion(tag);
        likwid_markerStopRegion(tag);
    }
    touch_fresh_pages(100);
    likwid_markerStopRegion("outer");
    assert_faults(read_region("outer").events[FAULTS], 100);
}

TEST(making_regions_adds_no_faults_to_the_one_around_them)
{
    if (SANITIZED)
        skip_because("a sanitizer faults in shadow memory whenever a region is first used");
    on_every_path(check_set_up_stays_out);
}

static void *call_briefly(void *seconds)
{
    for (int i = 0; i < 5000; i++) {
        likwid_markerStartRegion("brief");
        likwid_markerStopRegion("brief");
    }
    *(double *)seconds = read_region("brief").seconds;
    return NULL;
}

TEST(many_short_regions_never_add_up_to_more_than_the_wall_time)
{
    double seconds[8];
    begin_markers(EVENTS);
    const double began = seconds_on(CLOCK_MONOTONIC_RAW);
    on_threads(8, call_briefly, seconds, sizeof *seconds);
    for (int i = 0; i < 8; i++)
        assert_between(seconds[i], 1e-9, seconds_on(CLOCK_MONOTONIC_RAW) - began);
    end_markers();
}

TEST(unpinned_openmp_workers_count_alone_beside_an_idle_thread)
{
    need_software_events();
    struct reading readings[THREADS] = {0};
    _Atomic int arrived = 0;
    begin_markers(EVENTS);
#pragma omp parallel num_threads(THREADS)
    {
        const int me = arrived++;
        if (me > 0)
            likwid_markerStartRegion("work");
#pragma omp barrier
        touch_fresh_pages(500 * (size_t)(me + 1));
        if (me > 0) {
            likwid_markerStopRegion("work");
            readings[me] = read_region("work");
        }
    }
    for (int i = 1; i < THREADS; i++)
        assert_faults(readings[i].events[FAULTS], 500 * (i + 1));
    end_markers();
}

static pthread_barrier_t idle_until;

static void *stay_idle(void *unused)
{
    pthread_barrier_wait(&idle_until);
    return unused;
}

TEST(unpinned_pthreads_count_alone_beside_an_idle_thread_made_before_init)
{
    need_software_events();
    pthread_t idle;
    pthread_barrier_init(&idle_until, NULL, 2);
    require(pthread_create(&idle, NULL, stay_idle, NULL) == 0);
    on_every_path(check_faults);
    pthread_barrier_wait(&idle_until);
    pthread_join(idle, NULL);
}

static void check_registering(void)
{
    begin_markers(EVENTS);
    assert_int_equal(likwid_markerRegisterRegion("early"), 0);
    touch_fresh_pages(100);
    assert_int_equal(read_region("early").calls, 0);
    likwid_markerStartRegion("early");
    touch_fresh_pages(700);
    likwid_markerStopRegion("early");
    assert_faults(read_region("early").events[FAULTS], 700);
}

TEST(registering_first_changes_no_count)
{
    on_every_path(check_registering);
}

TEST(without_a_pmu_instructions_is_nan_with_a_reason_and_the_rest_counts)
{
    need_perf_event();
    if (try_perf_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS) == 0)
        skip_because("this machine has a PMU");
    end_markers();
    setenv("LIKWID_EVENTS", "instructions,page-faults,cycles,branches", 1);
    capture_begin(STDERR_FILENO);
    likwid_markerInit();
    likwid_markerStartRegion("mixed");
    touch_fresh_pages(400);
    likwid_markerStopRegion("mixed");
    const char *said = capture_end();
    assert_int_equal(count_occurrences(said, "is not counted"), 1);
    assert_contains(said, "instructions is not counted, nor are 2 more: ");
    unsetenv("LIKWID_EVENTS");

    const struct reading reading = read_region("mixed");
    assert_int_equal(reading.event_count, 4);
    assert_true(isnan(reading.events[0]) && isnan(burette_marker_coverage("mixed", 0)));
    assert_faults(reading.events[1], 400);
    assert_contains(burette_marker_event_info("mixed", 0, BURETTE_EVENT_REASON), "PMU");
    assert_contains(burette_marker_event_info("mixed", 0, BURETTE_EVENT_REMEDY), "hypervisor");
    assert_null(burette_marker_event_info("mixed", 1, BURETTE_EVENT_REASON));
    const char *report = end_markers();
    assert_contains(report, "n/a");
    assert_contains(report, "Not measured\n  instructions, cycles, branches:\n");
}

TEST(the_default_events_leave_out_what_the_machine_lacks)
{
    need_perf_event();
    const bool has_pmu = try_perf_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS) == 0;
    begin_markers(NULL);
    const int group = perfmon_getIdOfActiveGroup();
    assert_int_equal(perfmon_getNumberOfEvents(group), has_pmu ? 5 : 3);
    assert_string_equal(perfmon_getEventName(group, CPU_TIME), "task-clock");
    assert_string_equal(perfmon_getEventName(group, FAULTS), "page-faults");
    assert_string_equal(perfmon_getEventName(group, SWITCHES), "context-switches");
    end_markers();
}

TEST(the_path_in_force_can_be_asked_for)
{
    need_perf_event();
    begin_markers(EVENTS);
    for (int e = 0; e < 3; e++) {
        assert_string_equal(burette_marker_event_info(NULL, e, BURETTE_EVENT_PATH), "mapped page");
        assert_string_equal(burette_marker_event_info(NULL, e, BURETTE_EVENT_BACKEND),
                            "perf_event");
        assert_null(burette_marker_event_info(NULL, e, BURETTE_EVENT_DETOUR));
    }
    assert_string_equal(burette_marker_event_info(NULL, CPU_TIME, BURETTE_EVENT_UNIT), "ns");
    assert_null(burette_marker_event_info(NULL, 3, BURETTE_EVENT_PATH));

    setenv("BURETTE_FAST_PATH", "0", 1);
    begin_markers("page-faults:u");
    unsetenv("BURETTE_FAST_PATH");
    assert_string_equal(burette_marker_event_info(NULL, 0, BURETTE_EVENT_PATH), "read()");
    assert_string_equal(burette_marker_event_info(NULL, 0, BURETTE_EVENT_MODE), "user");
    assert_contains(burette_marker_event_info(NULL, 0, BURETTE_EVENT_DETOUR), "BURETTE_FAST_PATH");
    end_markers();
}

TEST(an_unprivileged_user_counts_and_a_denied_event_has_the_remedy)
{
    need_perf_event();
    char level[8] = "";
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "r");
    require(file && fgets(level, sizeof level, file) && fclose(file) == 0);
    if (geteuid() == 0 || strcmp(level, "2\n") != 0)
        skip_because("it needs an unprivileged user at perf_event_paranoid 2");
    begin_markers("page-faults:k,page-faults");
    likwid_markerStartRegion("mine");
    touch_fresh_pages(400);
    likwid_markerStopRegion("mine");
    assert_true(isnan(read_region("mine").events[0]));
    assert_contains(burette_marker_event_info("mine", 0, BURETTE_EVENT_REASON), "paranoid is 2");
    assert_contains(burette_marker_event_info("mine", 0, BURETTE_EVENT_REMEDY), "paranoid=1");
    assert_faults(read_region("mine").events[1], 400);
    assert_string_equal(burette_marker_event_info("mine", 1, BURETTE_EVENT_BACKEND), "perf_event");
    end_markers();
}

TEST(migrations_are_counted_or_nan_but_never_a_false_zero)
{
    need_perf_event();
    if (given_cpu(1) < 0)
        skip_because("there is only one CPU");
    pin_self(given_cpu(0));
    begin_markers("cpu-migrations,cgroup-switches");
    likwid_markerStartRegion("move");
    for (int i = 1; i <= 10; i++)
        pin_self(given_cpu(i % 2));
    likwid_markerStopRegion("move");
    pin_self(-1);
    if (isnan(read_region("move").events[0]))
        assert_true(isnan(read_region("move").events[1]));
    if (geteuid() == 0 || !isnan(read_region("move").events[0]))
        assert_near(read_region("move").events[0], 10, 0);
    else
        assert_contains(burette_marker_event_info("move", 0, BURETTE_EVENT_REMEDY), "paranoid=1");
    end_markers();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fresh_pages_are_faults_on_each_thread_from_the_first_call),
        cmocka_unit_test(cpu_time_is_the_threads_clock_when_threads_share_a_cpu),
        cmocka_unit_test(sleeps_are_switches_and_wall_time_but_not_cpu_time),
        cmocka_unit_test(making_regions_adds_no_faults_to_the_one_around_them),
        cmocka_unit_test(many_short_regions_never_add_up_to_more_than_the_wall_time),
        cmocka_unit_test(unpinned_openmp_workers_count_alone_beside_an_idle_thread),
        cmocka_unit_test(unpinned_pthreads_count_alone_beside_an_idle_thread_made_before_init),
        cmocka_unit_test(registering_first_changes_no_count),
        cmocka_unit_test(without_a_pmu_instructions_is_nan_with_a_reason_and_the_rest_counts),
        cmocka_unit_test(the_default_events_leave_out_what_the_machine_lacks),
        cmocka_unit_test(the_path_in_force_can_be_asked_for),
        cmocka_unit_test(an_unprivileged_user_counts_and_a_denied_event_has_the_remedy),
        cmocka_unit_test(migrations_are_counted_or_nan_but_never_a_false_zero),
    };
    return RUN_TESTS(tests, argc, argv);
}
