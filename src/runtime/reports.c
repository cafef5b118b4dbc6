#include "runtime/reports.h"

#include "base/log.h"
#include "base/thread.h"
#include "output/marker_file/marker_file.h"
#include "results/load/load.h"
#include "runtime/census.h"
#include "runtime/describe.h"
#include "runtime/errors.h"
#include "runtime/groups.h"
#include "runtime/lock.h"
#include "runtime/machine.h"
#include "runtime/markers.h"
#include "runtime/metadata.h"
#include "runtime/timelines.h"

#include <burette/job.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    char *destinations;            /* from burette_set_output */
    struct BuretteResults *closed; /* of the latest run that ended */
    char *waiting;                 /* where they go unless a job's report takes their place */
    bool is_exiting;
    struct {
        struct origin origin;
        uint64_t run_id, calls; /* of the results that it had from this rank */
        struct job_snapshot *snapshot;
    } job;
    struct ledger ledger;
} reports;

void reports_init(void)
{
    ledger_init(&reports.ledger);
}

/* Takes the results, unless memory runs out. */
static struct BuretteResults *keep_results(struct results *results)
{
    struct BuretteResults *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = (struct BuretteResults){.holders = 1, .results = *results};
        *results = (struct results){0};
    }
    return kept;
}

static struct BuretteResults *hold_closed(uint64_t *taken)
{
    LOCKED;
    if (reports.closed) {
        reports.closed->holders++;
        *taken = clock_ticks();
    }
    return reports.closed;
}

struct BuretteResults *reports_hold_results(uint64_t *taken, struct reason *why)
{
    NO_REENTRY;
    struct results results;
    struct BuretteResults *held = NULL;
    const int err = markers_snapshot(&results, taken, why);
    if (err == -EFAULT) {
        markers_await_close();
        held = hold_closed(taken);
    } else if (!err && !(held = keep_results(&results))) {
        fail_no_memory(why);
    }
    results_free(&results);
    return held;
}

void reports_release(struct BuretteResults *held)
{
    for (struct BuretteResults *source; held && --held->holders == 0; held = source) {
        source = held->source;
        results_free(&held->results);
        free(held);
    }
}

struct BuretteResults *reports_load(const char *path, struct reason *why)
{
    NO_REENTRY;
    struct results results;
    struct BuretteResults *held = NULL;
    if (results_load(&results, path, why) == 0 && !(held = keep_results(&results)))
        fail_no_memory(why);
    results_free(&results);
    return held;
}

int reports_set_destinations(const char *list, struct reason *why)
{
    if (output_check(list, why))
        return why->code;
    char *copy = list ? strdup(list) : NULL;
    if (list && !copy)
        return fail_no_memory(why);
    LOCKED;
    char *old = reports.destinations;
    reports.destinations = copy;
    free(old);
    return 0;
}

struct output_plan reports_plan(const char *list, const struct settings *settings)
{
    LOCKED;
    if (!list)
        list = reports.destinations ? reports.destinations : settings->output;
    return (struct output_plan){strdup(list ? list : ""), settings->home, &reports.ledger,
                                .taken = clock_ticks()};
}

/* MPI's own word on the rank is better than the launcher's. */
static struct origin own_origin(const struct settings *settings)
{
    struct origin origin;
    origin_read(&origin, settings);
    LOCKED;
    return reports.job.origin.pid == origin.pid ? reports.job.origin : origin;
}

struct BuretteResults *reports_describe(struct BuretteResults *source, const char *baselines,
                                        const struct settings *settings, struct reason *why)
{
    NO_REENTRY;
    const struct origin origin = own_origin(settings);
    const struct description_request request = {&origin, NULL, OUTPUT_NEEDS_METADATA, baselines};
    struct description description;
    const int err = describe(&description, &source->results, &request, settings);
    struct results results = description_take(&description);
    struct BuretteResults *held = err ? NULL : keep_results(&results);
    results_free(&results);
    if (!held) {
        fail_no_memory(why);
        return NULL;
    }
    source->holders++;
    held->source = source;
    return held;
}

