#include "runtime/markers.h"

#include "base/log.h"
#include "base/stack.h"
#include "base/text.h"
#include "base/thread.h"
#include "measure/automatic.h"
#include "measure/tag_filter.h"
#include "runtime/census.h"
#include "runtime/errors.h"
#include "runtime/groups.h"
#include "runtime/lock.h"
#include "runtime/perfmon.h"
#include "runtime/pin_plan.h"
#include "runtime/settings.h"
#include "runtime/snapshot.h"
#include "runtime/timer.h"
#include "runtime/tracing.h"

#include <stdlib.h>

static struct {
    struct run *run;
    _Atomic(enum markers_state) state;
    char *events;            /* LIKWID_EVENTS as the run last read it */
    atomic_int initialisers; /* threads that are preparing a run */
    atomic_int closers;      /* threads that are collecting and writing a last report */
} markers;

atomic_bool markers_are_off;

enum markers_state markers_state(void)
{
    return markers.state;
}

struct run *markers_run(void)
{
    return markers.run;
}

/* What an init asks for. It is prepared without the lock, since that may load libraries. */
struct request {
    char *events;
    struct event_set *sets[RUN_MAX_GROUPS];
    int set_count;
    struct tracer_plan plan;
    struct tag_filter *filter;
};

static int request_group(struct request *request, const char *text, const struct settings *settings,
                         struct reason *why)
{
    if (groups_make_set(&request->sets[request->set_count], text, settings, why))
        return why->code;
    event_set_warn(request->sets[request->set_count++]);
    return 0;
}

/* A bad group is left out; if all are, the default events are counted. */
static int request_groups(struct request *request, const struct settings *settings,
                          struct reason *why)
{
    char *copy = strdup(request->events), *rest = copy;
    if (!copy)
        return fail_no_memory(why);
    for (char *text; (text = strsep(&rest, "|"));) {
        text = text_trim(text);
        if (*text && request_group(request, text, settings, why) != 0)
            log_reason("a group of LIKWID_EVENTS is left out", why);
        if (request->set_count == RUN_MAX_GROUPS && rest) {
            log_warning("LIKWID_EVENTS is cut after %d groups", RUN_MAX_GROUPS);
            break;
        }
    }
    free(copy);
    return request->set_count > 0 ? 0 : request_group(request, NULL, settings, why);
}

static void request_free(struct request *request)
{
    while (request->set_count > 0)
        event_set_release(request->sets[--request->set_count]);
    free(request->events);
    free(request->filter);
    free(request->plan.trace_path);
    free(request->plan.sampling.event);
}

/* Under the lock. */
static bool init_changes_anything(const struct settings *settings, bool is_explicit)
{
    if (!is_explicit)
        return markers.state == MARKERS_UNUSED;
    return !markers.run || strcmp(settings->events ? settings->events : "", markers.events) != 0 ||
           tracing_asks_more(&markers.run->plan, settings);
}

/* Called under threads_lock_between_pauses, and returns under the lock, with the threads paused. A
 * stuck thread could be reading any of the active group's meters, so then nothing may change. */
static int pause_to_change(struct marker_thread **paused, struct reason *why)
{
    *paused = threads_pause(markers.run, PAUSE_TO_CHANGE);
    runtime_unlock();
    const int stuck = threads_await(paused, thread_finish_automatic, NULL);
    runtime_lock();
    if (stuck == 0)
        return 0;
    fail(why, -EBUSY, "a thread does not come out of a marker");
    reason_suggest(why,
                   "do not block in, or jump out of, a signal handler that interrupts markers");
    return why->code;
}

static int active_id(void)
{
    return markers.run->groups[markers.run->active].id;
}

static void activate(int group, struct marker_thread *paused)
{
    if (group != markers.run->active) {
        for (; paused; paused = paused->next_paused)
            run_thread_pause(markers.run, paused->member, "a change of group");
        run_activate(markers.run, group);
    }
    groups_set_active(GROUPS_FOR_MARKERS, active_id());
}

static void forget_run(void)
{
    markers.run = NULL;
    markers.state = MARKERS_CLOSED;
    free(markers.events);
    markers.events = NULL;
    groups_leave(GROUPS_FOR_MARKERS);
}

/* What an earlier init measured under other events stays in the run, and in its report. So does
 * what it measured without a trace or samples, whose regions have no room for them. */
