#include "events/group_file.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char sample[] = "# Source: a list\n"
                             "# Miscount PMC1: too high\n"
                             "# Miscount PMC0 PMC1: too low\n"
                             "SHORT A sample\n"
                             "EVENTSET\n"
                             "FIXC0 INSTR_RETIRED_ANY\n"
                             "PMC0:EDGEDETECT cpu/event=0xc4,umask=0/\n"
                             "PMC1 branch-misses\n"
                             "METRICS\n"
                             "Short loops [M/s] 0.5*FIXC0/time\n"
                             "Long jumps PMC1/PMC0:EDGEDETECT\n"
                             "LONG\n"
                             "Metrics\n"
                             "# are explained here.\n";

static struct group_file *file;
static struct reason why;

static int parse(const char *text)
{
    group_file_free(file);
    return group_file_parse(&file, "G", "dir/G.txt", text, strlen(text), &why);
}

static double metric(int m)
{
    const struct metric_context context = {2, 0.25, 4, 8};
    return group_file_metric(file, m, (const double[]){100, 20, 5, 7, 9, 11, 13, 15}, &context);
}

static void check_sample(const char *text)
{
    if (parse(text))
        fail_msg("%s in:\n%s", why.cause, text);
    assert_string_equal(file->short_info, "A sample");
    assert_string_equal(file->source, "a list");
    assert_int_equal(file->event_count, 3);
    assert_string_equal(file->events[1].counter, "PMC0:EDGEDETECT");
    assert_string_equal(file->events[1].text, "cpu/event=0xc4,umask=0/");
    assert_int_equal(file->metric_count, 2);
    assert_string_equal(file->metrics[0].name, "Short loops [M/s]");
    assert_string_equal(file->metrics[1].name, "Long jumps");
    assert_null(file->metrics[0].miscount);
    assert_string_equal(file->metrics[1].miscount, "too high; too low");
    assert_near(metric(0), 25, 0);
    assert_near(metric(1), 0.25, 0);
    assert_string_equal(file->long_info, "Metrics\n# are explained here.\n");
}

TEST(a_file_has_events_metrics_and_notes)
{
    check_sample(sample);
    assert_true(isnan(metric(2)) && isnan(metric(-1)));
    assert_false(file->needs_topology || file->requires_no_smt);
}

static char *add_respelled_line(char *out, const char *line, size_t length, uint64_t *seed)
{
    static const char *const blanks[] = {" ", "\t", "\xc2\xa0", " \t "};
    const bool free_text = *line == '#' || !strncmp(line, "SHORT", 5);
    const bool keyword = !memchr(line, ' ', length) || !strncmp(line, "SHORT", 5);
    const size_t first_word = strcspn(line, " \n");
    if (*line != '#' && random_below(seed, 4) == 0)
        out = stpcpy(out, blanks[random_below(seed, 4)]);
    for (size_t i = 0; i < length; i++) {
        if (line[i] == ' ' && !free_text)
            out = stpcpy(out, blanks[random_below(seed, 4)]);
        else
            *out++ = (char)(keyword && i < first_word && random_below(seed, 2) ? line[i] | 0x20
                                                                               : line[i]);
    }
    return stpcpy(out, random_below(seed, 2) ? blanks[random_below(seed, 4)] : "");
}

TEST(the_way_a_file_was_saved_changes_nothing)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    uint64_t seed = 3;
    for (int round = 0; round < 2000; round++) {
        const char *line_end = line_ends[random_below(&seed, 3)];
        char text[2048];
        char *out = stpcpy(text, random_below(&seed, 2) ? "\xef\xbb\xbf" : "");
        for (const char *line = sample; strncmp(line, "Metrics", 7) != 0;) {
            const size_t length = strcspn(line, "\n");
            out = add_respelled_line(out, line, length, &seed);
            for (uint32_t n = 1 + random_below(&seed, 2); n > 0; n--)
                out = stpcpy(out, line_end);
            line += length + 1;
        }
        out = stpcpy(stpcpy(stpcpy(out, "Metrics"), line_end), "# are explained here.");
        for (uint32_t n = random_below(&seed, 3); n > 0; n--)
            out = stpcpy(out, line_end);
        check_sample(text);
    }
}

TEST(damaged_files_load_or_name_their_line)
{
    static const char bytes[] = "\n\r\t #:(),-/0A\xff";
    uint64_t seed = 4;
    int loaded = 0, refused = 0;
    for (int round = 0; round < 10000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (uint32_t n = 1 + random_below(&seed, 4); n > 0; n--)
            text[random_below(&seed, sizeof text - 1)] = bytes[random_below(&seed, sizeof bytes)];
        if (parse(text)) {
            assert_contains(why.cause, "dir/G.txt:");
            refused++;
            continue;
        }
        loaded++;
        for (int m = 0; m < file->metric_count; m++)
            require(file->metrics[m].problem ? isnan(metric(m)) : !isinf(metric(m)));
    }
    assert_true(loaded > 1000 && refused > 1000);
}

TEST(errors_name_file_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "dir/G.txt:1: the file ends without any event"},
        {"EVENTSET\r\n\r\nPMC0\r\n", "dir/G.txt:3: no event after \"PMC0\""},
        {"EVENTSET\nPMC0 A B\n", "dir/G.txt:2: more than one word after \"PMC0\""},
        {"EVENTSET\nPMC0 A\nMETRICS\nPMC0/time", ":4: \"PMC0/time\" lacks a name or a formula"},
        {"EVENTSET\nPMC0 A\nPMC1:THRESHOLD=0xZ B", ":3: the option \"THRESHOLD=0xZ\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(parse(cases[i][0]), -EINVAL);
        assert_contains(why.cause, cases[i][1]);
        assert_true(why.remedy[0]);
    }
    assert_int_equal(group_file_parse(&file, "G", "G.txt", "\xff\xfeS\0H\0", 6, &why), -EINVAL);
    assert_contains(why.cause, "UTF-16");
}