void reports_expect(const struct settings *settings)
{
    NO_REENTRY;
    const struct output_plan plan = reports_plan(NULL, settings);
    const struct origin origin = own_origin(settings);
    output_expect(&plan, &origin);
    census_begin();
    if (markers_state() != MARKERS_OPEN) {
        census_begin_scheduling();
        metadata_begin();
    }
    free((char *)plan.list);
    const char *const others[] = {settings->marker_file, settings->trace};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char path[PATH_MAX];
        struct reason why;
        if (others[i] &&
            !output_path_expand(path, others[i], strlen(others[i]), plan.home, &origin, &why))
            file_expect(plan.ledger, path);
    }
}

bool reports_want_roofs(const struct output_plan *plan, const struct settings *settings)
{
    return settings->wants_roofs && output_goes_anywhere(plan);
}

void reports_measure_roofs(struct roofs *roofs, const struct results *results,
                           const struct settings *settings)
{
    HELD_TOPOLOGY *topology = machine_hold(settings, &roofs->why);
    int cpus[MACHINE_MAX_CPUS], count = 0;
    for (; results && count < results->listed_threads && count < MACHINE_MAX_CPUS; count++)
        cpus[count] = results->threads[count].cpu;

    /* Threads without markers did a part of the work that serial code marked. */
    struct cpu_mask busy = {0};
    int unmarked = results ? census_take(results, &busy).unmarked_threads : 0;
    struct cpu_mask marked = {0};
    for (int i = 0; i < count; i++)
        if (cpus[i] >= 0)
            cpu_mask_add(&marked, cpus[i]);
    for (int cpu = 0; unmarked > 0 && count < MACHINE_MAX_CPUS; unmarked--, cpu++) {
        while (cpu < MACHINE_MAX_CPUS && (!cpu_mask_has(&busy, cpu) || cpu_mask_has(&marked, cpu)))
            cpu++;
        cpus[count++] = cpu < MACHINE_MAX_CPUS ? cpu : -1;
    }
    roofs_measure(roofs, topology, cpus, count, settings->has_peers);
}

int reports_write(const struct results *results, const struct origin *origin,
                  const struct roofs *roofs, const struct output_plan *plan,
                  const struct settings *settings, struct reason *why)
{
    NO_REENTRY;
    const bool compares = !results->is_loaded && !results->comparison && output_goes_anywhere(plan);
    const struct description_request request = {origin, roofs, output_need(plan),
                                                compares ? settings->baseline : NULL};
    struct description description;
    if (describe(&description, results, &request, settings))
        log_warning("the report lacks its metadata or its comparison: out of memory");
    struct output_plan whole = *plan;
    whole.columns = settings->columns;
    whole.writer = origin;
    const int err = output_report(&description.results, &whole, why);
    description_free(&description);
    return err;
}

static int write_own_report(const struct results *results, const struct output_plan *plan,
                            const struct settings *settings)
{
    const struct origin origin = own_origin(settings);
    const bool has_roofs = !results->is_snapshot && !results->is_loaded &&
                           results->group_count > 0 && reports_want_roofs(plan, settings);
    struct roofs roofs;
    struct reason why;
    if (has_roofs)
        reports_measure_roofs(&roofs, results, settings);
    const int err =
        reports_write(results, &origin, has_roofs ? &roofs : NULL, plan, settings, &why);
    /* A snapshot that exit has overtaken is no news: the last report stands in its place. */
    return err && err != -ECANCELED ? error_report(NULL, &why) : err;
}

int reports_write_now(const char *list, const struct settings *settings)
{
    NO_REENTRY;
    if (markers_are_off())
        return 0;
    struct reason why;
    fail_no_memory(&why);
    struct output_plan plan = reports_plan(list, settings);
    struct BuretteResults *held = plan.list ? reports_hold_results(&plan.taken, &why) : NULL;
    const int err = held ? write_own_report(&held->results, &plan, settings)
                         : error_report("burette_report", &why);
    free((char *)plan.list);
    reports_release(held);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow the count of holders. */
    return err;
}

int reports_write_held(const struct BuretteResults *held, const char *list,
                       const struct settings *settings)
{
    NO_REENTRY;
    struct reason why;
    fail_no_memory(&why);
    const struct output_plan plan = reports_plan(list, settings);
    const int err = plan.list ? write_own_report(&held->results, &plan, settings)
                              : error_report("burette_results_write", &why);
    free((char *)plan.list);
    return err;
}

