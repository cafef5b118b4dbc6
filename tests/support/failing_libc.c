/* The build reads the names from the FAILING lines, and sends the library's calls of each function
 * to failing_<function>. */
#include "support/failing_libc.h"

#include <burette.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <hwloc.h>
#include <likwid.h>
#include <math.h>
#include <numaif.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ALLOCATION = -1, HANG_SECONDS = 60 };

static atomic_long calls_left; /* up to the one that fails, on any thread */
static _Atomic(const char *) victim;
static _Thread_local int allocations_left;
static _Thread_local bool allocation_has_failed;

/* `error` is an errno, or ALLOCATION. */
static bool fails(const char *function, int error)
{
    if (error == ALLOCATION && allocations_left > 0 && --allocations_left == 0)
        allocation_has_failed = true;
    else if (--calls_left == 0)
        victim = function;
    else
        return false;
    errno = error == ALLOCATION ? ENOMEM : error;
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FAILING(name, type, failure, error, arguments, ...)      \
    type failing_##name(__VA_ARGS__);                            \
    type failing_##name(__VA_ARGS__)                             \
    {                                                            \
        return fails(#name, error) ? (failure) : name arguments; \
    }
#define FAILING_BY_HAND(name, type, ...) \
    type failing_##name(__VA_ARGS__);    \
    type failing_##name(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

FAILING(malloc, void *, NULL, ALLOCATION, (size), size_t size)
FAILING(calloc, void *, NULL, ALLOCATION, (count, size), size_t count, size_t size)
FAILING(realloc, void *, NULL, ALLOCATION, (old, size), void *old, size_t size)
FAILING(reallocarray, void *, NULL, ALLOCATION, (old, n, size), void *old, size_t n, size_t size)
FAILING(aligned_alloc, void *, NULL, ALLOCATION, (step, size), size_t step, size_t size)
FAILING(strdup, char *, NULL, ALLOCATION, (text), const char *text)
FAILING(fopencookie, FILE *, NULL, ALLOCATION, (cookie, mode, io), void *cookie, const char *mode,
        cookie_io_functions_t io)

FAILING(mmap, void *, MAP_FAILED, ENOMEM, (at, size, rights, flags, fd, offset), void *at,
        size_t size, int rights, int flags, int fd, off_t offset)
FAILING(mprotect, int, -1, ENOMEM, (at, size, rights), void *at, size_t size, int rights)
FAILING(madvise, int, -1, EAGAIN, (at, size, advice), void *at, size_t size, int advice)
FAILING(mbind, long, -1, ENOMEM, (at, size, mode, nodes, bits, flags), void *at, unsigned long size,
        int mode, const unsigned long *nodes, unsigned long bits, unsigned flags)
FAILING(set_mempolicy, long, -1, ENOMEM, (mode, nodes, bits), int mode, const unsigned long *nodes,
        unsigned long bits)

FAILING(read, ssize_t, -1, EIO, (fd, out, size), int fd, void *out, size_t size)
FAILING(write, ssize_t, -1, ENOSPC, (fd, bytes, size), int fd, const void *bytes, size_t size)
FAILING(pread, ssize_t, -1, EIO, (fd, out, size, at), int fd, void *out, size_t size, off_t at)
FAILING(pwrite, ssize_t, -1, EIO, (fd, bytes, size, at), int fd, const void *bytes, size_t size,
        off_t at)
FAILING(fsync, int, -1, EIO, (fd), int fd)
FAILING(fchmod, int, -1, EIO, (fd, mode), int fd, mode_t mode)
FAILING(fcntl, int, -1, EPERM, (fd, command, argument), int fd, int command, int argument)
FAILING(fstat, int, -1, ENOMEM, (fd, status), int fd, struct stat *status)
FAILING(poll, int, -1, ENOMEM, (waits, count, ms), struct pollfd *waits, nfds_t count, int ms)
FAILING(eventfd, int, -1, EMFILE, (start, flags), unsigned start, int flags)
FAILING(fopen, FILE *, NULL, EMFILE, (path, mode), const char *path, const char *mode)
FAILING(fdopen, FILE *, NULL, ENOMEM, (fd, mode), int fd, const char *mode)
FAILING(getline, ssize_t, -1, ENOMEM, (line, size, file), char **line, size_t *size, FILE *file)
FAILING(__getdelim, ssize_t, -1, ENOMEM, (line, size, end, file), char **line, size_t *size,
        int end, FILE *file)

FAILING(stat, int, -1, ENOMEM, (path, status), const char *path, struct stat *status)
FAILING(access, int, -1, ENOMEM, (path, mode), const char *path, int mode)
FAILING(realpath, char *, NULL, ENOMEM, (path, out), const char *path, char *out)
FAILING(readlink, ssize_t, -1, ENOMEM, (path, out, size), const char *path, char *out, size_t size)
FAILING(rename, int, -1, ENOSPC, (from, to), const char *from, const char *to)
FAILING(opendir, DIR *, NULL, EMFILE, (path), const char *path)
FAILING(readdir, struct dirent *, NULL, EIO, (folder), DIR *folder)
FAILING(scandir, int, -1, ENOMEM, (path, out, keep, order), const char *path, struct dirent ***out,
        int (*keep)(const struct dirent *),
        int (*order)(const struct dirent **, const struct dirent **))

/* As under a seccomp filter. */
FAILING(getrusage, int, -1, EPERM, (who, usage), int who, struct rusage *usage)
FAILING(getrlimit, int, -1, EPERM, (resource, limit), int resource, struct rlimit *limit)
FAILING(gethostname, int, -1, EPERM, (name, size), char *name, size_t size)
FAILING(sched_getcpu, int, -1, EPERM, (), void)
FAILING(sched_getaffinity, int, -1, EPERM, (id, size, mask), pid_t id, size_t size, cpu_set_t *mask)
FAILING(sched_setaffinity, int, -1, EPERM, (id, size, mask), pid_t id, size_t size,
        const cpu_set_t *mask)

FAILING(pthread_create, int, EAGAIN, 0, (thread, attributes, run, argument), pthread_t *thread,
        const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
FAILING(pthread_attr_setaffinity_np, int, ENOMEM, 0, (attributes, size, mask),
        pthread_attr_t *attributes, size_t size, const cpu_set_t *mask)
FAILING(pthread_atfork, int, ENOMEM, 0, (before, parent, child), void (*before)(void),
        void (*parent)(void), void (*child)(void))
FAILING(pthread_key_create, int, EAGAIN, 0, (key, release), pthread_key_t *key,
        void (*release)(void *))
FAILING(pthread_setspecific, int, ENOMEM, 0, (key, value), pthread_key_t key, const void *value)

FAILING(hwloc_topology_init, int, -1, ENOMEM, (topology), hwloc_topology_t *topology)
FAILING(hwloc_topology_load, int, -1, ENOMEM, (topology), hwloc_topology_t topology)

/* The descriptor is gone either way. */
FAILING_BY_HAND(close, int, int fd)
{
    const int result = close(fd);
    return fails("close", EIO) ? -1 : result;
}

FAILING_BY_HAND(open, int, const char *path, int flags, ...)
{
    va_list list;
    va_start(list, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(list, mode_t) : 0;
    va_end(list);
    return fails("open", EMFILE) ? -1 : open(path, flags, mode);
}

FAILING_BY_HAND(ioctl, int, int fd, unsigned long request, ...)
{
    va_list list;
    va_start(list, request);
    const long argument = va_arg(list, long);
    va_end(list);
    return fails("ioctl", EIO) ? -1 : ioctl(fd, request, argument);
}

FAILING_BY_HAND(syscall, long, long number, ...)
{
    long words[5] = {0};
    va_list list;
    va_start(list, number);
    const int count = number == SYS_gettid ? 0 : number == SYS_perf_event_open ? 5 : 3;
    for (int i = 0; i < count; i++)
        words[i] = va_arg(list, long);
    va_end(list);
    if (count > 0 && fails("syscall", ENOMEM))
        return -1;
    return syscall(number, words[0], words[1], words[2], words[3], words[4]);
}

void fail_allocation(int n)
{
    allocations_left = n;
    allocation_has_failed = false;
}

bool allocation_failed(void)
{
    allocations_left = 0;
    return allocation_has_failed;
}

const char *failed_call(void)
{
    return victim;
}

void check_true_or_nan(double value, double low, double high, const char *reason, const char *text,
                       const char *file, int line)
{
    if (isnan(value) && victim && reason && reason[0])
        return;
    fprintf(stderr, "after a failed %s, with the reason %s:\n", victim ? victim : "nothing",
            reason ? reason : "(none)");
    check_between(value, low, high, text, file, line);
}

static void check_total(const BuretteResults *results, const struct truth *truth)
{
    for (int f = 0; f < burette_results_region(results, 0).figure_count; f++) {
        const BuretteFigure total = burette_results_figure(results, 0, BURETTE_TOTAL, f);
        if (strcmp(total.name, truth->name) == 0) {
            check_true_or_nan(total.value, truth->low, truth->high, total.reason, truth->name,
                              __FILE__, __LINE__);
            return;
        }
    }
    require(victim);
}

void mark_and_check(const char *events, void (*work)(void), const struct truth *truths)
{
    setenv("LIKWID_EVENTS", events, 1);
    likwid_markerInit();
    likwid_markerStartRegion("work");
    work();
    likwid_markerStopRegion("work");
    BuretteResults *results = burette_results_get();
    for (const struct truth *truth = truths; truth->name; truth++)
        check_total(results, truth);
    burette_results_free(results);
    likwid_markerClose();
}

static void check_result(const struct truth *truth)
{
    for (int e = 0; e < perfmon_getNumberOfEvents(0); e++)
        if (strcmp(perfmon_getEventName(0, e), truth->name) == 0) {
            check_true_or_nan(perfmon_getResult(0, e, 0), truth->low, truth->high,
                              burette_perfmon_event_info(0, e, 0, BURETTE_EVENT_REASON),
                              truth->name, __FILE__, __LINE__);
            return;
        }
    require(victim);
}

void count_and_check(const char *events, int cpu, void (*work)(void), const struct truth *truths)
{
    const bool runs = perfmon_init(1, &cpu) == 0 && perfmon_addEventSet(events) == 0 &&
                      perfmon_setupCounters(0) == 0 && perfmon_startCounters() == 0;
    work();
    require(runs ? perfmon_stopCounters() == 0 : victim != NULL);
    for (const struct truth *truth = truths; runs && truth->name; truth++)
        check_result(truth);
    perfmon_finalize();
}

static const char none_left[] = "nothing was left to fail\n";
static void (*chosen_scenario)(void);
static long turn;

static void run_scenario(void)
{
    const int descriptors = count_descriptors(), mappings = count_perf_mappings();
    fprintf(stderr, "call %ld fails\n", turn);
    alarm(HANG_SECONDS);
    calls_left = turn;
    chosen_scenario();
    if (atomic_exchange(&calls_left, 0) > 0)
        fputs(none_left, stderr);
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(count_perf_mappings(), mappings);
}

void fail_each_call_of(void (*scenario)(void))
{
    chosen_scenario = scenario;
    for (turn = 1; !strstr(in_child(run_scenario), none_left); turn++)
        continue;
    printf("%ld calls failed in turn\n", turn - 1);
    assert_true(turn > 5);
}
