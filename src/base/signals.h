/* Keeping the host's signals away from the library's threads and trials. */
#ifndef BURETTE_BASE_SIGNALS_H
#define BURETTE_BASE_SIGNALS_H

#include "base/compiler.h"

#include <signal.h>

/* Threads that are started from now until signals_restore inherit the mask, and so never take a
 * signal that is meant for the host. Those of a fault stay open, or its crash handler would miss
 * one. Returns the host's mask. */
static inline sigset_t signals_block(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGTRAP};
    sigset_t blocked, host_mask;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &host_mask);
    return host_mask;
}

static inline void signals_restore(const sigset_t *host_mask)
{
    pthread_sigmask(SIG_SETMASK, host_mask, NULL);
}

#endif
