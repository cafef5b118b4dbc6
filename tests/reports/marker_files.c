/* Marker result files, written and read through LIKWID's calls. */
#include "support/workload.h"

#include <burette.h>
#include <likwid.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char sample[] = "2 2 1\n"
                             "0:load: a-0\n"
                             "1:step-2-0\n"
                             "0 0 1 3 5.000000e-01 2 1.000000e+03 8.000000e+00 \n"
                             "0 0 5 0 0.000000e+00 2 0.000000e+00 0.000000e+00 \n"
                             "1 0 1 7 2.000000e+00 2 3.000000e+09 nan \n"
                             "1 0 5 9 4.000000e+00 2 9.0071992547409910e+15 1.250000e+10 \n";

static const char *said;

static int read_path(const char *path)
{
    capture_begin(STDERR_FILENO);
    const int result = perfmon_readMarkerFile(path);
    said = capture_end();
    return result;
}

static int read_text(const char *text)
{
    return read_path(scratch_file("markers.txt", text));
}

static char *replaced(const char *text, const char *part, const char *by)
{
    static char buffers[2][1024];
    char *out = buffers[text == buffers[0]];
    size_t used = 0;
    for (const char *at; (at = strstr(text, part)); text = at + strlen(part))
        used += (size_t)snprintf(out + used, 1024 - used, "%.*s%s", (int)(at - text), text, by);
    snprintf(out + used, 1024 - used, "%s", text);
    return out;
}

static void call(const char *tag, size_t pages)
{
    require(likwid_markerStartRegion(tag) == 0);
    if (pages)
        touch_fresh_pages(pages);
    require(likwid_markerStopRegion(tag) == 0);
}

static void assert_sample_was_read(void)
{
    int cpus[3] = {-1, -1, -1};
    assert_int_equal(perfmon_getNumberOfRegions(), 2);
    assert_string_equal(perfmon_getTagOfRegion(0), "load: a");
    assert_string_equal(perfmon_getTagOfRegion(1), "step-2");
    assert_int_equal(perfmon_getGroupOfRegion(1), 0);
    assert_int_equal(perfmon_getEventsOfRegion(1), 2);
    assert_int_equal(perfmon_getThreadsOfRegion(1), 2);
    assert_int_equal(perfmon_getCpulistOfRegion(1, 1, cpus), 1);
    assert_true(cpus[0] == 1 && cpus[1] == -1);
    assert_int_equal(perfmon_getCpulistOfRegion(1, 3, cpus), 2);
    assert_true(cpus[1] == 5 && cpus[2] == -1);
    assert_int_equal(perfmon_getCountOfRegion(1, 1), 9);
    assert_true(perfmon_getTimeOfRegion(0, 0) == 0.5);
    assert_true(isnan(perfmon_getResultOfRegionThread(1, 1, 0)));
    assert_true(perfmon_getResultOfRegionThread(1, 0, 1) == 0x1p53 - 1);
    assert_true(perfmon_getResultOfRegionThread(1, 1, 1) == 1.25e10);
}

TEST(a_file_reads_the_same_however_it_was_saved)
{
    static const char *const changes[][2] = {
        {"\n", "\n"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "\n\n \t\n"},
        {" \n", "\n"},
        {"\n", " \t\n"},
        {"\n", "\n  "},
        {"0 2 ", "0\t2  "},
        {"e+", "E+"},
        {"nan", "-NaN"},
        {"e+10 \n", "e+10"},
        {"2 2 1", "\xef\xbb\xbf"
                  "2 2 1"},
    };
    begin_markers(NULL);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        perfmon_destroyMarkerResults();
        assert_int_equal(perfmon_getNumberOfRegions(), 0);
        assert_int_equal(read_text(replaced(sample, changes[i][0], changes[i][1])), 2);
        assert_string_equal(said, "");
        assert_sample_was_read();
    }
}

