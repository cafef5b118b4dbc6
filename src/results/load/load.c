#include "results/load/load.h"

#include "results/load/parts.h"

#include <math.h>
#include <string.h>

#ifdef BURETTE_JANSSON

static void load_heading(const struct place *report)
{
    struct results *results = report->loading->results;
    const int rank = as_index(required(report, "rank"));
    const int rank_count = as_int(required(report, "rank_count"));
    results->version = as_text(required(report, "burette_version"));
    results->is_snapshot = as_bool(required(report, "is_snapshot"));
    results->seconds = as_seconds(required(report, "seconds"));
    results->thread_count = as_int(required(report, "thread_count"));
    results->unreported_threads = as_int(optional(report, "unreported_threads"));
    results->dropped_calls = as_count(optional(report, "dropped_calls"));
    results->origin = (struct origin){.rank = rank < 0 ? 0 : rank, .is_job = rank < 0};
    results->rank_count = rank < 0 ? rank_count : 0;
}

static void load_metadata(const struct place *report)
{
    struct metadata *metadata = &report->loading->results->metadata;
    const struct place at = optional(report, "metadata");
    const size_t count = json_object_size(at.json);
    if (at.json && (!json_is_object(at.json) || count > METADATA_MAX_KEYS))
        refuse(&at, "is not an object of at most %d keys", METADATA_MAX_KEYS);
    metadata->items = place_alloc(&at, count, sizeof *metadata->items);
    for (void *each = json_object_iter(at.json); each && metadata->items;
         each = json_object_iter_next(at.json, each)) {
        const char *key = json_object_iter_key(each);
        metadata->items[metadata->count++] =
            (struct metadata_item){unspell(&at, key), as_text(required(&at, key))};
    }
}

static void load_efficiency(const struct place *report)
{
    const struct place at = optional(report, "efficiency");
    if (at.json)
        report->loading->results->efficiency = (struct result_efficiency){
            .is_given = true,
            .parallel = as_number(required(&at, "parallel")),
            .load_balance = as_number(required(&at, "load_balance")),
            .communication = as_number(required(&at, "communication")),
            .seconds = as_seconds(required(&at, "seconds")),
            .mean_useful = as_seconds(required(&at, "mean_useful_seconds")),
            .most_useful = as_seconds(required(&at, "max_useful_seconds")),
            .busiest_rank = as_index(required(&at, "busiest_rank")),
            .why = as_reason(at)};
}

static double seconds_or_zero(struct place at)
{
    return at.json ? as_seconds(at) : 0;
}

static void load_scheduling(const struct place *report)
{
    const struct place at = optional(report, "scheduling");
    if (!at.json)
        return;
    report->loading->results->census.scheduling = (struct result_scheduling){
        .threads = as_int(required(&at, "threads")),
        .running_seconds = as_seconds(required(&at, "running_seconds")),
        .queued_seconds = as_seconds(required(&at, "queued_seconds")),
        .other_threads_seconds = seconds_or_zero(optional(&at, "other_threads_seconds")),
        .probe_seconds = seconds_or_zero(optional(&at, "probe_seconds")),
        .calm_probe_seconds = seconds_or_zero(optional(&at, "calm_probe_seconds"))};
}

static void load_sampling_and_trace(const struct place *report)
{
    struct results *results = report->loading->results;
    const struct place trace = optional(report, "trace"), at = optional(report, "sampling");
    results->trace =
        (struct result_trace){trace.json != NULL, as_count(optional(&trace, "records")),
                              as_count(optional(&trace, "dropped"))};
    if (!at.json)
        return;
    struct result_sampling *sampling = &results->sampling;
    *sampling = (struct result_sampling){
        .cut = as_count(optional(&at, "cut_stacks")),
        .takes_callers = as_bool(optional(&at, "takes_callers")),
        .event = as_text(required(&at, "event")),
        .mode = as_text_or_null(required(&at, "mode")),
        .period = as_count(required(&at, "period")),
        .is_clock = strcmp(as_spelled(optional(&at, "period_unit")), "ns") == 0,
        .count = as_count(required(&at, "count")),
        .lost = as_count(required(&at, "lost"))};
    results->census.unmarked_threads = as_int(optional(&at, "unsampled_threads"));

    /* A problem with names comes last. Alone, it is known by speaking of libdw. */
    const struct place problems = required(&at, "problems");
    FOR_ITEMS (problem, &problems, 2) {
        const struct reason why = as_reason(problem);
        const bool is_of_names =
            problem.index > 0 || (length_of(&problems, 2) == 1 && strstr(why.cause, "libdw"));
        *(is_of_names ? &sampling->unnamed : &sampling->why) = why;
    }
}

static void check_format(const struct place *report)
{
    struct reason *why = report->loading->why;
    const char *format = json_string_value(json_object_get(report->json, "format"));
    if (!format || strcmp(format, "burette-report") != 0) {
        fail(why, -EINVAL,
             "%.200s is no report of Burette's: it lacks \"format\": \"burette-report\"",
             report->loading->path);
        reason_suggest(why, "give a .json file that BURETTE_OUTPUT named");
        return;
    }
    const int version = as_int(required(report, "version"));
    if (version != 1 && !has_failed(report)) {
        fail(why, -EINVAL, "%.200s has version %d of the format, and this release reads version 1",
             report->loading->path, version);
        reason_suggest(why, "read it with the release that wrote it");
    }
}

int results_load(struct results *results, const char *path, struct reason *why)
{
    *results = (struct results){.is_loaded = true};
    struct loading loading = {results, path, why};
    struct place report = {.loading = &loading};
    const int err = json_file_read(&report.json, path, LOAD_MAX_MEGABYTES, why);
    if (err == -EINVAL && !why->remedy[0])
        reason_suggest(why, "give a whole JSON report, as Burette wrote it");
    if (err == -EFBIG)
        reason_suggest(why, "mark fewer regions, or read it with another program");
    if (err)
        return err;
    why->code = 0;
    check_format(&report);
    load_heading(&report);
    load_metadata(&report);
    load_efficiency(&report);
    load_scheduling(&report);
    load_sampling_and_trace(&report);
    load_machine(&report);
    struct figure_source **sources = load_groups(&report);
    if (sources)
        load_regions(&report, sources);
    load_conclusions(&report);
    json_decref(report.json);
    return why->code;
}

#else

int results_load(struct results *results, const char *path, struct reason *why)
{
    (void)path;
    *results = (struct results){0};
    return fail_needs_jansson(why, "loading a report");
}

#endif
