#include "runtime/job.h"

#include "results/job_clock.h"
#include "results/job_transfer.h"
#include "runtime/groups.h"
#include "runtime/last_reports.h"
#include "runtime/lock.h"
#include "runtime/markers.h"
#include "runtime/threads.h"
#include "runtime/timelines.h"

#include <stdlib.h>

/* A rank that never met a marker has nothing to add, and that is no failure. */
static struct BuretteResults *begin_job(struct job *job, int rank, double clock_offset)
{
    struct reason why = {.code = -EBUSY};
    uint64_t taken;
    struct BuretteResults *held = thread_is_interrupted() ? NULL : held_so_far(&taken, &why);
    if (held)
        job_add_results(job, &held->results, rank, clock_offset);
    else if (why.code == -EFAULT)
        job_add_run(job, &(struct job_run){.rank_count = 1});
    else
        job->err = why.code;
    return held;
}

static int explain_job_failure(int err, struct reason *why)
{
    fail(why, err, "the job's report is not made: %s",
         err == -ENOMEM   ? "a rank ran out of memory"
         : err == -EPROTO ? "the ranks use different releases of Burette"
         : err == -EBUSY  ? "a rank asked for it from within Burette"
                          : "a message between ranks was lost");
    reason_suggest(why, "each rank writes its own");
    return err;
}

/* Gives the set to the group, if it is what the group describes; else releases it. */
static void offer_formulas(struct job *job, struct job_group *group, struct event_set *set)
{
    struct result_group described;
    if (!group_describe(&described, set, NULL, &job->arena))
        job->err = -ENOMEM;
    described.id = group->described.id;
    if (!job->err && job_signature(&described) == group->signature)
        group->formulas = set;
    else
        event_set_release(set);
}

static struct event_set *hold_group(int id)
{
    LOCKED;
    struct event_set *set = groups_get(id);
    return set ? event_set_hold(set) : NULL;
}

/* The metrics of the totals need formulas: this rank's own, or for a group that it lacks, those
 * that it finds under the group's name. */
static void find_formulas(struct job *job, struct job_group *group, const struct settings *settings)
{
    struct reason unused;
    struct event_set *set = hold_group(group->described.id);
    if (set)
        offer_formulas(job, group, set);
    if (!group->formulas && !groups_make_set(&set, group->described.text, settings, &unused))
        offer_formulas(job, group, set);
}

static int finish_job(struct job *job, struct results *results, const struct settings *settings)
{
    struct job_group *const groups = job->groups;
    for (struct job_group *group = groups; group && !job->err; group = group->next)
        if (group->described.is_from_file)
            find_formulas(job, group, settings);
    const int err = job_finish(job, results);
    for (const struct job_group *group = groups; group; group = group->next)
        event_set_release((struct event_set *)group->formulas);
    return err;
}

int job_report(const struct job_request *request, const struct settings *settings,
               struct reason *why)
{
    const BuretteRanks *ranks = request->ranks;
    struct origin own;
    origin_read(&own, settings);
    own.rank = request->world_rank;
    own.has_peers = request->world_size > 1;
    struct origin origin = own;
    origin.is_job = true;
    origin.has_peers = ranks->size != request->world_size;

    struct job job = {0};
    const double clock_offset = job_clock_offset(ranks, request->host);
    struct BuretteResults *held = begin_job(&job, own.rank, clock_offset);
    struct run_trace trace =
        held && held->results.trace.is_on ? timelines_hold() : (struct run_trace){0};
    job.run.traced_ranks = trace.run != NULL;
    job.run.useful.is_filtered = settings->regions && *settings->regions;
    job_reduce(&job, request->host);
    job_leave_host(&job);
    job_reduce(&job, ranks);

    /* All ranks measure the roofs at once, since they shared the machine in the run too. */
    const struct output_plan plan =
        reports_plan(markers_are_off && !job.groups ? "none" : NULL, settings);
    struct roofs roofs;
    const bool has_roofs = job_broadcast(ranks->rank == 0 && !job.err && job.groups &&
                                             reports_want_roofs(&plan, settings),
                                         ranks) == 1;
    if (has_roofs)
        reports_measure_roofs(&roofs, held ? &held->results : NULL, settings);

    /* It counts as made if it went anywhere, if only to stderr. */
    bool is_made = false;
    int err = 0;
    if (ranks->rank == 0) {
        struct results results;
        is_made = finish_job(&job, &results, settings) == 0;
        err = is_made ? reports_write(&results, &origin, has_roofs ? &roofs : NULL, &plan, settings,
                                      why)
                      : explain_job_failure(job.err, why);
        if (is_made && !err)
            last_reports_keep_job(&results, &origin, has_roofs ? &roofs : NULL, &plan);
        results_free(&results);
    }
    if (job_broadcast(is_made && job.run.traced_ranks > 0, ranks) == 1) {
        const double zero = job_broadcast_real(job.run.began, ranks);
        const struct timeline_share share = {
            .ranks = ranks,
            .trace = &trace,
            .own = own,
            .of_job = origin,
            .delay = held ? held->results.began + clock_offset - zero : 0,
            .records = held ? held->results.trace.records : 0,
            .job_totals = job.run.trace};
        timelines_write_job(&share, &plan, settings);
    }
    if (trace.run)
        timelines_release(&trace);
    job_free(&job);
    free((char *)plan.list);
    is_made = job_broadcast(is_made, ranks) == 1;
    err = job_broadcast(err, ranks);
    if (err && ranks->rank > 0 && is_made)
        fail(why, err, "the job's first rank could not write a file, and printed the table");
    else if (err && ranks->rank > 0)
        explain_job_failure(err, why);
    last_reports_after_job(is_made ? held : NULL, &own);
    held_release(held);
    return err;
}