TEST(a_program_reads_its_own_file_after_close)
{
    need_software_events();
    scratch_file("own/TWICE.txt", "EVENTSET\nPMC0 page-faults\nMETRICS\nTwice 2*PMC0\n");
    setenv("BURETTE_GROUP_PATH", scratch_path("own"), 1);
    for (int round = 0; round < 2; round++) {
        begin_markers("task-clock|TWICE");
        setenv("LIKWID_FILEPATH", scratch_path("own.txt"), 1);
        likwid_markerNextGroup();
        call("work", 100);
        const char *name = perfmon_getEventName(1, 0);
        end_markers();
        unsetenv("LIKWID_FILEPATH");

        assert_true(perfmon_getNumberOfThreads() > 0);
        assert_int_equal(perfmon_getNumberOfGroups(), 2);
        assert_int_equal(perfmon_getIdOfActiveGroup(), 1);
        assert_int_equal(read_path(scratch_path("own.txt")), 1);
        assert_int_equal(perfmon_getGroupOfRegion(0), 1);
        assert_string_equal(name, "page-faults");
        assert_string_equal(perfmon_getMetricName(1, 0), "Twice");
        assert_true(perfmon_getMetricOfRegionThread(0, 0, 0) >= 200);
    }
    perfmon_finalize();
    assert_int_equal(perfmon_getNumberOfGroups(), -EINVAL);
}

TEST(bad_indices_and_paths_are_errors)
{
    end_markers();
    perfmon_finalize();
    assert_int_equal(read_text(sample), -EINVAL);
    assert_contains(burette_last_remedy(), "perfmon_init");
    begin_markers(NULL);
    assert_int_equal(read_text(sample), 2);
    assert_int_equal(read_path(NULL), -EINVAL);
    assert_int_equal(read_path(scratch_path("")), -EINVAL);
    assert_int_equal(read_path("/dev/zero"), -EINVAL);
    assert_int_equal(read_path(scratch_path("absent")), -EINVAL);
    assert_contains(said, "absent: No such file");
    assert_int_equal(read_text("2147483647 2147483647 1\n0:a-0\n"), -EINVAL);
    assert_int_equal(read_text("region,calls\n"), -EINVAL);
    assert_contains(said, "line 1: expected the numbers");
    assert_sample_was_read();

    assert_null(perfmon_getTagOfRegion(2));
    assert_int_equal(perfmon_getGroupOfRegion(-1), -EINVAL);
    assert_int_equal(perfmon_getEventsOfRegion(2), -EINVAL);
    assert_int_equal(perfmon_getMetricsOfRegion(2), -EINVAL);
    assert_int_equal(perfmon_getThreadsOfRegion(2), -EINVAL);
    assert_int_equal(perfmon_getCpulistOfRegion(0, 2, NULL), -EINVAL);
    assert_int_equal(perfmon_getCountOfRegion(0, 2), -EINVAL);
    assert_true(perfmon_getTimeOfRegion(0, -1) == -EINVAL);
    assert_true(perfmon_getResultOfRegionThread(0, 2, 0) == -EINVAL);
    assert_true(isnan(perfmon_getMetricOfRegionThread(0, 0, 2)));
}

TEST(a_file_cut_anywhere_is_refused_with_its_line)
{
    begin_markers(NULL);
    char text[sizeof sample], expected[32];
    for (size_t length = 0; length < strlen(sample) - strlen(" \n"); length++) {
        snprintf(text, sizeof text, "%.*s", (int)length, sample);
        assert_int_equal(read_text(text), -EINVAL);
        snprintf(expected, sizeof expected, "line %d: ", count_occurrences(text, "\n") + 1);
        assert_contains(burette_last_error(), expected);
        if (length >= strlen("2 2 1"))
            assert_contains(burette_last_error(), "cut off");
    }
}

TEST(rows_without_a_cpu_are_skipped_and_malformed_ones_warn)
{
    begin_markers(NULL);
    assert_int_equal(read_text(replaced(sample, "0 0 5 0", "0 0 -1 0")), 2);
    assert_string_equal(said, "");
    assert_int_equal(perfmon_getThreadsOfRegion(0), 1);
    assert_int_equal(read_text(replaced(sample, "3.000000e+09", "3,000000e+09")), 2);
    assert_contains(said, "line 6: a malformed row");
    assert_int_equal(perfmon_getThreadsOfRegion(1), 1);
    assert_int_equal(perfmon_getCountOfRegion(1, 0), 9);
}

