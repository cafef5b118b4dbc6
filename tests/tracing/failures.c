/* Each allocation and system call fails in turn, with everything turned on. */
#include "support/failing_libc.h"

#include <burette.h>
#include <likwid.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 40 };

static void ignore_overflow(const BuretteOverflow *overflow, void *context)
{
    (void)overflow, (void)context;
}

static long number_after(const char *text, const char *lead)
{
    const char *at = strstr(text, lead);
    require(at);
    return strtol(at + strlen(lead), NULL, 10);
}

/* Returns how many calls the timeline dropped. */
static long watch(bool with_threads)
{
    setenv("BURETTE_TRACE", "/dev/null", 1);
    setenv("BURETTE_SAMPLE", with_threads ? "page-faults@1" : "0", 1);
    setenv("LIKWID_EVENTS", "page-faults", 1);
    likwid_markerInit();
    const int id =
        with_threads ? burette_overflow_start("page-faults", 10, ignore_overflow, NULL) : -1;
    long calls = 0;
    for (int i = 0; i < STEPS; i++) {
        likwid_markerStartRegion("step");
        touch_fresh_pages(1);
        burette_marker_declare_work("step", 1, 1);
        calls += likwid_markerStopRegion("step") == 0;
    }
    require(id < 0 || burette_overflow_stop(id) >= STEPS / 10);
    likwid_markerClose();
    static char said[1 << 16]; /* a scenario's stderr is a file */
    require(pread(STDERR_FILENO, said, sizeof said - 1, 0) > 0);

    if (failed_call() && strcmp(failed_call(), "write") == 0)
        return 0; /* perhaps that of the report */
    if (!strstr(said, "\nTimeline\n")) {
        assert_contains(said, "out of memory");
        return 0;
    }
    assert_int_equal(number_after(said, "  calls: ") + number_after(said, " kept, "), calls);
    return number_after(said, " kept, ");
}

static void watch_everything(void)
{
    watch(true);
}

TEST(nothing_crashes_leaks_or_goes_missing_unsaid)
{
    need_perf_event();
    fail_each_call_of(watch_everything);
}

static void trace_and_note_drops(void)
{
    if (watch(false) > 0)
        scratch_file("dropped", "");
}

/* Other threads' calls would shift the turns, and the one that grows the buffer might miss its. */
TEST(a_timeline_that_cannot_grow_counts_what_it_drops)
{
    fail_each_call_of(trace_and_note_drops);
    assert_int_equal(access(scratch_path("dropped"), F_OK), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_crashes_leaks_or_goes_missing_unsaid),
        cmocka_unit_test(a_timeline_that_cannot_grow_counts_what_it_drops),
    };
    return RUN_TESTS(tests, argc, argv);
}
