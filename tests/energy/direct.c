/* Direct mode's counters, and the prefetchers: what is written, and that it is put back. */
#include "board.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SELECT = 0x186, COUNTER = 0xc1, FIXED = 0x309, FIXED_CONTROL = 0x38d, GLOBAL = 0x38f };
enum { USER_ENABLED = 0x410000, PREFETCH = 0x1a4 };
#define AMD_SELECT(index) (0xc0010200U + 2 * (index))

static void direct_board(const char *cpuinfo)
{
    need_backend("msr");
    new_board(cpuinfo, 1);
    add_msr_devices("msr");
    HPMmode(ACCESSMODE_DIRECT);
    /* Or it would take generic events to this machine's own PMU, if there is one. */
    setenv("BURETTE_DISABLE", "perf_event", 1);
}

static const char *reason_of(int event)
{
    return burette_perfmon_event_info(0, event, 0, BURETTE_EVENT_REASON);
}

TEST(intel_counts_wraps_and_is_restored)
{
    direct_board(ICE_LAKE);
    set_msr(-1, SELECT, 0x1234); /* left behind, and not enabled */
    set_msr(-1, GLOBAL, 0x8);
    set_msr(1, COUNTER, (UINT64_C(1) << 48) - 10);
    set_msr(1, FIXED + 1, 1000);
    begin_session("GENERIC_EVENT:PMC0:CONFIG=0xC7:UMASK=0x10:THRESHOLD=0x2:EDGEDETECT:KERNEL", 2);
    assert_int_equal(get_msr(1, SELECT), 0x024710c7);
    assert_int_equal(get_msr(1, FIXED_CONTROL), 0x222);
    assert_int_equal(get_msr(1, GLOBAL), 0x700000009);
    assert_int_equal(get_msr(2, GLOBAL), 0x8);
    set_msr(1, COUNTER, 32);
    set_msr(1, FIXED, 500);
    set_msr(1, FIXED + 1, 1700);
    set_msr(1, FIXED + 2, 900);
    perfmon_stopCounters();
    const double expected[] = {42, 500, 700, 900};
    for (int e = 0; e < 4; e++) {
        assert_near(perfmon_getResult(0, e, 1), expected[e], 0);
        assert_near(perfmon_getResult(0, e, 0), 0, 0);
    }
    set_msr(1, FIXED, 90000); /* another's, while stopped */
    perfmon_startCounters();
    set_msr(1, FIXED, 90005);
    perfmon_readCounters();
    assert_near(perfmon_getResult(0, 1, 1), 505, 0);
    perfmon_finalize();
    assert_int_equal(get_msr(1, SELECT), 0x1234);
    assert_int_equal(get_msr(1, FIXED_CONTROL), 0);
    assert_int_equal(get_msr(1, GLOBAL), 0x8);
}

TEST(registering_first_changes_no_count)
{
    direct_board(ZEN4);
    begin_markers("instructions");
    run_on(0);
    likwid_markerRegisterRegion("registered");
    const char *const tags[] = {"registered", "plain"};
    for (uint64_t i = 0; i < 2; i++) {
        set_msr(0, AMD_SELECT(0) + 1, 1000U * (i + 1));
        likwid_markerStartRegion(tags[i]);
        set_msr(0, AMD_SELECT(0) + 1, 1000U * (i + 1) + 64);
        likwid_markerStopRegion(tags[i]);
        assert_near(read_region(tags[i]).events[0], 64, 0);
    }
    end_markers();
}

TEST(amd_has_wide_events_and_pairs_its_flops)
{
    direct_board(ZEN4);
    begin_session("instructions,cpu/event=0x1a0,umask=0x1e/k,cpu/event=0x03,umask=0x0f/", 1);
    assert_int_equal(get_msr(0, AMD_SELECT(0)), USER_ENABLED | 0x0f03);
    assert_int_equal(get_msr(0, AMD_SELECT(1)), 0xf004000ff);
    assert_int_equal(get_msr(0, AMD_SELECT(2)), USER_ENABLED | 0xc0);
    assert_int_equal(get_msr(0, AMD_SELECT(3)), 0x100421ea0);
    assert_int_equal(get_msr(0, 0xc0000301), 0xf);
    set_msr(0, AMD_SELECT(0) + 1, 64);
    set_msr(0, AMD_SELECT(2) + 1, 9);
    perfmon_readCounters();
    assert_near(perfmon_getResult(0, 0, 0), 9, 0);
    assert_near(perfmon_getResult(0, 2, 0), 64, 0);
    perfmon_finalize();
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(get_msr(0, AMD_SELECT(i)), 0);
    assert_int_equal(get_msr(0, 0xc0000301), 0);
}

