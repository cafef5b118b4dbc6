#include "measure/run.h"

#include "base/openmp.h"
#include "base/system.h"
#include "measure/raw_copy.h"
#include "measure/recorder.h"
#include "measure/team.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

struct run *run_create(void)
{
    struct run *run = calloc(1, sizeof *run);
    if (run)
        run->began = clock_ticks();
    return run ? run_hold(run) : NULL;
}

struct run *run_hold(struct run *run)
{
    run->holders++;
    return run;
}

void run_release(struct run *run)
{
    if (--run->holders > 0)
        return;
    for (struct run_thread *next; run->traced; run->traced = next) {
        next = run->traced->next;
        run_thread_release(run->traced);
    }
    for (struct run_thread *next; run->spared; run->spared = next) {
        next = run->spared->next_spared;
        run_thread_release(run->spared);
    }
    seats_free(&run->seats);
    profiles_free(run->ended);
    profiles_free(run->summed);
    run_close_shared_meters(run, false);
    for (int i = 0; i < run->group_count; i++) {
        shared_meters_free(run->groups[i].shared);
        free(run->groups[i].floors);
        path_clocks_free(&run->groups[i].clocks);
        event_set_release(run->groups[i].set);
    }
    free(run->filter);
    free(run->plan.trace_path);
    free(run->plan.sampling.event);
    call_stacks_free(run->plan.sampling.plan.stacks);
    free(run);
}

int run_add_group(struct run *run, struct event_set *set, int id, struct reason *why)
{
    if (run->group_count == RUN_MAX_GROUPS)
        return fail(why, -E2BIG, "markers can have at most %d groups", RUN_MAX_GROUPS);
    struct run_group *group = &run->groups[run->group_count++];
    group->set = event_set_hold(set);
    group->id = id;
    return 0;
}

void run_activate(struct run *run, int group)
{
    shared_meters_set_running(run->groups[run->active].shared, false);
    run->active = group;
    shared_meters_set_running(run->groups[group].shared, true);
}

void run_close_shared_meters(struct run *run, bool forked)
{
    for (int i = 0; i < run->group_count; i++)
        shared_meters_close(run->groups[i].shared, forked);
}

struct run_thread *run_add_thread(struct run *run)
{
    struct run_thread *thread = malloc(sizeof *thread);
    if (thread)
        *thread = (struct run_thread){.holders = 1,
                                      .index = run->thread_count++,
                                      .id = system_thread_id(),
                                      .cpu = -1,
                                      .is_main = system_is_main_thread()};
    return thread;
}

void run_thread_release(struct run_thread *thread)
{
    if (--thread->holders > 0)
        return;
    for (struct recorder *next; thread->recorders; thread->recorders = next) {
        next = thread->recorders->next;
        recorder_free(thread->recorders);
    }
    tracer_free(thread->tracer);
    free(thread);
}

struct recorder *run_active_recorder(const struct run *run, const struct run_thread *thread)
{
    struct recorder *recorder = thread->recorders;
    while (recorder && recorder->group != run->active)
        recorder = recorder->next;
    return recorder;
}

struct recorder *run_enter(struct run *run, struct run_thread *thread)
{
    struct run_group *group = &run->groups[run->active];
    if (!thread->recorders)
        thread->cpu = sched_getcpu();
    if (!group->is_open) {
        if (shared_meters_open(&group->shared, group->set) != 0)
            return NULL;
        group->clocks.extra_bytes = group->shared ? shared_path_size(group->shared) : 0;
        group->is_open = true;
    }

    struct recorder *recorder = run_active_recorder(run, thread);
    if (recorder) {
        meter_set_running(&recorder->meter, true);
        return recorder;
    }
    if (tracer_is_planned(&run->plan) && !thread->tracer &&
        !(thread->tracer = tracer_create(&run->plan)))
        return NULL;
    /* First, so that it gets a dedicated counter: on some PMUs only that interrupts on time. */
    if (thread->tracer)
        tracer_follow_plan(thread->tracer);
    if (openmp_tells_teams() && !thread->seat &&
        !(thread->seat = seat_take(&run->seats, thread->is_main)))
        return NULL;
    if (!(recorder = recorder_create(group->set, group->shared, thread->tracer, &group->clocks,
                                     run->filter)))
        return NULL;
    if (thread->seat)
        team_attach(recorder, thread->seat);
    recorder->probes = run->probes;
    recorder->group = run->active;
    recorder->next = thread->recorders;
    return thread->recorders = recorder;
}

