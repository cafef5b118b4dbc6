#include "output/json/json.h"

#include "output/json/comparison.h"
#include "output/json/findings.h"
#include "output/json/roofs.h"
#include "output/json/stream.h"
#include "results/numbers.h"

#include <math.h>

static const char *const json_quantity_keys[QUANTITY_KINDS] = {
    [QUANTITY_EVENT] = "events", [QUANTITY_METRIC] = "metrics", [QUANTITY_DECLARED] = "declared"};

/* Negative stands for unknown. */
static void json_index(struct json_stream *json, const char *key, int index)
{
    json_number(json, key, index < 0 ? NAN : (double)index);
}

static void json_reason(struct json_stream *json, const struct reason *why)
{
    json_string(json, "reason", why->cause);
    json_string(json, "remedy", why->remedy);
}

static void json_topology(struct json_stream *json, const struct topology *topology)
{
    json_open(json, "cpus", '[');
    for (int i = 0; topology && i < topology->cpu_count; i++) {
        const struct topology_cpu *cpu = &topology->cpus[i];
        json_open_line(json, NULL, '{');
        json_number(json, "cpu", cpu->id);
        json_index(json, "socket", cpu->socket_id);
        json_index(json, "numa_node", cpu->node < 0 ? -1 : topology->nodes[cpu->node].id);
        json_number(json, "core", cpu->core);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "caches", '[');
    for (int i = 0; topology && i < topology->cache_level_count; i++) {
        const struct topology_cache *cache = &topology->cache_levels[i];
        json_open_line(json, NULL, '{');
        json_number(json, "level", cache->level);
        json_number(json, "bytes", (double)cache->bytes);
        json_number(json, "shared_by", cache->sharers);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void json_machine(struct json_stream *json, const struct results *results)
{
    json_open_line(json, "machine", '{');
    json_string(json, "host", results->origin.host);
    json_string(json, "cpu", results->machine->cpu.name);
    json_string(json, "architecture", cpu_arch_name(results->machine->cpu.arch));
    json_string(json, "clock", results->machine->clock);
    json_number(json, "clock_hz", round(results->machine->clock_hz));
    json_topology(json, results->machine->topology);
    json_open(json, "core_kinds", '[');
    for (int i = 0; i < results->machine->core_kind_count; i++) {
        json_open(json, NULL, '{');
        json_string(json, "pmu", results->machine->core_kinds[i].pmu);
        json_string(json, "cpus", results->machine->core_kinds[i].cpus);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');

    json_open_line(json, "backends", '[');
    for (int i = 0; i < results->machine->backends.count; i++) {
        const struct backend_status *status = &results->machine->backends.items[i];
        json_open_line(json, NULL, '{');
        json_string(json, "name", status->name);
        json_string(json, "state", backend_state_name(status->state));
        json_reason(json, &status->why);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void json_event_notes(struct json_stream *json, const char *key,
                             const struct result_group *group, int figure, unsigned kind)
{
    json_open(json, key, '[');
    for (const struct result_note *note = group->notes; note; note = note->next) {
        if (note->figure != figure || note->kind != kind)
            continue;
        json_open(json, NULL, '{');
        if (kind == NOTE_COUNTED) {
            json_string(json, "backend", note->how.backend);
            json_string(json, "mode", note->how.mode);
            json_string(json, "path", note->how.path);
        } else {
            json_reason(json, &note->why);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void json_group(struct json_stream *json, const struct result_group *group)
{
    json_open_line(json, NULL, '{');
    json_number(json, "id", group->id);
    json_string(json, "name", group->name);
    json_string(json, "description", group->description);
    json_number(json, "floor_seconds", group->figures[0].floor);
    json_open(json, "events", '[');
    FOR_FIGURES (f, group, QUANTITY_EVENT) {
        const struct figure *event = &group->figures[f];
        json_open_line(json, NULL, '{');
        json_string(json, "name", event->name);
        json_string(json, "unit", event->unit);
        json_string(json, "scope", scope_name(event->scope));
        json_bool(json, "is_level", event->is_level);
        json_number(json, "floor", event->floor);
        json_string(json, "caveat", event->caveat);
        json_number(json, "step_seconds", event->step_seconds);
        json_event_notes(json, "counted_by", group, f, NOTE_COUNTED);
        json_event_notes(json, "detours", group, f, NOTE_FALLBACK);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "metrics", '[');
    FOR_FIGURES (f, group, QUANTITY_METRIC) {
        json_open_line(json, NULL, '{');
        json_string(json, "name", group->figures[f].name);
        json_string(json, "caveat", group->figures[f].caveat);
        json_missing_metric(json, group, f);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static int last_quantity(const struct result_group *group, const struct result_region *region)
{
    return region_has_declared_work(group, region) ? QUANTITY_DECLARED : QUANTITY_METRIC;
}

/* Of a row, or with none of the region. A row has its coverage only if that is not full. */
static void json_figures(struct json_stream *json, const struct result_group *group,
                         const struct result_region *region, const struct result_row *row)
{
    const struct value *values = row ? row->values : region->values;
    json_number(json, "calls", (double)(row ? row->calls : region->calls));
    json_number(json, "seconds", values[0].number);
    for (int q = QUANTITY_EVENT; q <= last_quantity(group, region); q++) {
        json_open(json, json_quantity_keys[q], '{');
        FOR_FIGURES (f, group, q)
            json_number(json, group->figures[f].name, values[f].number);
        json_close(json, '}');
    }
    bool has_coverage = !row;
    FOR_FIGURES (f, group, QUANTITY_EVENT)
        has_coverage |= values[f].coverage < 1;
    if (!has_coverage)
        return;
    json_open(json, "coverage", '{');
    FOR_FIGURES (f, group, QUANTITY_EVENT)
        json_number(json, group->figures[f].name, values[f].coverage);
    json_close(json, '}');
}

static void json_calls(struct json_stream *json, const struct call_spread *spread,
                       const struct unfinished_calls *unfinished)
{
    json_open(json, "call_seconds", '{');
    json_number(json, "min", spread->min);
    json_number(json, "max", spread->max);
    json_number(json, "mean", spread->mean);
    json_number(json, "stddev", spread->stddev);
    json_close(json, '}');
    json_number(json, "open_calls", (double)unfinished->open);
    json_number(json, "open_seconds", unfinished->open_seconds);
    json_number(json, "dropped_calls", (double)unfinished->dropped);
}

static void json_timing(struct json_stream *json, const struct results *results,
                        const struct result_region *region)
{
    json_bool(json, "seconds_is_estimate", region->seconds_is_estimate);
    json_number(json, "self_seconds", region->self_seconds);
    json_number(json, "thread_seconds", region->thread_seconds);
    if (region_tells_waiting(region))
        json_number(json, "waiting_seconds", region->waiting_seconds);
    json_number(json, "imbalance", region->imbalance);
    json_number(json, "team_size", region->team_size);
    json_bool(json, "team_varies", region->team_varies);
    if (results->rank_count > 0)
        json_number(json, "rank_imbalance", region->rank_imbalance);
    json_calls(json, &region->call_seconds, &region->unfinished);
}

static void json_spread(struct json_stream *json, const char *name, struct spread spread)
{
    json_open(json, name, '{');
    json_number(json, "ranks", spread.count);
    json_number(json, "min", spread.min);
    json_number(json, "mean", spread.mean);
    json_number(json, "max", spread.max);
    json_index(json, "max_rank", spread.thread_of_max);
    json_close(json, '}');
}

static void json_over_ranks(struct json_stream *json, const struct result_group *group,
                            const struct result_region *region)
{
    json_open_line(json, "over_ranks", '{');
    json_number(json, "ranks", region->rank_count);
    json_spread(json, "seconds", region->over_ranks[0]);
    for (int q = QUANTITY_EVENT; q <= last_quantity(group, region); q++) {
        json_open(json, json_quantity_keys[q], '{');
        FOR_FIGURES (f, group, q)
            json_spread(json, group->figures[f].name, region->over_ranks[f]);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void json_lines_and_stacks(struct json_stream *json, const struct result_samples *samples)
{
    json_open(json, "hot_lines", '[');
    for (int i = 0; i < samples->line_count; i++) {
        const struct hot_line *each = &samples->lines[i];
        json_open(json, NULL, '{');
        json_string(json, "file", each->file);
        json_number(json, "line", each->line);
        json_string(json, "function", each->function);
        json_number(json, "samples", (double)each->samples);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_number(json, "cut_stacks", (double)samples->cut);
    json_open(json, "hot_stacks", '[');
    for (int s = 0; s < samples->stack_count; s++) {
        json_open(json, NULL, '{');
        json_open(json, "frames", '[');
        for (int i = 0; i < samples->stacks[s].depth; i++)
            json_string(json, NULL, samples->stacks[s].frames[i]);
        json_close(json, ']');
        json_number(json, "samples", (double)samples->stacks[s].samples);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void json_samples(struct json_stream *json, const struct result_samples *samples)
{
    json_open_line(json, "samples", '{');
    json_number(json, "count", (double)samples->count);
    json_number(json, "lost", (double)samples->lost);
    json_open(json, "hot_spots", '[');
    for (int i = 0; i < samples->spot_count; i++) {
        json_open(json, NULL, '{');
        json_string(json, "function", samples->spots[i].function);
        json_string(json, "module", samples->spots[i].module);
        json_number(json, "samples", (double)samples->spots[i].samples);
        json_close(json, '}');
    }
    json_close(json, ']');
    if (samples->stack_count > 0)
        json_lines_and_stacks(json, samples);
    json_close(json, '}');
}

static void json_floor_shares(struct json_stream *json, const struct result_group *group,
                              const struct result_region *region)
{
    bool is_near = false;
    for (int f = 0; f < group->starts[QUANTITY_METRIC]; f++)
        is_near |= region_floor_share(group, region, NULL, f) > 0;
    if (!is_near)
        return;
    json_open(json, "near_floor", '{');
    json_number(json, "seconds", region_floor_share(group, region, NULL, 0));
    json_open(json, "events", '{');
    FOR_FIGURES (f, group, QUANTITY_EVENT)
        json_number(json, group->figures[f].name, region_floor_share(group, region, NULL, f));
    json_close(json, '}');
    json_close(json, '}');
}

static void json_region(struct json_stream *json, const struct results *results,
                        const struct result_group *group, const struct result_region *region)
{
    json_open_line(json, NULL, '{');
    json_string(json, "name", region->name);
    json_path(json, region);
    if (region->kind != BURETTE_KIND_MARKED)
        json_string(json, "automatic", kind_name(region->kind));
    json_string(json, "group", group->name);
    json_number(json, "group_id", group->id);
    json_number(json, "share", region->share);
    json_number(json, "run_share", region->run_share);
    json_figures(json, group, region, NULL);
    json_timing(json, results, region);
    json_open(json, "too_short", '[');
    FOR_FIGURES (f, group, QUANTITY_EVENT)
        if (region_is_too_short(region, &group->figures[f]))
            json_string(json, NULL, group->figures[f].name);
    json_close(json, ']');
    json_floor_shares(json, group, region);
    json_verdicts(json, results, group, region);
    json_comparison(json, comparison_of(results, group, region));
    if (results->sampling.mode)
        json_samples(json, &region->samples);
    if (results->rank_count > 0)
        json_over_ranks(json, group, region);

    json_open(json, "threads", '[');
    for (int i = 0; i < region->row_count; i++) {
        const struct result_row *row = &region->rows[i];
        json_open_line(json, NULL, '{');
        json_number(json, "rank", results->origin.rank);
        json_number(json, "thread", row->thread);
        json_index(json, "cpu", row->cpu);
        json_index(json, "omp_thread", row->omp_thread);
        json_string(json, "name", row->name);
        if (row->summed_threads)
            json_number(json, "summed_threads", row->summed_threads);
        json_figures(json, group, region, row);
        if (region_tells_waiting(region))
            json_number(json, "waiting_seconds", row->waiting_seconds);
        json_calls(json, &row->call_seconds, &row->unfinished);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void json_unavailable(struct json_stream *json, const struct result_group *group)
{
    for (const struct result_note *note = group->notes; note; note = note->next) {
        if (note->kind != NOTE_UNCOUNTED)
            continue;
        json_open_line(json, NULL, '{');
        json_string(json, "event", note->event);
        json_number(json, "group_id", group->id);
        json_reason(json, &note->why);
        json_close(json, '}');
    }
}

static void json_problem(struct json_stream *json, const struct reason *why)
{
    if (!why->code)
        return;
    json_open(json, NULL, '{');
    json_reason(json, why);
    json_close(json, '}');
}

static void json_sampling_and_trace(struct json_stream *json, const struct results *results)
{
    const struct result_sampling *sampling = &results->sampling;
    if (sampling->event) {
        json_open_line(json, "sampling", '{');
        json_string(json, "event", sampling->event);
        json_string(json, "mode", sampling->mode);
        json_number(json, "period", (double)sampling->period);
        json_string(json, "period_unit", sampling->mode ? sampling_period_unit(sampling) : NULL);
        json_number(json, "count", (double)sampling->count);
        json_number(json, "lost", (double)sampling->lost);
        json_number(json, "cut_stacks", (double)sampling->cut);
        json_bool(json, "takes_callers", sampling->takes_callers);
        json_number(json, "unsampled_threads", results->census.unmarked_threads);
        json_open(json, "problems", '[');
        json_problem(json, &sampling->why);
        json_problem(json, &sampling->unnamed);
        json_close(json, ']');
        json_close(json, '}');
    }
    if (results->trace.is_on) {
        json_open_line(json, "trace", '{');
        json_number(json, "records", (double)results->trace.records);
        json_number(json, "dropped", (double)results->trace.dropped);
        json_close(json, '}');
    }
}

static void json_heading(struct json_stream *json, const struct results *results)
{
    json_string(json, "format", "burette-report");
    json_number(json, "version", 1);
    json_string(json, "burette_version", results->version);
    json_bool(json, "is_snapshot", results->is_snapshot);
    json_number(json, "seconds", results->seconds);
    json_number(json, "thread_count", results->thread_count);
    json_number(json, "unreported_threads", results->unreported_threads);
    json_number(json, "dropped_calls", (double)results->dropped_calls);
    json_index(json, "rank", origin_own_rank(&results->origin));
    json_number(json, "rank_count", results->rank_count > 0 ? results->rank_count : 1);
}

static void json_metadata(struct json_stream *json, const struct metadata *metadata)
{
    json_open_line(json, "metadata", '{');
    for (int i = 0; i < metadata->count; i++)
        json_string(json, metadata->items[i].key, metadata->items[i].value);
    json_close(json, '}');
}

static void json_scheduling(struct json_stream *json, const struct result_scheduling *scheduling)
{
    if (scheduling->threads == 0)
        return;
    json_open_line(json, "scheduling", '{');
    json_number(json, "threads", scheduling->threads);
    json_number(json, "running_seconds", scheduling->running_seconds);
    json_number(json, "queued_seconds", scheduling->queued_seconds);
    if (scheduling->other_threads_seconds > 0)
        json_number(json, "other_threads_seconds", scheduling->other_threads_seconds);
    if (scheduling->probe_seconds > 0)
        json_number(json, "probe_seconds", scheduling->probe_seconds);
    if (scheduling->calm_probe_seconds > 0)
        json_number(json, "calm_probe_seconds", scheduling->calm_probe_seconds);
    json_close(json, '}');
}

static void json_efficiency(struct json_stream *json, const struct result_efficiency *efficiency)
{
    if (!efficiency->is_given)
        return;
    json_open_line(json, "efficiency", '{');
    struct named_numbers numbers;
    efficiency_numbers(&numbers, efficiency);
    for (int i = 0; i < numbers.count; i++)
        json_number(json, numbers.items[i].name, numbers.items[i].value);
    if (efficiency->why.code) {
        json_string(json, "reason", efficiency->why.cause);
        json_string(json, "remedy", efficiency->why.remedy);
    }
    json_close(json, '}');
}

int write_json_report(FILE *out, const struct results *results)
{
    struct json_stream *json = &(struct json_stream){.out = out};
    json_open(json, NULL, '{');
    json_heading(json, results);
    json_metadata(json, &results->metadata);
    json_efficiency(json, &results->efficiency);
    json_findings(json, results);
    json_baseline(json, results->comparison);
    json_scheduling(json, &results->census.scheduling);
    json_machine(json, results);
    json_roofs(json, results->machine->roofs);
    json_open_line(json, "groups", '[');
    for (int g = 0; g < results->group_count; g++)
        json_group(json, &results->groups[g]);
    json_close(json, ']');
    json_open_line(json, "regions", '[');
    for (int g = 0; g < results->group_count; g++)
        for (size_t i = 0; i < results->groups[g].region_count; i++)
            json_region(json, results, &results->groups[g], &results->groups[g].regions[i]);
    json_close(json, ']');
    json_open_line(json, "unavailable", '[');
    for (int g = 0; g < results->group_count; g++)
        json_unavailable(json, &results->groups[g]);
    json_close(json, ']');
    json_sampling_and_trace(json, results);
    json_close(json, '}');
    fputc('\n', out);

    return 0;
}