static int grant(struct request *request, struct marker_thread *paused, struct reason *why)
{
    struct run *run = markers.run;
    const int first = run->group_count;
    for (int i = 0; i < request->set_count; i++) {
        const int id = groups_add(request->sets[i], GROUPS_FOR_MARKERS, why);
        if ((id < 0 || run_add_group(run, request->sets[i], id, why)) && run->group_count > first)
            log_reason("a group of LIKWID_EVENTS is left out", why);
    }
    if (run->group_count == first)
        return why->code;
    tracing_extend(&run->plan, &request->plan);
    run->first_in_turn = first;
    activate(first, paused);
    free(markers.events);
    markers.events = request->events;
    request->events = NULL;
    return 0;
}

static int begin_run(struct request *request, struct reason *why)
{
    struct run *run = markers.run = run_create();
    if (!run)
        return fail_no_memory(why);
    groups_join(GROUPS_FOR_MARKERS);
    if (grant(request, NULL, why)) {
        forget_run();
        run_release(run);
        return why->code;
    }
    run->probes = &census_probes;
    run->filter = request->filter;
    request->filter = NULL;
    markers_are_off = false;
    thread_join(run); /* now, so that it is thread 0 */
    markers.state = MARKERS_OPEN;
    return 0;
}

static int apply(struct request *request, const struct settings *settings, bool is_explicit,
                 struct reason *why)
{
    int err = 0, group = -1;
    threads_prepare_pause();
    threads_lock_between_pauses();
    if (init_changes_anything(settings, is_explicit) && !markers.run) {
        err = begin_run(request, why);
    } else if (init_changes_anything(settings, is_explicit)) {
        struct marker_thread *paused;
        if (!(err = pause_to_change(&paused, why)) && !(err = grant(request, paused, why)))
            group = active_id();
        threads_end_pause(paused);
    }
    runtime_unlock();
    if (group >= 0)
        perfmon_follow_markers(group);
    return err;
}

/* When a team meets its first markers together, one thread prepares the run and the others give it
 * a moment. They wait no longer, since it may itself be waiting for a lock that one of them holds.
 */
static void await_first_initialiser(void)
{
    if (markers.initialisers++ > 0)
        for (int naps = 0; naps < NAPS_PER_SECOND / 4 && markers.state != MARKERS_OPEN; naps++)
            thread_nap();
}

/* A run that is open keeps the regions that it began with. */
static bool turn_off(const struct settings *settings)
{
    LOCKED;
    if (markers.run || text_to_switch(settings->regions) != SWITCH_OFF)
        return false;
    markers_are_off = true;
    markers.state = MARKERS_CLOSED;
    return true;
}

static int init(const struct settings *settings, bool is_explicit)
{
    struct request request = {0};
    struct reason why = {0};
    runtime_lock();
    const bool is_needed = init_changes_anything(settings, is_explicit), is_new = !markers.run;
    const bool has_joined = markers_have_thread() && marker_self->member->recorders;
    const int arrival = has_joined ? marker_self->member->index : 0;
    runtime_unlock();
    if (is_needed && is_new) {
        perfmon_forget_closed_markers();
        timer_make_ready();
    }
    if (is_needed || is_explicit)
        pin_plan_load(settings);
    if (is_explicit && has_joined)
        pin_plan_apply(arrival);
    if (!is_needed)
        return 0;

    request.events = strdup(settings->events ? settings->events : "");
    int err = request.events && tag_filter_parse(&request.filter, settings->regions) == 0
                  ? request_groups(&request, settings, &why)
                  : fail_no_memory(&why);
    if (!err) {
        tracing_plan(&request.plan, settings);
        err = apply(&request, settings, is_explicit, &why);
    }
    request_free(&request);
    return err ? error_report(is_explicit ? "likwid_markerInit" : "a marker is ignored", &why) : 0;
}

int markers_init(const struct settings *settings, bool is_explicit)
{
    NO_REENTRY;
    if (turn_off(settings))
        return 0;
    await_first_initialiser();
    const int err = init(settings, is_explicit);
    markers.initialisers--;
    return err;
}

/* The trial's markers reach a thread of their own, which nobody pauses: the real one stays busy. */
static void call_on_trial(struct recorder *trial, const char *tag, empty_call *call)
{
    struct marker_thread *const self = marker_self, stand_in = {.recorder = trial};
    marker_self = &stand_in;
    call(tag);
    marker_self = self;
}

/* The first read of the application's counters, and the floors, need the lock to be free. */
static void warm_up(struct recorder *recorder, struct run_group *needs_floors, empty_call *call)
{
    meter_poll(&recorder->meter);
    if (!needs_floors)
        return;
    /* A marker in a signal handler would go to the trial, and be lost. */
    const sigset_t host_mask = signals_block();
    needs_floors->floors = floor_measure(recorder, call_on_trial, call);
    signals_restore(&host_mask);
}

