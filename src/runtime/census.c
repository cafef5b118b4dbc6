#include "runtime/census.h"

#include "base/clock.h"
#include "base/text.h"
#include "calibrate/page_faults.h"
#include "results/findings/own_time.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static _Atomic uint64_t cpu_ns_at_begin, wall_ns_at_begin;

void census_begin(void)
{
    wall_ns_at_begin = clock_ns(CLOCK_MONOTONIC);
    cpu_ns_at_begin = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

double census_cpu_seconds(void)
{
    return 1e-9 * (double)(int64_t)(clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns_at_begin);
}

/* `after_name` is the line of /proc/PID/stat from the end of its second field. */
static uint64_t stat_field(const char *after_name, int number)
{
    const char *at = after_name;
    for (int field = 2; at && field < number; field++)
        at = strchr(at + 1, ' ');
    uint64_t value;
    return at && text_to_u64(at + 1, strcspn(at + 1, " \n"), 10, &value) ? value : 0;
}

/* A file in the thread's folder of /proc; "" if it cannot be read. */
static void read_thread_file(char *text, size_t size, pid_t thread, const char *name)
{
    snprintf(text, size, "/proc/self/task/%d/%s", (int)thread, name);
    const int fd = open(text, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
    if (fd >= 0)
        close(fd);
    text[length > 0 ? length : 0] = '\0';
}

/* 0 after the last. */
static pid_t next_thread(DIR *tasks)
{
    uint64_t thread;
    for (const struct dirent *entry; (entry = readdir(tasks));)
        if (text_to_u64(entry->d_name, strlen(entry->d_name), 10, &thread))
            return (pid_t)thread;
    return 0;
}

/* The nanoseconds for which the thread ran, and queued. False if the kernel does not tell. */
static bool read_schedstat(pid_t thread, uint64_t ns[2])
{
    char text[128];
    read_thread_file(text, sizeof text, thread, "schedstat");
    const size_t length = strcspn(text, " ");
    const char *second = text + length + 1;
    return text[length] && strcmp(text, "0 0 0\n") != 0 && text_to_u64(text, length, 10, &ns[0]) &&
           text_to_u64(second, strcspn(second, " "), 10, &ns[1]);
}

static struct {
    _Atomic pid_t thread;
    _Atomic uint64_t ns[2], process_ns;
} scheduled_at_begin;

struct core_probes census_probes;

/* Read it before schedstat: it brings the caller's up to date, which otherwise lags by a tick. */
static uint64_t process_cpu_ns(void)
{
    return clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void census_begin_scheduling(void)
{
    uint64_t ns[2] = {0};
    scheduled_at_begin.process_ns = process_cpu_ns();
    scheduled_at_begin.thread = read_schedstat(getpid(), ns) ? getpid() : 0;
    scheduled_at_begin.ns[0] = ns[0];
    scheduled_at_begin.ns[1] = ns[1];
    core_probes_begin(&census_probes);
}

struct result_scheduling census_scheduling(void)
{
    struct result_scheduling sum = {0};
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return sum;
    uint64_t others_ns = process_cpu_ns() - scheduled_at_begin.process_ns;
    for (pid_t thread; (thread = next_thread(tasks));) {
        uint64_t ns[2];
        if (!read_schedstat(thread, ns))
            continue;
        for (int i = 0; i < 2 && thread == scheduled_at_begin.thread; i++)
            ns[i] -= MIN(ns[i], scheduled_at_begin.ns[i]);
        if (thread == getpid())
            others_ns -= MIN(others_ns, ns[0]);
        sum.threads++;
        sum.running_seconds += 1e-9 * (double)ns[0];
        sum.queued_seconds += 1e-9 * (double)ns[1];
    }
    closedir(tasks);
    if (sum.threads > 0) {
        sum.other_threads_seconds = 1e-9 * (double)others_ns;
        core_probes_take(&census_probes);
        sum.probe_seconds = core_probes_mean_seconds(&census_probes);
        sum.calm_probe_seconds = core_probes_calm_seconds(&census_probes);
    }
    return sum;
}

/* The CPU on which the thread last ran, or -1 if it has used less than `seconds` of CPU time. */
static int cpu_of_busy_thread(pid_t thread, double seconds)
{
    enum { USER_TICKS = 14, KERNEL_TICKS = 15, LAST_CPU = 39 };
    char text[1024];
    read_thread_file(text, sizeof text, thread, "stat");
    const char *fields = strrchr(text, ')');
    const uint64_t ticks = stat_field(fields, USER_TICKS) + stat_field(fields, KERNEL_TICKS);
    const uint64_t cpu = stat_field(fields, LAST_CPU);
    return (double)ticks >= seconds * (double)sysconf(_SC_CLK_TCK) && cpu < MACHINE_MAX_CPUS
               ? (int)cpu
               : -1;
}

/* Threads that have ended show only in the process's CPU time. */
static int fewest_threads_that_ran(void)
{
    const uint64_t cpu = clock_ns(CLOCK_PROCESS_CPUTIME_ID), cpu_before = cpu_ns_at_begin;
    const double wall = (double)(clock_ns(CLOCK_MONOTONIC) - wall_ns_at_begin);
    return cpu > cpu_before && wall > 50e6 ? (int)ceil((double)(cpu - cpu_before) / wall - 0.2) : 0;
}

static struct result_census count_threads(const struct results *results, struct cpu_mask *busy_cpus)
{
    const bool counts_busy = busy_cpus || results->sampling.mode;
    DIR *tasks = counts_busy || results->thread_count > 1 ? opendir("/proc/self/task") : NULL;
    if (!tasks)
        return (struct result_census){0};
    struct cpu_mask usable = {0};
    int busy = 0;
    for (pid_t thread; (thread = next_thread(tasks));) {
        cpu_mask_add_thread(&usable, thread);
        const int cpu =
            counts_busy ? cpu_of_busy_thread(thread, fmax(0.02, results->seconds / 20)) : -1;
        busy += cpu >= 0;
        if (cpu >= 0 && busy_cpus)
            cpu_mask_add(busy_cpus, cpu);
    }
    closedir(tasks);
    for (int i = 0; i < results->listed_threads; i++)
        if (results->threads[i].cpu >= 0)
            cpu_mask_add(&usable, results->threads[i].cpu);
    const double ran = fmax(busy, fewest_threads_that_ran());
    return (struct result_census){.usable_cpus = cpu_mask_count(&usable),
                                  .unmarked_threads = (int)fmax(0, ran - results->thread_count)};
}

struct result_census census_take(const struct results *results, struct cpu_mask *busy_cpus)
{
    struct result_census census = count_threads(results, busy_cpus);
    if (results_have_many_faults(results))
        census.fault_seconds = page_fault_seconds();
    return census;
}
