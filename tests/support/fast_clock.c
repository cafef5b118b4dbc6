#include "support/fast_clock.h"

#include <stdbool.h>
#include <time.h>

int __real_clock_gettime(clockid_t id, struct timespec *time);
int __wrap_clock_gettime(clockid_t id, struct timespec *time);
int __real_clock_nanosleep(clockid_t id, int flags, const struct timespec *time,
                           struct timespec *left);
int __wrap_clock_nanosleep(clockid_t id, int flags, const struct timespec *time,
                           struct timespec *left);

enum { HASTE = 50, BILLION = 1000000000 };

static bool is_hastened;

void hasten_clocks(void)
{
    is_hastened = true;
}

int __wrap_clock_gettime(clockid_t id, struct timespec *time)
{
    const int result = __real_clock_gettime(id, time);
    if (is_hastened && (id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_RAW))
        *time = (struct timespec){time->tv_sec * HASTE + time->tv_nsec * HASTE / BILLION,
                                  time->tv_nsec * HASTE % BILLION};
    return result;
}

int __wrap_clock_nanosleep(clockid_t id, int flags, const struct timespec *time,
                           struct timespec *left)
{
    return is_hastened ? 0 : __real_clock_nanosleep(id, flags, time, left);
}
