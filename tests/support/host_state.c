#include "support/host_state.h"

#include "support/support.h"

#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <string.h>

void observe_host(struct host *host)
{
    sigset_t blocked;
    struct rlimit limit;
    memset(host, 0, sizeof *host);
    require(sched_getaffinity(0, sizeof host->mask, &host->mask) == 0);
    require(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 &&
            getrlimit(RLIMIT_NOFILE, &limit) == 0);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        host->handlers[number] = action.sa_handler;
        host->blocked[number] = sigismember(&blocked, number) == 1;
    }
    host->locale = uselocale((locale_t)0);
    strncpy(host->global_locale, setlocale(LC_ALL, NULL), sizeof host->global_locale - 1);
    host->rounding = fegetround();
    host->traps = fegetexcept();
    host->descriptor_limit = limit.rlim_cur;
    DIR *tasks = opendir("/proc/self/task");
    require(tasks);
    while (readdir(tasks))
        host->threads++;
    closedir(tasks);
}

bool hosts_are_alike(const struct host *first, const struct host *second)
{
    return memcmp((const char *)first, (const char *)second, sizeof *first) == 0;
}