TEST(nothing_is_written_unless_asked)
{
    static const AccessMode modes[] = {ACCESSMODE_PERF, ACCESSMODE_DAEMON};
    for (int i = 0; i < 2; i++) {
        direct_board(ICE_LAKE);
        HPMmode(modes[i]);
        begin_session("INSTR_RETIRED_ANY:FIXC0,TEMP_CORE:TMP0", 2);
        begin_markers(NULL);
        cpuFeatures_init();
        cpuFeatures_get(0, FEAT_HW_PREFETCHER);
        power_init(0);
        end_measuring();
        assert_int_equal(msr_model.writes, 0);
    }
}

TEST(it_serves_where_perf_event_has_no_pmu)
{
    direct_board(ICE_LAKE);
    unsetenv("BURETTE_DISABLE");
    begin_session("cpu/event=0xc7,umask=0x10/", 1);
    assert_int_equal(get_msr(0, SELECT), USER_ENABLED | 0x10c7);
}

TEST(perf_event_keeps_a_pmu_that_it_has)
{
#ifndef BURETTE_BACKEND_PERF_EVENT
    skip_because("the perf_event backend is not built");
#endif
    direct_board(ICE_LAKE);
    set_number(4, "sys/bus/event_source/devices/cpu/type");
    unsetenv("BURETTE_DISABLE");
    begin_session("instructions", 1);
    assert_int_equal(msr_model.writes, 0);
    setenv("BURETTE_DISABLE", "perf_event", 1);
    begin_session("instructions", 1);
    assert_int_equal(get_msr(0, FIXED_CONTROL), 0x2);
}

static void busy_board(void)
{
    direct_board(ICE_LAKE);
    set_msr(-1, FIXED_CONTROL, 0xb0); /* the NMI watchdog */
    for (uint32_t i = 0; i < 3; i++)
        set_msr(-1, SELECT + i, 0x5300c0);
}

TEST(counters_in_use_are_refused)
{
    busy_board();
    begin_session("cycles,instructions,branches,branch-misses", 1);
    assert_int_equal(get_msr(0, FIXED_CONTROL), 0xb2);
    assert_int_equal(get_msr(0, SELECT), 0x5300c0);
    assert_int_equal(get_msr(0, SELECT + 3), USER_ENABLED | 0xc4);
    set_msr(0, COUNTER + 3, 6);
    perfmon_stopCounters();
    assert_nan(perfmon_getResult(0, 0, 0));
    assert_near(perfmon_getResult(0, 2, 0), 6, 0);
    assert_nan(perfmon_getResult(0, 3, 0));
    assert_contains(reason_of(0), "in use");
    assert_contains(burette_perfmon_event_info(0, 3, 0, BURETTE_EVENT_REMEDY), "LIKWID_FORCE");
}

TEST(force_takes_them_and_gives_them_back)
{
    busy_board();
    setenv("LIKWID_FORCE", "1", 1);
    begin_session("cycles,branches,branch-misses", 1);
    assert_int_equal(get_msr(0, FIXED_CONTROL), 0x20);
    assert_int_equal(get_msr(0, SELECT + 3), USER_ENABLED | 0xc4);
    assert_int_equal(get_msr(0, SELECT), USER_ENABLED | 0xc5);
    begin_markers("cycles"); /* but not from this process */
    likwid_markerStartRegion("second");
    likwid_markerStopRegion("second");
    assert_nan(read_region("second").events[0]);
    end_measuring();
    for (int cpu = 0; cpu < 8; cpu++) {
        assert_int_equal(get_msr(cpu, FIXED_CONTROL), 0xb0);
        assert_int_equal(get_msr(cpu, SELECT), 0x5300c0);
        assert_int_equal(get_msr(cpu, SELECT + 3), 0);
    }
}

