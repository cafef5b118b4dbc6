#include "runtime/reports.h"

#include "base/log.h"
#include "base/thread.h"
#include "output/marker_file/marker_file.h"
#include "runtime/census.h"
#include "runtime/describe.h"
#include "runtime/errors.h"
#include "runtime/groups.h"
#include "runtime/lock.h"
#include "runtime/machine.h"
#include "runtime/markers.h"
#include "runtime/metadata.h"
#include "runtime/timelines.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    char *destinations;   /* from burette_set_output */
    struct origin origin; /* as MPI gave it, if it has */
    struct ledger ledger;
} reports;

void reports_init(void)
{
    ledger_init(&reports.ledger);
}

struct ledger *reports_ledger(void)
{
    return &reports.ledger;
}

void reports_set_origin(const struct origin *own)
{
    LOCKED;
    reports.origin = *own;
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

static struct origin own_origin(const struct settings *settings)
{
    struct origin origin;
    origin_read(&origin, settings);
    LOCKED;
    return reports.origin.pid == origin.pid ? reports.origin : origin;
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
    struct BuretteResults *held = err ? NULL : held_from(&results);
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

int reports_write_own(const struct results *results, const struct output_plan *plan,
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
    if (markers_are_off)
        return 0;
    struct reason why;
    fail_no_memory(&why);
    struct output_plan plan = reports_plan(list, settings);
    struct BuretteResults *held = plan.list ? held_so_far(&plan.taken, &why) : NULL;
    const int err = held ? reports_write_own(&held->results, &plan, settings)
                         : error_report("burette_report", &why);
    free((char *)plan.list);
    held_release(held);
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
    const int err = plan.list ? reports_write_own(&held->results, &plan, settings)
                              : error_report("burette_results_write", &why);
    free((char *)plan.list);
    return err;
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
    if (!err && results_count_calls(&results) == 0)
        err = fail(why, -EFAULT, "no region has a finished call yet");
    runtime_lock();
    const struct marker_file_job job = {&results, groups_count()};
    runtime_unlock();
    if (!err)
        err = write_marker_file(expanded, job, taken, why);
    results_free(&results);
    return err;
}

int reports_write_last_marker_file(const struct closed_run *closed, const struct settings *settings)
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
    struct BuretteResults *held = plan.list ? held_so_far(&plan.taken, &why) : NULL;
    if (held && held->results.is_snapshot) {
        struct closed_run so_far = {.results = held->results, .taken = plan.taken};
        runtime_lock();
        so_far.group_count = groups_count();
        runtime_unlock();
        origin_read(&so_far.results.origin, settings);
        reports_write_own(&held->results, &plan, settings);
        reports_write_last_marker_file(&so_far, settings);
        timelines_write_now(&so_far.results, &plan);
    }
    free((char *)plan.list);
    held_release(held); /* NOLINT(clang-analyzer-unix.Malloc): it cannot count holders. */
}
