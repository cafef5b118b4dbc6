/* LIKWID's power_ calls, on each source and on none. */
#include "board.h"
#include "machine/machines.h"

#include <stdlib.h>
#include <unistd.h>

#define LIMIT ZONES "0/constraint_0_power_limit_uw"
#define WINDOW ZONES "0/constraint_0_time_window_us"

static void zones_with_limits(const char *cpuinfo)
{
    need_backend("powercap");
    new_board(cpuinfo, 1);
    add_zone("0", "package-0\n", ZONE_RANGE);
    add_zone("0:0", "dram\n", ZONE_RANGE);
    add_zone("1", "package-1\n", ZONE_RANGE);
    set_number(150000000, LIMIT);
    set_number(999424, WINDOW);
    set_number(205000000, ZONES "0/constraint_0_max_power_uw");
    set_number(0, ZONES "0/enabled");
}

TEST(a_job_with_three_cpus_of_the_first_socket_reads_that_socket)
{
    zones_with_limits(ICE_LAKE);
    hwloc_topology_t draft = draft_machine("pack:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)");
    allow_only(draft, "1,4,5");
    use_draft(draft);
    setenv("BURETTE_SYSROOT", board_path(""), 1);
    assert_int_equal(affinity_init(), 0);
    assert_string_equal(domain_text("S0"), "4 1 5");
    assert_string_equal(domain_text("S1"), "");
    PowerData data;
    set_number(1000000, ZONES "0/energy_uj");
    assert_int_equal(power_init(4), 1);
    assert_int_equal(power_start(&data, 4, PKG), 0);
    set_number(4000000, ZONES "0/energy_uj");
    assert_int_equal(power_stop(&data, 4, PKG), 0);
    assert_joules(power_printEnergy(&data), 3);

    run_on(5);
    begin_markers("PWR_PKG_ENERGY");
    likwid_markerStartRegion("work");
    set_zone("0", 6);
    set_zone("1", 100);
    likwid_markerStopRegion("work");
    assert_joules(read_region("work").events[0], 2);
    use_real_machine();
}