static uint64_t count_all_calls(const struct results *results)
{
    uint64_t calls = 0;
    for (int g = 0; g < results->group_count; g++)
        for (size_t i = 0; i < results->groups[g].region_count; i++)
            calls += results->groups[g].regions[i].calls;
    return calls;
}

struct marker_file_job {
    const struct results *results;
    int group_count;
};

static int fill_marker_file(FILE *out, const void *context)
{
    const struct marker_file_job *job = context;
    return marker_file_write(out, job->results, job->group_count);
}

static int write_marker_file(const char *path, struct marker_file_job job, uint64_t taken,
                             struct reason *why)
{
    return file_write(&reports.ledger, path,
                      &(struct file_content){fill_marker_file, &job, {taken, ""}}, why);
}

static int expand_beside_report(char path[PATH_MAX], const char *variable, const char *pattern,
                                const char *suffix, const struct settings *settings,
                                struct reason *why)
{
    struct origin origin;
    origin_read(&origin, settings);
    const struct output_plan plan = reports_plan(NULL, settings);
    const int err = output_expand_beside(path, variable, pattern, suffix, &plan, &origin, why);
    free((char *)plan.list);
    return err;
}

int reports_marker_path(char expanded[PATH_MAX], const char *path, const struct settings *settings,
                        struct reason *why)
{
    if (settings->marker_file && strcmp(settings->marker_file, path) == 0)
        return expand_beside_report(expanded, "LIKWID_FILEPATH", path, ".markers", settings, why);
    if (snprintf(expanded, PATH_MAX, "%s", path) < PATH_MAX)
        return 0;
    fail(why, -ENAMETOOLONG, "the path \"%.40s...\" has %zu bytes", path, strlen(path));
    reason_suggest(why, "shorten it to %d", PATH_MAX - 1);
    return why->code;
}

int reports_write_marker_file(const char *path, const struct settings *settings, struct reason *why)
{
    NO_REENTRY;
    char expanded[PATH_MAX];
    if (reports_marker_path(expanded, path, settings, why))
        return why->code;
    struct results results;
    uint64_t taken;
    int err = markers_snapshot(&results, &taken, why);
    if (!err && count_all_calls(&results) == 0)
        err = fail(why, -EFAULT, "no region has a finished call yet");
    runtime_lock();
    const struct marker_file_job job = {&results, groups_count()};
    runtime_unlock();
    if (!err)
        err = write_marker_file(expanded, job, taken, why);
    results_free(&results);
    return err;
}

static int write_last_marker_file(const struct closed_run *closed, const struct settings *settings)
{
    char path[PATH_MAX];
    struct reason why;
    if (!settings->marker_file || !*settings->marker_file)
        return 0;
    if (reports_marker_path(path, settings->marker_file, settings, &why) ||
        write_marker_file(path, (struct marker_file_job){&closed->results, closed->group_count},
                          closed->taken, &why))
        return error_report("LIKWID_FILEPATH", &why);
    return 0;
}

void reports_write_all_now(const struct settings *settings)
{
    NO_REENTRY;
    struct reason why;
    struct output_plan plan = reports_plan(NULL, settings);
    struct BuretteResults *held = plan.list ? reports_hold_results(&plan.taken, &why) : NULL;
    if (held && held->results.is_snapshot) {
        struct closed_run so_far = {.results = held->results, .taken = plan.taken};
        runtime_lock();
        so_far.group_count = groups_count();
        runtime_unlock();
        origin_read(&so_far.results.origin, settings);
        write_own_report(&held->results, &plan, settings);
        write_last_marker_file(&so_far, settings);
        timelines_write_now(&so_far.results, &plan);
    }
    free((char *)plan.list);
    reports_release(held); /* NOLINT(clang-analyzer-unix.Malloc): it cannot count holders. */
}

static void write_last_timeline(struct run *run, const struct results *results,
                                const struct output_plan *plan)
{
    runtime_lock();
    const bool expects_job = &burette_job_is_expected && !reports.is_exiting;
    runtime_unlock();
    timelines_close(run, results, expects_job, plan);
}