void run_thread_pause(const struct run *run, struct run_thread *thread, const char *occasion)
{
    struct recorder *recorder = run_active_recorder(run, thread);
    if (recorder) {
        recorder_abandon_open(recorder, occasion);
        meter_set_running(&recorder->meter, false);
    }
}

void run_thread_close(struct run *run, struct run_thread *thread, bool forked)
{
    if (thread->seat && !forked) {
        seat_leave(thread->seat);
        thread->seat = NULL;
        if (run->seats.readers > 0) {
            thread->holders++;
            thread->next_spared = run->spared;
            run->spared = thread;
        }
    }
    for (struct recorder *each = thread->recorders; each; each = each->next)
        meter_close(&each->meter, forked);
    if (thread->tracer)
        sampler_close(&thread->tracer->sampler, forked);
}

void run_keep_trace(struct run *run, struct run_thread *thread)
{
    if (!thread->tracer || !thread->tracer->trace.first)
        return;
    /* Counting the recorders against the timeline's budget bounds them too. */
    for (const struct recorder *each = thread->recorders; each; each = each->next)
        run->plan.trace.taken += sizeof *each + each->arena.total;
    thread->holders++;
    thread->next = run->traced;
    run->traced = thread;
}

static struct profile *make_profile(const struct run_thread *thread, const void *copy,
                                    struct tracer_totals totals, bool is_last)
{
    struct profile *profile = malloc(sizeof *profile);
    if (!profile)
        return NULL;
    *profile = (struct profile){.thread = thread->index,
                                .cpu = thread->cpu,
                                .omp_thread = -1,
                                .ended_at = INFINITY,
                                .thread_count = 1,
                                .is_main = thread->is_main,
                                .totals = totals};
    system_thread_name(thread->id, profile->name);
    if (profile_fill(profile, copy, is_last) == 0)
        return profile;
    profiles_free(profile);
    return NULL;
}

int run_keep_results(struct run *run, struct run_thread *thread)
{
    void *copy = malloc(raw_copy_size(thread->recorders));
    if (!copy)
        return -ENOMEM;
    raw_copy_fill(copy, thread->recorders, run->began);
    struct profile *profile = make_profile(thread, copy, tracer_totals(thread->tracer), true);
    free(copy);
    if (!profile)
        return -ENOMEM;

    profile->ended_at = (double)(clock_ticks() - run->began) / clock_rate();

    int err = 0;
    if (run->ended_count < RUN_MAX_ENDED_THREADS || thread->is_main) {
        profile->next = run->ended;
        run->ended = profile;
        run->ended_count++;
    } else {
        if (!run->summed)
            run->summed = calloc(1, sizeof *run->summed);
        err = run->summed ? profile_add(run->summed, profile) : -ENOMEM;
        profiles_free(profile);
    }
    if (!err)
        run_keep_trace(run, thread);
    return err;
}

void snapshot_begin(struct run_snapshot *snapshot, struct run *run)
{
    *snapshot = (struct run_snapshot){.run = run_hold(run),
                                      .group_count = run->group_count,
                                      .thread_count = run->thread_count,
                                      .is_traced = run->plan.trace.thread_bytes > 0,
                                      .sampling = run->plan.sampling,
                                      .ended = run->ended};
    if (run->summed && run->summed->thread_count > 0) {
        snapshot->others = calloc(1, sizeof *snapshot->others);
        snapshot->is_out_of_memory =
            !snapshot->others || profile_add(snapshot->others, run->summed) != 0;
    }
}

void snapshot_add_thread(struct run_snapshot *snapshot, const struct run_thread *thread,
                         const void *copy, struct tracer_totals totals)
{
    struct profile *profile = make_profile(thread, copy, totals, snapshot->is_last);
    if (profile) {
        profile->next = snapshot->others;
        snapshot->others = profile;
    }
    snapshot->is_out_of_memory |= !profile;
}