TEST(a_counter_that_is_taken_away_is_nan_and_left_to_the_taker)
{
    direct_board(ICE_LAKE);
    begin_session("branches,branch-misses,instructions", 1);
    set_msr(0, SELECT, 0x53003c);
    set_msr(0, GLOBAL, 0x3);
    set_msr(0, COUNTER + 1, 4);
    perfmon_stopCounters();
    assert_nan(perfmon_getResult(0, 0, 0));
    assert_near(perfmon_getResult(0, 1, 0), 4, 0);
    assert_nan(perfmon_getResult(0, 2, 0));
    assert_contains(reason_of(0), "taken over");
    assert_int_equal(get_msr(0, SELECT), 0x53003c);
}

TEST(a_counter_that_may_have_wrapped_twice_is_nan)
{
    direct_board(ICE_LAKE);
    begin_session("branches", 1);
    skip_seconds(2 * 3600);
    perfmon_readCounters();
    assert_near(perfmon_getLastResult(0, 0, 0), 0, 0);
    skip_seconds(3 * 3600);
    perfmon_readCounters();
    assert_nan(perfmon_getLastResult(0, 0, 0));
}

TEST(refused_and_dropped_writes_are_nan)
{
    direct_board(ICE_LAKE);
    msr_model.write_error = EPERM;
    begin_session("branches", 1);
    perfmon_stopCounters();
    assert_contains(burette_perfmon_event_info(0, 0, 0, BURETTE_EVENT_REMEDY), "lockdown");

    msr_model = (struct msr_model){.stuck_bits = 1 << 22};
    begin_session("branches", 1);
    perfmon_stopCounters();
    assert_nan(perfmon_getResult(0, 0, 0));
    assert_contains(reason_of(0), "does not keep");
    assert_int_equal(get_msr(0, SELECT), 0);
}