static int join(void *call)
{
    threads_lock_when_running();
    struct marker_thread *self = markers.run ? thread_join(markers.run) : NULL;
    if (self && !self->member->recorders && pin_plan_is_loaded()) {
        const int arrival = self->member->index;
        runtime_unlock();
        pin_plan_apply(arrival);
        threads_lock_when_running();
        self = markers.run ? thread_join(markers.run) : NULL;
    }
    struct run *run = markers.run;
    struct recorder *recorder = self ? run_enter(run, self->member) : NULL;
    struct run_group *needs_floors = NULL;
    if (recorder) {
        struct run_group *group = &run->groups[run->active];
        needs_floors = group->has_floor_thread ? NULL : group;
        group->has_floor_thread = true;
        self->granted = recorder;
        self->busy = true;
    }
    runtime_unlock();
    if (!recorder) {
        struct reason why;
        return run ? (fail_no_memory(&why), error_report("a marker is ignored", &why)) : -EFAULT;
    }
    warm_up(recorder, needs_floors, *(empty_call **)call);
    if (settings_are_automatic())
        automatic_begin_run(recorder);
    thread_leave(self);
    return 0;
}

static bool has_recorder(void)
{
    LOCKED;
    return markers_have_thread() && run_active_recorder(markers.run, marker_self->member);
}

/* Only opening counters needs much stack, and a program may switch groups in every step. */
int markers_join(empty_call *call)
{
    NO_REENTRY;
    return has_recorder() ? join(&call) : on_large_stack(join, &call);
}

bool markers_have_thread(void)
{
    LOCKED;
    return markers.run && marker_self && marker_self->run == markers.run;
}

void markers_next_group(void)
{
    NO_REENTRY;
    struct reason why = {0};
    int group = -1;
    threads_prepare_pause();
    threads_lock_between_pauses();
    const struct run *run = markers.run;
    if (run && run->group_count - run->first_in_turn > 1) {
        struct marker_thread *paused;
        if (pause_to_change(&paused, &why) == 0) {
            activate(run->active + 1 < run->group_count ? run->active + 1 : run->first_in_turn,
                     paused);
            group = active_id();
        }
        threads_end_pause(paused);
    }
    runtime_unlock();
    if (why.code)
        error_report("likwid_markerNextGroup", &why);
    if (group >= 0)
        perfmon_follow_markers(group);
}

int markers_snapshot(struct results *results, uint64_t *taken, struct reason *why)
{
    NO_REENTRY;
    *results = (struct results){0};
    threads_prepare_pause();
    threads_lock_between_pauses();
    if (!markers.run) {
        runtime_unlock();
        fail(why, -EFAULT,
             markers_are_off ? "markers are off" : "markers are not initialised, or are closed");
        reason_suggest(why, markers_are_off
                                ? "unset BURETTE_REGIONS"
                                : "call it between the first marker and LIKWID_MARKER_CLOSE");
        return why->code;
    }
    const int err = snapshot_take(results, markers.run, taken);
    results->is_snapshot = true;
    return err ? fail_no_memory(why) : 0;
}

void markers_close(void (*report)(struct closed_run *closed, void *context), void *context)
{
    NO_REENTRY;
    threads_prepare_pause();
    threads_lock_between_pauses();
    struct closed_run closed = {.run = markers.run, .group_count = groups_count()};
    if (!closed.run) {
        runtime_unlock();
        markers_await_close();
        return;
    }
    markers.closers++;
    groups_join(GROUPS_FOR_CLOSED_MARKERS);
    groups_set_active(GROUPS_FOR_CLOSED_MARKERS, active_id());
    forget_run();
    closed.err = snapshot_take_last(&closed.results, closed.run, &closed.taken);
    perfmon_end_for_markers();
    if (!closed.err)
        perfmon_keep_closed_totals(&closed.results);
    tag_filter_warn_unused(closed.run->filter);
    report(&closed, context);
    results_free(&closed.results);
    markers.closers--;
    LOCKED;
    run_release(closed.run);
}

void markers_await_close(void)
{
    enum { PATIENCE_SECONDS = 30 };
    for (int naps = 0; markers.closers > 0 && naps < PATIENCE_SECONDS * NAPS_PER_SECOND; naps++)
        thread_nap();
}

void markers_after_fork(bool is_intact)
{
    static struct run *volatile parents_run; /* for leak checkers; it is never used again */
    markers.initialisers = markers.closers = 0;
    if (!markers.run)
        return;
    parents_run = markers.run;
    if (is_intact)
        run_close_shared_meters(parents_run, true);
    else
        markers.events = NULL;
    forget_run();
}
