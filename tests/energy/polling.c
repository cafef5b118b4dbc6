/* The thread that watches for wraps: that it does, and that the host does not notice it. */
#include "board.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { TEN_JOULES = 10000000 };

static void one_zone(int64_t highest)
{
    need_backend("powercap");
    new_board(ICE_LAKE, 1);
    add_zone("0", "package-0\n", highest);
    add_zone("1", "package-1\n", highest);
}

/* Returns once something has opened and closed the new file. */
static void set_and_await_poll(int64_t microjoules)
{
    char event[sizeof(struct inotify_event) + 256];
    set_number(microjoules, ZONES "0/energy_uj");
    const int fd = inotify_init1(IN_CLOEXEC);
    require(inotify_add_watch(fd, board_path(ZONES "0/energy_uj"), IN_CLOSE_NOWRITE) >= 0);
    alarm(60);
    require(read(fd, event, sizeof event) > 0);
    alarm(0);
    close(fd);
}

static void measure_many_wraps(void)
{
    set_zone("0", 1);
    begin_markers("PWR_PKG_ENERGY");
    likwid_markerStartRegion("long");
    for (int64_t joules = 8; joules <= 71; joules += 7)
        set_and_await_poll(joules * 1000000 % TEN_JOULES);
    likwid_markerStopRegion("long");
    assert_joules(read_region("long").events[0], 70);
}

TEST(a_region_outlasts_many_wraps)
{
    one_zone(TEN_JOULES - 1);
    measure_many_wraps();
}

TEST(a_long_suspension_is_nan_and_a_short_one_is_not)
{
    one_zone(ZONE_RANGE);
    begin_session("PWR_PKG_ENERGY", 1);
    skip_seconds(60);
    set_zone("0", 5);
    perfmon_readCounters();
    assert_joules(perfmon_getLastResult(0, 0, 0), 4);
    skip_seconds(3600);
    set_zone("0", 6);
    perfmon_readCounters();
    assert_nan(perfmon_getLastResult(0, 0, 0));
    assert_contains(burette_perfmon_event_info(0, 0, 0, BURETTE_EVENT_REASON), "wrapped unseen");
}

TEST(one_thread_exists_while_energy_is_measured)
{
    one_zone(ZONE_RANGE);
    begin_markers(NULL);
    assert_int_equal(count_polling_threads(), 0);
    begin_markers("PWR_PKG_ENERGY");
    begin_session("PWR_PKG_ENERGY", 8);
    assert_int_equal(power_init(0), 1);
    assert_int_equal(count_polling_threads(), 1);
    end_markers();
    perfmon_finalize();
    assert_int_equal(count_polling_threads(), 1);
    power_finalize();
    assert_int_equal(count_polling_threads(), 0);
}

static uint64_t blocked_signals(const char *task)
{
    char path[300], line[256];
    uint64_t blocked = 0;
    snprintf(path, sizeof path, "/proc/self/task/%s/status", task);
    FILE *file = fopen(path, "r");
    const bool is_poller = file && fgets(line, sizeof line, file) && strstr(line, "burette-poller");
    while (is_poller && fgets(line, sizeof line, file))
        if (strncmp(line, "SigBlk:", 7) == 0)
            blocked = strtoull(line + 7, NULL, 16);
    if (file)
        fclose(file);
    return blocked;
}

TEST(it_blocks_all_signals_but_faults_and_the_host_keeps_its_mask)
{
    if (SANITIZED)
        skip_because("sanitizers keep some signals for themselves");
    one_zone(TEN_JOULES - 1);
    sigset_t before, after;
    pthread_sigmask(SIG_SETMASK, NULL, &before);
    begin_markers("PWR_PKG_ENERGY");
    set_and_await_poll(5);
    pthread_sigmask(SIG_SETMASK, NULL, &after);

    uint64_t blocked = 0;
    DIR *tasks = opendir("/proc/self/task");
    require(tasks);
    for (const struct dirent *task; (task = readdir(tasks));)
        blocked |= blocked_signals(task->d_name);
    closedir(tasks);
    for (int number = 1; number < SIGRTMAX; number++) {
        assert_int_equal(sigismember(&after, number), sigismember(&before, number));
        const bool is_fault = number == SIGSEGV || number == SIGBUS || number == SIGILL ||
                              number == SIGFPE || number == SIGSYS || number == SIGTRAP;
        if (number != SIGKILL && number != SIGSTOP && (number < 32 || number >= SIGRTMIN))
            assert_int_equal(blocked >> (number - 1) & 1, !is_fault);
    }
}

static void measure_in_child(void)
{
    alarm(60);
    assert_int_equal(count_polling_threads(), 0);
    one_zone(TEN_JOULES - 1); /* or the parent's polls would pass for the child's */
    measure_many_wraps();
}

static void do_nothing(void)
{
    alarm(60);
}

TEST(a_child_can_exit_or_measure_for_itself)
{
    if (SANITIZED)
        skip_because("sanitizers do not support threads in the child of a threaded program");
    one_zone(TEN_JOULES - 1);
    begin_markers("PWR_PKG_ENERGY");
    begin_session("PWR_PKG_ENERGY", 8);
    assert_int_equal(power_init(0), 1);
    for (int i = 0; i < 50; i++)
        assert_string_equal(in_child(do_nothing), "");
    end_markers();
    perfmon_finalize();
    in_child(measure_in_child);
    power_finalize();
    measure_many_wraps();
}

static void exit_without_finalize(void)
{
    alarm(60);
    begin_session("PWR_PKG_ENERGY", 8);
}

static void end_the_main_thread(void)
{
    setenv("LIKWID_EVENTS", "PWR_PKG_ENERGY", 1);
    likwid_markerInit();
    likwid_markerStartRegion("last");
    likwid_markerStopRegion("last");
    /* No thread would be left to take any other signal. */
    timer_t timer;
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 30}, NULL);
    pthread_exit(NULL);
}

TEST(it_keeps_no_program_alive)
{
    if (SANITIZED)
        skip_because("sanitizers have threads of their own");
    one_zone(ZONE_RANGE);
    in_child(exit_without_finalize);
    assert_contains(in_child(end_the_main_thread), "PWR_PKG_ENERGY");
}

TEST(rounds_leave_no_descriptor_or_thread)
{
    one_zone(ZONE_RANGE);
    const int descriptors = count_descriptors();
    for (int round = 1; round <= 100; round++) {
        begin_session("PWR_PKG_ENERGY", 8);
        set_zone("0", 1 + round);
        perfmon_stopCounters();
        assert_joules(perfmon_getResult(0, 0, 0), 1);
    }
    perfmon_finalize();
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(count_polling_threads(), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_outlasts_many_wraps),
        cmocka_unit_test(a_long_suspension_is_nan_and_a_short_one_is_not),
        cmocka_unit_test(one_thread_exists_while_energy_is_measured),
        cmocka_unit_test(it_blocks_all_signals_but_faults_and_the_host_keeps_its_mask),
        cmocka_unit_test(a_child_can_exit_or_measure_for_itself),
        cmocka_unit_test(it_keeps_no_program_alive),
        cmocka_unit_test(rounds_leave_no_descriptor_or_thread),
    };
    return RUN_TESTS(tests, argc, argv);
}