TEST(what_cannot_be_encoded_is_nan)
{
    direct_board(ICE_LAKE);
    static const char *const cases[][2] = {{"cpu/event=0x1c0/", "at most 8 bits"},
                                           {"cpu/event=zz/", "a number"},
                                           {"cpu/event=0xcd,ldlat=3/", "ldlat"},
                                           {"r800c0", "cannot set"},
                                           {"cpu/event=0xb7,umask=1/", "offcore"},
                                           {"cpu/event=0,umask=0x80/", "no counter"},
                                           {"cpu//", "no counter"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        begin_session(cases[i][0], 1);
        perfmon_stopCounters();
        assert_nan(perfmon_getResult(0, 0, 0));
        assert_contains(reason_of(0), cases[i][1]);
    }
    assert_int_equal(msr_model.writes, 0);
}

TEST(any_fields_land_in_their_bits)
{
    direct_board(ZEN3);
    uint64_t seed = 11;
    for (int i = 0; i < 200; i++) {
        const uint64_t event = 4 + random_below(&seed, 0xffc), umask = random_below(&seed, 256),
                       cmask = random_below(&seed, 256), invert = random_below(&seed, 2);
        char text[128];
        snprintf(text, sizeof text, "cpu/cmask=%d,event=%#x,name=x,umask=%d%s/", (int)cmask,
                 (unsigned)event, (int)umask, invert ? ",inv" : "");
        begin_session(text, 1);
        assert_int_equal(get_msr(0, AMD_SELECT(0)), USER_ENABLED | (event & 0xff) |
                                                        event >> 8 << 32 | umask << 8 |
                                                        invert << 23 | cmask << 24);
    }
}

TEST(markers_count_their_cpu_and_groups_take_turns)
{
    direct_board(ICE_LAKE);
    set_msr(-1, 0x1a2, 100 << 16);
    begin_markers("branches,TEMP_CORE|branch-misses");
    run_on(5);
    for (uint64_t turn = 1; turn <= 4; turn++) {
        likwid_markerStartRegion("work");
        assert_int_equal(get_msr(5, SELECT), USER_ENABLED | (turn % 2 ? 0xc4 : 0xc5));
        set_msr(5, COUNTER, get_msr(5, COUNTER) + turn);
        likwid_markerStopRegion("work");
        likwid_markerNextGroup();
    }
    assert_near(read_region("work").events[0], 1 + 3, 0);
    assert_near(read_region("work").events[1], 100, 0);
    end_markers();
    assert_int_equal(get_msr(5, SELECT), 0);
}

TEST(markers_leave_other_jobs_cpus_alone)
{
    direct_board(ICE_LAKE);
    setenv("HWLOC_SYNTHETIC", "pu:2", 1);
    topology_finalize();
    begin_markers("branches");
    assert_int_equal(get_msr(1, SELECT), USER_ENABLED | 0xc4);
    assert_int_equal(get_msr(2, SELECT), 0);
    end_markers();
    topology_finalize();
}

static void leave_all_on(void)
{
    begin_session("branches", 1);
    assert_int_equal(cpuFeatures_disable(0, FEAT_DCU_PREFETCHER, 0), 0);
}

TEST(exit_restores_but_not_a_childs)
{
    direct_board(ICE_LAKE);
    in_child(leave_all_on);
    assert_int_equal(get_msr(0, SELECT), 0);
    assert_int_equal(get_msr(0, PREFETCH), 0);

    leave_all_on();
    in_child(end_measuring);
    assert_int_equal(get_msr(0, SELECT), USER_ENABLED | 0xc4);
    assert_int_equal(get_msr(0, PREFETCH), 0x4);
}

TEST(prefetchers_switch_until_finalize)
{
    direct_board(ICE_LAKE);
    HPMmode(ACCESSMODE_PERF);
    set_msr(-1, PREFETCH, 0x22);
    set_msr(-1, 0x1a0, 0x4000851089);
    cpuFeatures_init();
    static const int states[CPUFEATURES_MAX] = {1, 0, 1, 1, 1, 1, 1, 0, 1, 0,
                                                0, 1, 1, 0, 0, 1, 0, 0, 0};
    for (int feature = 0; feature < CPUFEATURES_MAX; feature++)
        assert_int_equal(cpuFeatures_get(3, (CpuFeature)feature), states[feature]);

    capture_begin(STDOUT_FILENO);
    const int failures = cpuFeatures_disable(3, FEAT_HW_PREFETCHER, 0) |
                         cpuFeatures_enable(3, FEAT_CL_PREFETCHER, 1);
    assert_string_equal(capture_end(), "Adjacent Cache Line Prefetcher of CPU 3: on\n");
    assert_int_equal(failures, 0);
    assert_int_equal(get_msr(3, PREFETCH), 0x21);
    assert_int_equal(get_msr(2, PREFETCH), 0x22);
    assert_int_equal(cpuFeatures_enable(3, FEAT_TURBO_MODE, 0), -EINVAL);
    assert_int_equal(cpuFeatures_get(3, CPUFEATURES_MAX), -EINVAL);
    assert_int_equal(cpuFeatures_get(77, FEAT_PEBS), -EINVAL);
    capture_begin(STDOUT_FILENO);
    cpuFeatures_print(3);
    assert_int_equal(count_occurrences(capture_end(), " on\n"), 10);
    HPMfinalize();
    assert_int_equal(get_msr(3, PREFETCH), 0x22);

    assert_int_equal(cpuFeatures_disable(3, FEAT_IP_PREFETCHER, 0), 0);
    perfmon_finalize();
    assert_int_equal(get_msr(3, PREFETCH), 0x22);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intel_counts_wraps_and_is_restored),
        cmocka_unit_test(registering_first_changes_no_count),
        cmocka_unit_test(amd_has_wide_events_and_pairs_its_flops),
        cmocka_unit_test(nothing_is_written_unless_asked),
        cmocka_unit_test(it_serves_where_perf_event_has_no_pmu),
        cmocka_unit_test(perf_event_keeps_a_pmu_that_it_has),
        cmocka_unit_test(counters_in_use_are_refused),
        cmocka_unit_test(force_takes_them_and_gives_them_back),
        cmocka_unit_test(a_counter_that_is_taken_away_is_nan_and_left_to_the_taker),
        cmocka_unit_test(a_counter_that_may_have_wrapped_twice_is_nan),
        cmocka_unit_test(refused_and_dropped_writes_are_nan),
        cmocka_unit_test(what_cannot_be_encoded_is_nan),
        cmocka_unit_test(any_fields_land_in_their_bits),
        cmocka_unit_test(markers_count_their_cpu_and_groups_take_turns),
        cmocka_unit_test(markers_leave_other_jobs_cpus_alone),
        cmocka_unit_test(exit_restores_but_not_a_childs),
        cmocka_unit_test(prefetchers_switch_until_finalize),
    };
    return RUN_TESTS(tests, argc, argv);
}