/* The report that has waited for a job's, which did not come. */
static void write_waiting_report(const struct settings *settings)
{
    struct output_plan plan = {.home = settings->home, .ledger = &reports.ledger};
    runtime_lock();
    plan.list = reports.waiting;
    reports.waiting = NULL;
    struct BuretteResults *held = plan.list ? hold_closed(&plan.taken) : NULL;
    runtime_unlock();
    if (held)
        write_own_report(&held->results, &plan, settings);
    reports_release(held);
    free((char *)plan.list);
}

static struct job_snapshot *swap_job_snapshot(struct job_snapshot *next)
{
    LOCKED;
    struct job_snapshot *previous = reports.job.snapshot;
    reports.job.snapshot = next;
    return previous;
}

static void free_job_snapshot(struct job_snapshot *snapshot)
{
    if (snapshot)
        results_free(&snapshot->results);
    free(snapshot);
}

void reports_keep_job(struct results *results, const struct origin *origin,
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
    const uint64_t calls = count_all_calls(last);
    LOCKED;
    return reports.job.run_id == last->run_id && reports.job.calls == calls;
}

static void settle_job_snapshot(const struct results *last, const struct settings *settings)
{
    struct job_snapshot *job = swap_job_snapshot(NULL);
    if (job && job_report_has_all(last)) {
        const struct output_plan plan = {job->list, settings->home, &reports.ledger,
                                         .taken = clock_ticks(), .only_replaces = true};
        struct reason why;
        job->results.is_snapshot = false;
        reports_write(&job->results, &job->origin, job->has_roofs ? &job->roofs : NULL, &plan,
                      settings, &why);
    }
    free_job_snapshot(job);
}

void reports_after_job(const struct BuretteResults *reported, const struct origin *own)
{
    const uint64_t calls = reported ? count_all_calls(&reported->results) : 0;
    LOCKED;
    reports.job.origin = *own;
    if (!reported)
        return;
    reports.job.run_id = reported->results.run_id;
    reports.job.calls = calls;
    if (reported == reports.closed) {
        free(reports.waiting);
        reports.waiting = NULL;
    }
}

/* Keeps the results for later calls. If a job's report has been made, or is expected, it takes the
 * place of this rank's but for the files that are meant for each rank. */
static void keep_last_results(struct BuretteResults *last, struct output_plan *plan)
{
    const uint64_t calls = count_all_calls(&last->results);
    LOCKED;
    plan->only_per_rank = reports.job.run_id == last->results.run_id;
    if (plan->only_per_rank && calls > reports.job.calls)
        log_warning("calls that ended after burette_mpi_report are not in the job's report");
    if (reports.closed && reports.closed->results.run_id > last->results.run_id)
        return; /* A later run's close has overtaken this one. */
    reports_release(reports.closed);
    reports.closed = last;
    last->holders++;
    if (&burette_job_is_expected && !plan->only_per_rank && !reports.is_exiting && !reports.waiting)
        plan->only_per_rank = plan->list && (reports.waiting = strdup(plan->list));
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
    plan.needs_stderr = write_last_marker_file(closed, settings) != 0;
    struct results results = closed->results;
    struct BuretteResults *last = keep_results(&closed->results);
    if (last)
        keep_last_results(last, &plan);
    write_own_report(&results, &plan, settings);
    settle_job_snapshot(&results, settings);
    write_last_timeline(closed->run, &results, &plan);
    reports_release(last);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it cannot follow the count of holders. */
    free((char *)plan.list);
}

void reports_close_run(const struct settings *settings)
{
    markers_close(report_closed_run, (void *)settings);
}

/* The child has no claim on the parent's results. */
void reports_after_fork(bool is_intact)
{
    if (is_intact) {
        reports_release(reports.closed);
        free(reports.waiting);
        free_job_snapshot(reports.job.snapshot);
    }
    reports.job.snapshot = NULL;
    reports.closed = NULL;
    reports.waiting = NULL;
    reports.is_exiting = false;
    timelines_after_fork();
    ledger_after_fork(&reports.ledger);
}

void reports_at_exit(const struct settings *settings)
{
    if (settings) {
        NO_REENTRY;
        runtime_lock();
        reports.is_exiting = true;
        runtime_unlock();
        reports_close_run(settings);
        markers_await_close();
        write_waiting_report(settings);
        const struct output_plan plan = reports_plan(NULL, settings);
        timelines_write_waiting(&plan);
        free((char *)plan.list);
    }
    ledger_close(&reports.ledger);
}
