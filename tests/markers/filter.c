/* BURETTE_REGIONS: the tags that are left out, and markers that are off. */
#include "support/workload.h"

#include <burette.h>
#include <likwid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void likwid_markerstartregion_(const char *tag, size_t length);
void likwid_markerstopregion_(const char *tag, size_t length);

static void begin_with(const char *regions)
{
    end_markers();
    setenv("BURETTE_REGIONS", regions, 1);
    likwid_markerInit();
}

/* Often enough for the fast path. */
enum { CALLS = 100 };

static int calls_of(const char *tag)
{
    for (int i = 0; i < CALLS; i++) {
        assert_int_equal(likwid_markerStartRegion(tag), 0);
        assert_int_equal(likwid_markerStopRegion(tag), 0);
    }
    return read_region(tag).calls;
}

static void mark_with_markers_off(void)
{
    const int descriptors = count_descriptors();
    setenv("BURETTE_REGIONS", " None", 1);
    setenv("LIKWID_FILEPATH", scratch_path("markers"), 1);
    assert_int_equal(calls_of("solve"), 0);
    likwid_markerInit();
    assert_int_equal(calls_of("solve"), 0);
    assert_int_equal(burette_marker_declare_work("solve", 1, 1), 0);
    assert_int_equal(burette_report("stderr"), 0);
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(count_perf_mappings(), 0);
    likwid_markerClose();
    assert_int_equal(access(scratch_path("markers"), F_OK), -1);
}

TEST(none_opens_nothing_and_says_nothing)
{
    assert_string_equal(in_child(mark_with_markers_off), "");
}

TEST(a_later_init_turns_them_on_again)
{
    begin_with("none");
    capture_begin(STDERR_FILENO);
    assert_null(burette_results_get());
    assert_contains(capture_end(), "BURETTE_REGIONS");
    begin_with("");
    assert_int_equal(calls_of("solve"), CALLS);
}

TEST(a_tag_must_match_a_glob_that_includes_and_none_that_excludes)
{
    begin_with(" solve* , - *halo*,a[3],,");
    assert_int_equal(calls_of("solve"), CALLS);
    assert_int_equal(calls_of("solve/x"), CALLS);
    assert_int_equal(calls_of("a[3]"), CALLS);
    assert_int_equal(calls_of("solve halo"), 0);
    assert_int_equal(calls_of("presolve"), 0);
    assert_null(strstr(end_markers(), "burette: "));
    begin_with("-dot");
    assert_int_equal(calls_of("dot"), 0);
    assert_int_equal(calls_of("dot2"), CALLS);
}

TEST(a_buffer_is_judged_by_what_it_holds_now)
{
    begin_with("-*[02468]");
    char tag[32];
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 600; i++) {
            snprintf(tag, sizeof tag, "step %d", i);
            assert_int_equal(calls_of(tag), i % 2 * round * CALLS);
        }
    }
}

TEST(so_is_a_padded_tag_from_fortran)
{
    begin_with("-dot");
    for (int i = 0; i < 2 * CALLS; i++) {
        static char tag[8];
        memcpy(tag, i % 2 ? "dot    x" : "dot2   x", sizeof tag);
        likwid_markerstartregion_(tag, sizeof tag - 1);
        likwid_markerstopregion_(tag, sizeof tag - 1);
    }
    assert_int_equal(read_region("dot").calls, 0);
    assert_int_equal(read_region("dot2").calls, CALLS);
}

TEST(what_is_inside_a_tag_that_is_left_out_moves_up)
{
    begin_with("-middle");
    likwid_markerStartRegion("outer");
    likwid_markerStartRegion("middle");
#pragma omp parallel num_threads(1)
    calls_of("inner");
    assert_int_equal(burette_marker_declare_work("middle", 1, 1), 0);
    likwid_markerStopRegion("middle");
    assert_int_equal(likwid_markerResetRegion("middle"), 0);
    assert_int_equal(likwid_markerRegisterRegion("middle"), 0);
    likwid_markerStopRegion("outer");
    const char *report = end_markers_in_full();
    assert_contains(report, "\nouter > inner ");
    assert_null(strstr(report, "> middle"));
}

TEST(a_glob_that_matched_nothing_is_named)
{
    begin_with("solve,Sweep");
    calls_of("solve");
    calls_of("sweep");
    const char *said = end_markers();
    assert_contains(said, "\"Sweep\" in BURETTE_REGIONS matched no tag");
    assert_int_equal(count_occurrences(said, "matched no tag"), 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(none_opens_nothing_and_says_nothing),
        cmocka_unit_test(a_later_init_turns_them_on_again),
        cmocka_unit_test(a_tag_must_match_a_glob_that_includes_and_none_that_excludes),
        cmocka_unit_test(a_buffer_is_judged_by_what_it_holds_now),
        cmocka_unit_test(so_is_a_padded_tag_from_fortran),
        cmocka_unit_test(what_is_inside_a_tag_that_is_left_out_moves_up),
        cmocka_unit_test(a_glob_that_matched_nothing_is_named),
    };
    return RUN_TESTS(tests, argc, argv);
}