TEST(start_and_stop_give_joules)
{
    zones_with_limits(ICE_LAKE);
    set_number(2400000, "sys/devices/system/cpu/cpu0/cpufreq/base_frequency");
    set_number(800000, "sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_min_freq");
    set_number(3500000, "sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
    assert_int_equal(power_init(0), 1);
    assert_int_equal(power_init(1), 1);
    const PowerInfo *info = get_powerInfo();
    assert_true(info == &power_info && info->hasRAPL && info->numDomains == DRAM + 1);
    assert_int_equal(info->domains[PKG].supportFlags, 1 | 2 | 16);
    assert_int_equal(info->domains[PP0].supportFlags, 0);
    assert_int_equal(info->domains[DRAM].supportFlags, 1);
    assert_near(info->domains[PKG].tdp, 205e6, 1);
    assert_near(info->baseFrequency, 2400, 0);
    assert_near(info->minFrequency, 800, 0);
    assert_near(info->turbo.steps[info->turbo.numSteps - 1], 3500, 0);
    assert_nan(info->uncoreMaxFreq);

    PowerData first, second, absent;
    set_number(ZONE_RANGE - 1000000, ZONES "1/energy_uj");
    assert_int_equal(power_start(&first, 0, PKG), 0);
    assert_int_equal(power_start(&second, 2, PKG), 0);
    assert_nan(power_printEnergy(&first));
    set_zone("0", 100001);
    set_zone("1", 2);
    assert_int_equal(power_stop(&first, 5, PKG), 0); /* another CPU of the socket */
    assert_int_equal(power_stop(&second, 2, PKG), 0);
    assert_joules(power_printEnergy(&first), 100000);
    assert_joules(power_printEnergy(&second), 3);
    assert_joules((double)(second.after - second.before) * power_getEnergyUnit(PKG), 3);

    assert_int_equal(power_start(&absent, 0, PP1), -EFAULT);
    assert_int_equal(power_stop(&absent, 0, PP1), -EFAULT);
    assert_nan(power_printEnergy(&absent));
    assert_int_equal(power_start(&absent, 0, (PowerType)9), -EFAULT);
    assert_int_equal(power_start(&absent, 64, PKG), -EINVAL);
    assert_int_equal(power_start(NULL, 0, PKG), -EINVAL);
    unlink(board_path(ZONES "0/energy_uj"));
    assert_int_equal(power_stop(&first, 0, PKG), -EIO);
    assert_nan(power_printEnergy(&first));
    power_finalize();
    assert_int_equal(info->hasRAPL, 0);
}

TEST(a_counter_that_stands_still_gives_nan_until_it_moves)
{
    PowerData still, moved;
    zones_with_limits(ICE_LAKE);
    assert_int_equal(power_start(&still, 0, PKG) | power_start(&moved, 0, PKG), 0);
    usleep(110000);
    assert_int_equal(power_stop(&still, 5, PKG), -EIO);
    assert_nan(power_printEnergy(&still));
    assert_contains(burette_last_error(), "stood still");

    /* What it grew by before it stood still was measured. */
    set_zone("0", 4);
    assert_int_equal(power_start(&still, 0, PKG), 0);
    usleep(110000);
    assert_int_equal(power_stop(&moved, 0, PKG), 0);
    assert_joules(power_printEnergy(&moved), 3);
    power_finalize();
}

TEST(a_read_writes_the_width_that_it_is_given)
{
    zones_with_limits(ICE_LAKE);
    set_zone("0", 65535);
    uint32_t narrow[2] = {0, 0xdeadbeef}, later[2] = {0, 0xdeadbeef};
    uint64_t wide = UINT64_MAX;
    assert_int_equal(power_read(0, 0x611, &narrow[0]), 0);
    set_zone("0", 65538);
    assert_int_equal(power_tread(-1, 0, 0x611, &later[0]), 0);
    assert_int_equal(power_read(0, 0x611, &wide), 0);
    assert_true(narrow[1] == 0xdeadbeef && later[1] == 0xdeadbeef);
    assert_joules((double)wide * power_getEnergyUnit(PKG), 65538);
    assert_true(later[0] < narrow[0]);
    assert_joules(power_printEnergy(&(PowerData){PKG, narrow[0], later[0]}), 3);
    assert_int_equal(power_read(0, 0x639, &wide), -EFAULT);
    assert_int_equal(power_read(0, 0x10, &wide), -EFAULT);
    assert_int_equal(power_read(0, 0, &wide), -EFAULT);
}

TEST(zen_numbers_the_cores_first)
{
    need_backend("msr");
    new_board(ZEN3, 1);
    add_msr_devices("msr");
    set_msr(-1, 0xc0010299, 0xa1003);
    set_msr(-1, 0xc001029a, 100);
    set_msr(-1, 0xc001029b, 7000);
    assert_int_equal(power_init(0), 1);
    assert_string_equal(power_names[0], "CORE");
    assert_string_equal(power_names[1], "PKG");
    PowerData core, package;
    assert_int_equal(power_start(&core, 1, (PowerType)0) | power_start(&package, 1, (PowerType)1),
                     0);
    set_msr(1, 0xc001029a, 100 + (2 << 16));
    set_msr(-1, 0xc001029b, 7000 + (9 << 16));
    assert_int_equal(power_stop(&core, 1, (PowerType)0) | power_stop(&package, 1, (PowerType)1), 0);
    assert_joules(power_printEnergy(&core), 2);
    assert_joules(power_printEnergy(&package), 9);
    uint64_t raw = 0;
    assert_int_equal(power_read(0, 0xc001029b, &raw), 0);
    assert_int_equal(raw, 7000 + (9 << 16));
    assert_int_equal(power_limitState(0, (PowerType)0), -EFAULT);
}

static void expect_no_hardware(void)
{
    PowerData data;
    uint32_t raw = 1;
    double watts = 0, seconds = 0;
    assert_int_equal(power_init(0), 0);
    assert_non_null(burette_last_error());
    assert_int_equal(power_start(&data, 0, PKG), -EIO);
    assert_int_equal(power_stop(&data, 0, PKG), -EIO);
    assert_nan(power_printEnergy(&data));
    assert_nan(power_getEnergyUnit(PKG));
    assert_int_equal(power_read(0, 0x611, &raw), -EIO);
    assert_int_equal(power_limitGet(0, PKG, &watts, &seconds), -EFAULT);
    assert_true(isnan(watts) && isnan(seconds));
    assert_int_equal(power_limitSet(0, PKG, 100, 1, 0), -EFAULT);
    assert_int_equal(power_limitState(0, PKG), -EFAULT);
    assert_int_equal(power_limitState(0, (PowerType)7), -EINVAL);
    thermal_init(0);
    assert_int_equal(thermal_read(0, &raw), -EIO);
    assert_int_equal(cpuFeatures_get(0, FEAT_HW_PREFETCHER), -ENODEV);
    assert_int_equal(cpuFeatures_disable(0, FEAT_HW_PREFETCHER, 1), -ENODEV);
    assert_contains(burette_last_error(), "msr");
    assert_string_equal(cpuFeatures_name(FEAT_HW_PREFETCHER), "Hardware Prefetcher");
    assert_null(cpuFeatures_name(CPUFEATURES_MAX));
}

TEST(absent_hardware_has_a_remedy)
{
    need_backend("powercap");
    new_board(ICE_LAKE, 1);
    assert_int_equal(power_init(0), 0);
    assert_non_null(burette_last_remedy());
    assert_contains(burette_last_remedy(), "intel_rapl_msr");
}

TEST(absent_hardware_gives_the_documented_errors)
{
    new_board(ICE_LAKE, 1);
    capture_begin(STDOUT_FILENO);
    errno = EDOM;
    expect_no_hardware();
    assert_int_equal(errno, EDOM);
    assert_string_equal(capture_end(), "");
}

TEST(so_do_disabled_backends)
{
    zones_with_limits(ICE_LAKE);
    add_msr_devices("msr");
    setenv("BURETTE_DISABLE", "perf_uncore,powercap,hwmon,msr", 1);
    expect_no_hardware();
    assert_int_equal(power_init(0), 0);
    assert_contains(burette_last_remedy(), "powercap");
    assert_int_equal(msr_model.writes, 0);
}

TEST(forbidden_counters_are_an_error_with_the_remedy)
{
    zones_with_limits(ICE_LAKE);
    forbid(ZONES "0/energy_uj", 0);
    forbid(ZONES "0:0/energy_uj", 0);
    forbid(ZONES "1/energy_uj", 0);
    forbid(LIMIT, 0444);
    assert_int_equal(power_init(0), -EACCES);
    assert_contains(burette_last_remedy(), "chmod a+r");
    assert_int_equal(power_limitState(0, PKG), 0);
    assert_int_equal(power_limitSet(0, PKG, 100, 1, 0), -EFAULT);
    assert_contains(burette_last_error(), "Permission denied");
    assert_int_equal(get_number(WINDOW), 999424);
    set_zone("0", 1);
    assert_int_equal(power_init(0), 1);
}

TEST(a_zones_limit_holds_until_finalize)
{
    zones_with_limits(ICE_LAKE);
    double watts, seconds;
    assert_int_equal(power_limitGet(4, PKG, &watts, &seconds), 0);
    assert_true(watts == 150 && seconds == 0.999424);
    assert_int_equal(power_limitState(4, PKG), 0);
    assert_int_equal(power_limitSet(4, PKG, 120, 2, 1), 0);
    assert_int_equal(power_limitSet(4, PKG, 90.5, 0.25, 1), 0);
    assert_int_equal(get_number(LIMIT), 90500000);
    assert_int_equal(get_number(WINDOW), 250000);
    assert_int_equal(power_limitState(4, PKG), 1);
    assert_int_equal(power_limitSet(4, PKG, NAN, 1, 1), -EINVAL);
    assert_int_equal(power_limitSet(4, PKG, 0, 1, 1), -EINVAL);
    assert_int_equal(power_limitState(2, PKG), -EFAULT);
    power_finalize();
    assert_int_equal(get_number(LIMIT), 150000000);
    assert_int_equal(get_number(WINDOW), 999424);
    assert_int_equal(get_number(ZONES "0/enabled"), 0);
}

TEST(a_registers_limit_holds_until_finalize)
{
    need_backend("msr");
    new_board(ICE_LAKE, 1);
    add_msr_devices("msr");
    const uint64_t original = 0x000385a0001484b0; /* 150 W over 1 s, and a second limit */
    set_msr(-1, 0x606, 0xa0e03);
    set_msr(-1, 0x610, original);
    set_msr(-1, 0x614, 0x000f0c8001e00668);
    assert_int_equal(power_init(0), 1);
    const PowerDomain *package = &power_info.domains[PKG];
    assert_true(package->tdp == 205e6 && package->minPower == 60e6 && package->maxPower == 400e6);
    assert_true(package->energyUnit == 0x1p-14 && power_info.powerUnit == 125000);
    double watts, seconds;
    assert_int_equal(power_limitGet(0, PKG, &watts, &seconds), 0);
    assert_true(watts == 150 && seconds == 1);
    assert_int_equal(power_limitSet(0, PKG, 100, 2.6, 1), 0);
    assert_int_equal(get_msr(0, 0x610), 0x000385a000578320);
    assert_int_equal(power_limitGet(0, PKG, &watts, &seconds), 0);
    assert_true(watts == 100 && seconds == 2.5);
    assert_int_equal(power_limitSet(0, PKG, 5000, 1, 1), -EFAULT);
    power_finalize();
    assert_int_equal(get_msr(0, 0x610), original);

    set_msr(-1, 0x610, original | UINT64_C(1) << 63);
    assert_int_equal(power_limitSet(0, PKG, 100, 1, 1), -EFAULT);
    assert_contains(burette_last_error(), "locked");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_with_three_cpus_of_the_first_socket_reads_that_socket),
        cmocka_unit_test(start_and_stop_give_joules),
        cmocka_unit_test(a_counter_that_stands_still_gives_nan_until_it_moves),
        cmocka_unit_test(a_read_writes_the_width_that_it_is_given),
        cmocka_unit_test(zen_numbers_the_cores_first),
        cmocka_unit_test(absent_hardware_has_a_remedy),
        cmocka_unit_test(absent_hardware_gives_the_documented_errors),
        cmocka_unit_test(so_do_disabled_backends),
        cmocka_unit_test(forbidden_counters_are_an_error_with_the_remedy),
        cmocka_unit_test(a_zones_limit_holds_until_finalize),
        cmocka_unit_test(a_registers_limit_holds_until_finalize),
    };
    return RUN_TESTS(tests, argc, argv);
}