TEST(a_formula_with_blanks_is_not_taken_for_its_last_word)
{
    assert_int_equal(parse("EVENTSET\nPMC0 A\nMETRICS\nRate PMC0 / 2\nRest 1 - 2\nTwo- 2"), 0);
    assert_contains(file->metrics[0].problem, "dir/G.txt:4: the name ends in an operator");
    assert_true(isnan(metric(0)) && isnan(metric(1)) && metric(2) == 2);
}

TEST(a_blank_before_a_sign_does_not_drop_the_first_term)
{
    assert_int_equal(parse("EVENTSET\nPMC0 A\nMETRICS\nSum PMC0 +1\nRest 2*(1+pmc0) -PMC0\n"
                           "Minus one -1\nPMC0 -PMC0\nHalf of PMC0 PMC0/2"),
                     0);
    assert_contains(file->metrics[0].problem, "dir/G.txt:4: the name ends in a counter");
    assert_true(isnan(metric(0)) && isnan(metric(1)));
    assert_true(metric(2) == -1 && metric(3) == -100 && metric(4) == 50);
}

TEST(a_bad_formula_spoils_only_its_own_metric)
{
    assert_int_equal(parse("EVENTSET\nPMC0 A\nMETRICS\nBad PMC7*2\nGood PMC0*2\n"), 0);
    assert_contains(file->metrics[0].problem, "dir/G.txt:4: \"PMC7\"");
    assert_true(isnan(metric(0)));
    assert_null(file->metrics[1].problem);
    assert_near(metric(1), 200, 0);
}

TEST(likwids_other_features_are_understood)
{
    assert_int_equal(parse("REQUIRE_NOHT\nEVENTSET\nPMC0 A # why\nLUA\nx = 1 + 2\nMETRICS\n"
                           " # of cycles FIXC1*inverseClock\n"
                           "Parts num_numadomains/num_sockets+true+false\n"),
                     0);
    assert_true(file->requires_no_smt && file->needs_topology);
    assert_int_equal(file->event_count, 2);
    assert_string_equal(file->events[1].text, "CPU_CLK_UNHALTED_CORE");
    assert_string_equal(file->metrics[0].name, "# of cycles");
    assert_near(metric(0), 5, 0);
    assert_near(metric(1), 3, 0);
}

TEST(ratios_are_bundled_and_sums_are_not)
{
    assert_int_equal(parse("EVENTSET\nA a\nB b\nC c\nD d\nE e\nF f\nG g\nH h\nMETRICS\n"
                           "too many A/B\nsum (G+H)/time\nx B/C\ny C/(D+E)\nz F/A\n"),
                     0);
    const int expected[] = {0, 1, 1, 1, 1, 0, 6, 7};
    for (int e = 0; e < file->event_count; e++)
        assert_int_equal(file->events[e].bundle, expected[e]);
}

static int parse_repeated(const char *head, const char *line, int count)
{
    static char text[GROUP_FILE_MAX_BYTES + 64];
    char *end = stpcpy(text, head);
    for (int i = 0; i < count; i++)
        end = stpcpy(end, line);
    return parse(text);
}

TEST(limits_are_exact)
{
    assert_int_equal(parse_repeated("EVENTSET\n", "A a\n", GROUP_FILE_MAX_EVENTS), 0);
    assert_int_equal(parse_repeated("EVENTSET\n", "A a\n", GROUP_FILE_MAX_EVENTS + 1), -E2BIG);
    assert_contains(why.cause, ":258: more than 256 events");
    const char *head = "EVENTSET\nA a\nMETRICS\n";
    assert_int_equal(parse_repeated(head, "m A\n", GROUP_FILE_MAX_METRICS), 0);
    assert_int_equal(parse_repeated(head, "m A\n", GROUP_FILE_MAX_METRICS + 1), -E2BIG);
    assert_int_equal(parse_repeated(head, "# Miscount A: x\n", 16), 0);
    assert_int_equal(parse_repeated(head, "# Miscount A: x\n", 17), -E2BIG);
    assert_int_equal(parse_repeated("EVENTSET\nA a\n# Miscount A: ", "x", 256), 0);
    assert_int_equal(parse_repeated("EVENTSET\nA a\n# Miscount A: ", "x", 257), -E2BIG);
    const int room = GROUP_FILE_MAX_BYTES - (int)strlen(head);
    assert_int_equal(parse_repeated(head, "\n", room), 0);
    assert_int_equal(parse_repeated(head, "\n", room + 1), -E2BIG);
    assert_int_equal(parse_repeated("EVENTSET\nA a\nMETRICS\nm ", "(", 1000), -E2BIG);
    assert_contains(why.cause, ":4: the formula is nested");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_has_events_metrics_and_notes),
        cmocka_unit_test(the_way_a_file_was_saved_changes_nothing),
        cmocka_unit_test(damaged_files_load_or_name_their_line),
        cmocka_unit_test(errors_name_file_line_and_cause),
        cmocka_unit_test(a_formula_with_blanks_is_not_taken_for_its_last_word),
        cmocka_unit_test(a_blank_before_a_sign_does_not_drop_the_first_term),
        cmocka_unit_test(a_bad_formula_spoils_only_its_own_metric),
        cmocka_unit_test(likwids_other_features_are_understood),
        cmocka_unit_test(ratios_are_bundled_and_sums_are_not),
        cmocka_unit_test(limits_are_exact),
    };
    return RUN_TESTS(tests, argc, argv);
}