TEST(metrics_follow_from_the_group_that_was_added)
{
    scratch_file("groups/MINE.txt", "EVENTSET\nA page-faults\nB context-switches\n"
                                    "METRICS\nRate A/time\nRatio A/B\n");
    setenv("BURETTE_GROUP_PATH", scratch_path("groups"), 1);
    capture_begin(STDERR_FILENO);
    setenv("LIKWID_EVENTS", "MINE", 1);
    likwid_markerClose();
    likwid_markerInit();
    unsetenv("LIKWID_EVENTS");
    capture_end();
    assert_int_equal(read_text(sample), 2);
    assert_int_equal(perfmon_getMetricsOfRegion(0), 2);
    assert_true(perfmon_getMetricOfRegionThread(0, 0, 0) == 2000);
    assert_true(perfmon_getMetricOfRegionThread(0, 1, 0) == 125);
    assert_true(perfmon_getMetricOfRegionThread(1, 0, 0) == 1.5e9);
    assert_true(isnan(perfmon_getMetricOfRegionThread(1, 1, 0)));
    assert_true(isnan(perfmon_getMetricOfRegionThread(0, 2, 0)));

    assert_int_equal(read_text("1 1 1\n0:a-0\n0 0 0 1 1.0 1 5.0 \n"), 1);
    assert_true(isnan(perfmon_getMetricOfRegionThread(0, 0, 0)));
    assert_contains(burette_last_remedy(), "same order");
}

static void *call_on_worker(void *tag)
{
    call(tag, 50);
    return NULL;
}

TEST(close_writes_each_tag_once_for_each_group_with_a_row_for_each_thread)
{
    need_software_events();
    begin_markers("page-faults|page-faults,context-switches");
    call("inner", 100);
    likwid_markerStartRegion("outer");
    call("inner", 200);
    likwid_markerStopRegion("outer");
    likwid_markerRegisterRegion("unused");
    on_threads(1, call_on_worker, (char[]){"worker"}, 0);
    const struct reading inner = read_region("inner");
    likwid_markerNextGroup();
    call("inner", 10);
    setenv("LIKWID_FILEPATH", scratch_path("closed.txt"), 1);
    end_markers();
    unsetenv("LIKWID_FILEPATH");

    begin_markers(NULL);
    assert_int_equal(read_path(scratch_path("closed.txt")), 4);
    assert_string_equal(perfmon_getTagOfRegion(0), "inner");
    assert_int_equal(perfmon_getThreadsOfRegion(0), 2);
    assert_int_equal(perfmon_getCountOfRegion(0, 0), 2);
    assert_faults(inner.events[0], 300);
    assert_true(perfmon_getResultOfRegionThread(0, 0, 0) == inner.events[0]);
    assert_near(perfmon_getTimeOfRegion(0, 0), inner.seconds, inner.seconds / 100);
    assert_int_equal(perfmon_getCountOfRegion(0, 1), 0);
    assert_string_equal(perfmon_getTagOfRegion(2), "worker");
    assert_faults(perfmon_getResultOfRegionThread(2, 0, 1), 50);
    assert_string_equal(perfmon_getTagOfRegion(3), "inner");
    assert_int_equal(perfmon_getGroupOfRegion(3), 1);
    assert_int_equal(perfmon_getEventsOfRegion(3), 2);
}

TEST(writing_in_mid_run_loses_no_digit_and_measuring_goes_on)
{
    need_software_events();
    begin_markers("task-clock");
    assert_int_equal(likwid_markerWriteFile(scratch_path("mid.txt")), -EFAULT);
    for (int calls = 1; calls <= 2; calls++) {
        likwid_markerStartRegion("spin");
        spin_cpu_seconds(0.015);
        likwid_markerStopRegion("spin");
        assert_int_equal(likwid_markerWriteFile(scratch_path("mid.txt")), 0);
        assert_int_equal(read_path(scratch_path("mid.txt")), 1);
        assert_int_equal(perfmon_getCountOfRegion(0, 0), calls);
        assert_near(perfmon_getResultOfRegionThread(0, 0, 0), read_region("spin").events[0], 1e3);
    }
    assert_int_equal(likwid_markerResetRegion("spin"), 0);
    call("spin", 0);
    assert_int_equal(likwid_markerWriteFile(scratch_path("mid.txt")), 0);
    assert_int_equal(read_path(scratch_path("mid.txt")), 1);
    assert_int_equal(perfmon_getCountOfRegion(0, 0), 1);
    assert_near(perfmon_getResultOfRegionThread(0, 0, 0), read_region("spin").events[0], 1e3);
    assert_int_equal(likwid_markerWriteFile(NULL), -EFAULT);
    assert_int_equal(likwid_markerWriteFile(scratch_path("no/folder")), -ENOENT);
}

