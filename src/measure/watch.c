#include "measure/watch.h"

#include "base/log.h"
#include "measure/aside.h"
#include "measure/readout.h"

#include <stdlib.h>

struct watch *watch_create(struct watch_plan *plan)
{
    struct watch *watch = alloc_resident(sizeof *watch);
    if (watch)
        watch->plan = plan;
    return watch;
}

void watch_follow_plan(struct watch *watch)
{
    struct watch_plan *plan = watch->plan;
    if (plan->sample.count == 0 || watch->has_tried_sampling)
        return;
    watch->has_tried_sampling = true;
    watch->was_sampled = sampler_open(&watch->sampler, &plan->sample, &plan->unsampled) == 0;
    if (!watch->was_sampled)
        log_reason("a thread is not sampled", &plan->unsampled);
}

static void give_to_open_regions(void *context, uint64_t address, uint64_t count)
{
    struct watch *watch = context;
    if (watch->latest_open)
        *(address == SAMPLE_LOST ? &watch->lost_samples : &watch->samples) += count;
    for (struct watched_region *open = watch->latest_open; open; open = open->earlier_open)
        sample_counts_add(&open->samples, address, count);
}

/* The same regions have been open ever since the last marker, so samples need no time stamp. */
static NOINLINE void take_samples(struct recorder *recorder)
{
    const struct aside aside = recorder_step_aside(recorder);
    sampler_take(&recorder->watch->sampler, give_to_open_regions, recorder->watch);
    recorder_step_back(recorder, aside);
}

static NOINLINE void grow_trace(struct recorder *recorder)
{
    const struct aside aside = recorder_step_aside(recorder);
    trace_grow(&recorder->watch->trace, &recorder->watch->plan->trace, recorder->record_size);
    recorder_step_back(recorder, aside);
}

static bool is_site_event(const struct event *event)
{
    return event_scope(event) & SITE_SCOPES;
}

size_t trace_record_size(const struct event_set *set, int words)
{
    size_t size = sizeof(struct trace_record) + (size_t)words * sizeof(uint64_t);
    for (int e = 0; e < set->count; e++)
        size += is_site_event(&set->events[e]) ? sizeof(struct tally) : 0;
    return size;
}

/* At a start the record takes the region's sums; at the stop, what they have grown by. */
static NOINLINE void record_site_tallies(const struct watched_region *watched, bool at_stop)
{
    const struct meter *meter = &watched->recorder->meter;
    struct tally *kept = (struct tally *)&watched->record->words[meter->board.count];
    const double seconds =
        at_stop ? (double)(watched->region->last_stop - watched->region->started) / clock_rate()
                : 0;
    for (int e = 0; e < meter->set->count; e++) {
        if (!is_site_event(&meter->set->events[e]))
            continue;
        const struct tally sum = region_tally(watched->recorder, watched->region, e);
        *kept = at_stop ? tally_between(&meter->set->events[e], kept, &sum, seconds) : sum;
        kept++;
    }
}

static void begin_record(struct recorder *recorder, struct watched_region *watched)
{
    struct trace_buffer *trace = &recorder->watch->trace;
    if (UNLIKELY(!trace->is_full && !trace_has_room(trace, recorder->record_size)))
        grow_trace(recorder);
    watched->record = trace->is_full ? NULL : trace_append(trace, recorder->record_size);
    if (!watched->record)
        return;
    watched->record->watched = watched;
    for (int i = 0; i < recorder->meter.board.count; i++)
        watched->record->words[i] = watched->region->sums[i];
    if (recorder->sites)
        record_site_tallies(watched, false);
}

static void end_record(const struct recorder *recorder, const struct watched_region *watched)
{
    const struct region *region = watched->region;
    struct trace_record *record = watched->record;
    record->began += region->started; /* it holds minus what recorder_step_back moved that by */
    record->ended = region->last_stop;
    record->ticks = region->last_stop - region->started;
    for (int i = 0; i < recorder->meter.board.count; i++)
        record->words[i] = region->sums[i] - record->words[i];
    if (recorder->sites)
        record_site_tallies(watched, true);
}

void watch_start(struct recorder *recorder, struct region *region)
{
    struct watch *watch = recorder->watch;
    struct watched_region *watched = region_watched(recorder, region);
    if (UNLIKELY(sampler_has_news(&watch->sampler)))
        take_samples(recorder);
    if (watch->plan->trace.thread_bytes > 0)
        begin_record(recorder, watched);
    watched->earlier_open = watch->latest_open;
    watch->latest_open = watched;
}

void watch_stop(struct recorder *recorder, struct region *region)
{
    struct watch *watch = recorder->watch;
    struct watched_region *watched = region_watched(recorder, region);
    if (watched->record) {
        end_record(recorder, watched);
        watch->trace.finished++;
    } else {
        watch->trace.dropped += watch->trace.is_full;
    }
    if (UNLIKELY(sampler_has_news(&watch->sampler)))
        take_samples(recorder);
    struct watched_region **link = &watch->latest_open;
    while (*link != watched)
        link = &(*link)->earlier_open;
    *link = watched->earlier_open;
}

void trace_record_values(const struct trace_record *record, double seconds, struct value *values)
{
    const struct meter *meter = &record->watched->recorder->meter;
    const struct tally *of_site = (const struct tally *)&record->words[meter->board.count];
    for (int e = 0; e < meter->set->count; e++) {
        const struct tally tally =
            is_site_event(&meter->set->events[e])
                ? *of_site++
                : meter_tally(meter, e, record->words, seconds, record->ended);
        values[e] = tally_value(&tally);
    }
}

void watch_free(struct watch *watch)
{
    if (watch)
        trace_free(&watch->trace);
    free(watch);
}
