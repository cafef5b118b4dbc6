#include "runtime/last_reports.h"

#include "base/log.h"
#include "base/thread.h"
#include "runtime/lock.h"
#include "runtime/timelines.h"

#include <burette/job.h>
#include <stdlib.h>
#include <string.h>

#pragma weak burette_job_is_expected

/* A job's report that was written as a snapshot. */
struct job_snapshot {
    struct results results;
    struct origin origin;
    struct roofs roofs;
    bool has_roofs;
    char list[];
};

static struct {
    char *waiting; /* where the closed run's results go unless a job's report takes their place */
    bool is_exiting;
    struct {
        uint64_t run_id, calls; /* of the results that it had from this rank */
        struct job_snapshot *snapshot;
    } job;
} pending;

static void write_last_timeline(struct run *run, const struct results *results,
                                const struct output_plan *plan)
{
    runtime_lock();
    const bool expects_job = &burette_job_is_expected && !pending.is_exiting;
    runtime_unlock();
    timelines_close(run, results, expects_job, plan);
}

/* The report that has waited for a job's, which did not come. */
static void write_waiting_report(const struct settings *settings)
{
    struct output_plan plan = {.home = settings->home, .ledger = reports_ledger()};
    runtime_lock();
    plan.list = pending.waiting;
    pending.waiting = NULL;
    struct BuretteResults *held = plan.list ? held_of_closed_run(&plan.taken) : NULL;
    runtime_unlock();
    if (held)
        reports_write_own(&held->results, &plan, settings);
    held_release(held);
    free((char *)plan.list);
}

static struct job_snapshot *swap_job_snapshot(struct job_snapshot *next)
{
    LOCKED;
    struct job_snapshot *previous = pending.job.snapshot;
    pending.job.snapshot = next;
    return previous;
}

static void free_job_snapshot(struct job_snapshot *snapshot)
{
    if (snapshot)
        results_free(&snapshot->results);
    free(snapshot);
}

void last_reports_keep_job(struct results *results, const struct origin *origin,
                           const struct roofs *roofs, const struct output_plan *plan)
{
    const size_t size = plan->list ? strlen(plan->list) + 1 : 0;
    struct job_snapshot *kept =
        results->is_snapshot && plan->list ? malloc(sizeof *kept + size) : NULL;
    if (kept) {
        *kept = (struct job_snapshot){*results, *origin, .has_roofs = roofs != NULL};
        if (roofs)
            kept->roofs = *roofs;
        memcpy(kept->list, plan->list, size);
        *results = (struct results){0};
    }
    free_job_snapshot(swap_job_snapshot(kept));
}

static bool job_report_has_all(const struct results *last)
{
    const uint64_t calls = results_count_calls(last);
    LOCKED;
    return pending.job.run_id == last->run_id && pending.job.calls == calls;
}

static void settle_job_snapshot(const struct results *last, const struct settings *settings)
{
    struct job_snapshot *job = swap_job_snapshot(NULL);
    if (job && job_report_has_all(last)) {
        const struct output_plan plan = {job->list, settings->home, reports_ledger(),
                                         .taken = clock_ticks(), .only_replaces = true};
        struct reason why;
        job->results.is_snapshot = false;
        reports_write(&job->results, &job->origin, job->has_roofs ? &job->roofs : NULL, &plan,
                      settings, &why);
    }
    free_job_snapshot(job);
}

void last_reports_after_job(const struct BuretteResults *reported, const struct origin *own)
{
    const uint64_t calls = reported ? results_count_calls(&reported->results) : 0;
    reports_set_origin(own);
    LOCKED;
    if (!reported)
        return;
    pending.job.run_id = reported->results.run_id;
    pending.job.calls = calls;
    if (held_is_closed(reported)) {
        free(pending.waiting);
        pending.waiting = NULL;
    }
}

/* Keeps the results for later calls. If a job's report has been made, or is expected, it takes the
 * place of this rank's but for the files that are meant for each rank. */
static void keep_last_results(struct BuretteResults *last, struct output_plan *plan)
{
    const uint64_t calls = results_count_calls(&last->results);
    LOCKED;
    plan->only_per_rank = pending.job.run_id == last->results.run_id;
    if (plan->only_per_rank && calls > pending.job.calls)
        log_warning("calls that ended after burette_mpi_report are not in the job's report");
    if (held_set_closed(last) && &burette_job_is_expected && !plan->only_per_rank &&
        !pending.is_exiting && !pending.waiting)
        plan->only_per_rank = plan->list && (pending.waiting = strdup(plan->list));
}

static void report_closed_run(struct closed_run *closed, void *context)
{
    const struct settings *settings = context;
    write_waiting_report(settings);
    origin_read(&closed->results.origin, settings);
    struct output_plan plan = reports_plan(NULL, settings);
    plan.taken = closed->taken;
    if (closed->err) {
        log_warning("the report is lost: out of memory");
        write_last_timeline(closed->run, &closed->results, &plan);
        free((char *)plan.list);
        return;
    }
    plan.needs_stderr = reports_write_last_marker_file(closed, settings) != 0;
    struct results results = closed->results;
    struct BuretteResults *last = held_from(&closed->results);
    if (last)
        keep_last_results(last, &plan);
    reports_write_own(&results, &plan, settings);
    settle_job_snapshot(&results, settings);
    write_last_timeline(closed->run, &results, &plan);
    held_release(last);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow the count of holders. */
    free((char *)plan.list);
}

void last_reports_at_close(const struct settings *settings)
{
    markers_close(report_closed_run, (void *)settings);
}

void last_reports_after_fork(bool is_intact)
{
    if (is_intact) {
        free(pending.waiting);
        free_job_snapshot(pending.job.snapshot);
    }
    pending.job.snapshot = NULL;
    pending.waiting = NULL;
    pending.is_exiting = false;
    held_after_fork(is_intact);
    timelines_after_fork();
    ledger_after_fork(reports_ledger());
}

void last_reports_at_exit(const struct settings *settings)
{
    if (settings) {
        NO_REENTRY;
        runtime_lock();
        pending.is_exiting = true;
        runtime_unlock();
        last_reports_at_close(settings);
        markers_await_close();
        write_waiting_report(settings);
        const struct output_plan plan = reports_plan(NULL, settings);
        timelines_write_waiting(&plan);
        free((char *)plan.list);
    }
    ledger_close(reports_ledger());
}
