#include "runtime/process.h"

#include "backends/changes.h"
#include "backends/poller.h"
#include "base/host_state.h"
#include "base/own_threads.h"
#include "base/stack.h"
#include "base/thread.h"
#include "runtime/errors.h"
#include "runtime/groups.h"
#include "runtime/last_reports.h"
#include "runtime/lock.h"
#include "runtime/machine.h"
#include "runtime/markers.h"
#include "runtime/overflows.h"
#include "runtime/perfmon.h"
#include "runtime/pin_plan.h"
#include "runtime/probes.h"
#include "runtime/reporter.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

#include <unistd.h>

static struct {
    _Atomic pid_t owner; /* of all the runtime's state; 0 until it is set up */
    locale_t c_locale;
} process;

/* The usual handler takes the library's lock here. That would hang if one of the host's handlers
 * then waited for a thread that is in a marker. So the child must cope with whatever it finds. */
static void before_fork(void)
{
    thread_is_forking = true;
    if (marker_self)
        marker_self->recorder = NULL;
}

static void after_fork_in_parent(void)
{
    thread_is_forking = false;
}

/* The descriptors are the parent's counters, which a stop in the child would stop. State that may
 * be half changed is dropped unread, and its descriptors stay open until exec. */
static void disown_parents_state(void)
{
    if (process_owns_state())
        return;
    const struct host_state host __attribute__((cleanup(host_state_restore), unused)) =
        host_state_save((locale_t)0);
    process.owner = getpid();
    const bool is_intact = locks_after_fork();

    SESSIONS_LOCKED;
    LOCKED;
    if (!is_intact) {
        groups_abandon();
        machine_abandon();
    }
    own_threads_after_fork();
    poller_after_fork();
    changes_after_fork(is_intact);
    threads_after_fork(is_intact);
    markers_after_fork(is_intact);
    perfmon_after_fork(is_intact);
    probes_after_fork(is_intact);
    overflows_after_fork(is_intact);
    last_reports_after_fork(is_intact);
}

static void after_fork_in_child(void)
{
    disown_parents_state();
    thread_is_forking = false;
}

static void set_up(void)
{
    process.c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    errors_init();
    reports_init();
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    process.owner = getpid();
}

locale_t process_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (UNLIKELY(!process.owner)) {
        NO_REENTRY;
        pthread_once(&once, set_up);
    }
    if (UNLIKELY(thread_is_forking))
        disown_parents_state();
    return process.c_locale;
}

bool process_owns_state(void)
{
    return process.owner == getpid();
}

/* At once, since fork handlers cannot be added from within one. */
__attribute__((constructor(101))) static void at_load(void)
{
    const int host_errno = errno;
    process_prepare();
    errno = host_errno;
}

static int finish(void *unused)
{
    (void)unused;
    const struct settings settings = settings_read();
    last_reports_at_exit(&settings);
    perfmon_forget_closed_markers();
    pin_plan_load(&(struct settings){0});
    machine_forget();
    threads_at_exit();
    return 0;
}

/* The lowest priority runs last: after atexit handlers and C++ destructors, which may use markers.
 * It also runs when a plugin that holds the static library is unloaded. */
__attribute__((destructor(101))) static void at_exit(void)
{
    if (!process_owns_state())
        return;
    const struct host_state host = host_state_save(process.c_locale);
    if (thread_is_interrupted() || !threads_can_be_paused())
        last_reports_at_exit(NULL);
    else if (markers_state() == MARKERS_UNUSED) /* No report needs a stack, or the environment. */
        machine_forget();
    else
        on_large_stack(finish, NULL);
    poller_at_exit();
    changes_at_exit();
    reporter_stop();
    large_stack_at_exit();
    host_state_restore(&host);
}
