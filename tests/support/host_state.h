/* What the library promises to leave as it was. */
#ifndef BURETTE_TESTS_HOST_STATE_H
#define BURETTE_TESTS_HOST_STATE_H

#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct host {
    cpu_set_t mask;
    void (*handlers[NSIG])(int);
    bool blocked[NSIG];
    locale_t locale;
    char global_locale[256];
    int threads, rounding, traps;
    rlim_t descriptor_limit;
};

void observe_host(struct host *host);
bool hosts_are_alike(const struct host *first, const struct host *second);

#endif