TEST(each_rank_writes_and_reads_its_own_file)
{
    begin_markers(NULL);
    call("a", 0);
    setenv("PMI_RANK", "3", 1);
    setenv("LIKWID_FILEPATH", scratch_path("ranks.out"), 1);
    end_markers();
    assert_int_equal(access(scratch_path("ranks.rank3.out"), F_OK), 0);
    likwid_markerInit();
    assert_int_equal(read_path(getenv("LIKWID_FILEPATH")), 1);
    unsetenv("LIKWID_FILEPATH");
    unsetenv("PMI_RANK");
}

TEST(random_tags_come_back_whole_and_apart)
{
    enum { TAGS = 400 };
    static const char *const pieces[] = {"\n", "\r", "\\", "x0a", "x5c",  "x0D",          "-",
                                         "0",  ":",  " ",  "\t",  "\xff", "\xef\xbb\xbf", "a"};
    static char tags[TAGS][4097];
    uint64_t seed = 1;
    int count = 0;
    begin_markers(NULL);
    memset(tags[0], '\n', 4096);
    call(tags[count++], 0);
    while (count < TAGS) {
        size_t used = 0;
        for (uint32_t n = 1 + random_below(&seed, 6); n > 0; n--)
            used += (size_t)snprintf(tags[count] + used, 8, "%s",
                                     pieces[random_below(&seed, sizeof pieces / sizeof *pieces)]);
        if (read_region(tags[count]).calls == 0)
            call(tags[count++], 0);
    }
    assert_int_equal(likwid_markerWriteFile(scratch_path("tags.txt")), 0);
    assert_int_equal(read_path(scratch_path("tags.txt")), TAGS);
    for (int r = 0; r < TAGS; r++)
        assert_string_equal(perfmon_getTagOfRegion(r), tags[r]);
}

TEST(a_damaged_file_is_refused_or_stays_within_its_bounds)
{
    static const char bytes[] = "0129 -:\n\r.en\\\xff";
    uint64_t seed = 2;
    int accepted = 0;
    begin_markers(NULL);
    for (int round = 0; round < 1500; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (uint32_t n = 1 + random_below(&seed, 3); n > 0; n--)
            text[random_below(&seed, sizeof text - 1)] =
                bytes[random_below(&seed, sizeof bytes - 1)];
        const int regions = read_text(text);
        accepted += regions > 0;
        if (regions < 0)
            assert_contains(burette_last_error(), ": line ");
        for (int r = 0; r < regions; r++) {
            assert_non_null(perfmon_getTagOfRegion(r));
            assert_between(perfmon_getThreadsOfRegion(r), 0, 2);
            for (int t = 0; t < perfmon_getThreadsOfRegion(r); t++)
                assert_true(perfmon_getResultOfRegionThread(r, perfmon_getEventsOfRegion(r) - 1,
                                                            t) != -EINVAL);
        }
    }
    assert_between(accepted, 100, 1400);
    end_markers();
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_program_reads_its_own_file_after_close),
        cmocka_unit_test(bad_indices_and_paths_are_errors),
        cmocka_unit_test(a_file_cut_anywhere_is_refused_with_its_line),
        cmocka_unit_test(rows_without_a_cpu_are_skipped_and_malformed_ones_warn),
        cmocka_unit_test(metrics_follow_from_the_group_that_was_added),
        cmocka_unit_test(close_writes_each_tag_once_for_each_group_with_a_row_for_each_thread),
        cmocka_unit_test(writing_in_mid_run_loses_no_digit_and_measuring_goes_on),
        cmocka_unit_test(each_rank_writes_and_reads_its_own_file),
        cmocka_unit_test(random_tags_come_back_whole_and_apart),
        cmocka_unit_test(a_damaged_file_is_refused_or_stays_within_its_bounds),
    };
    return RUN_TESTS(tests, argc, argv);
}
