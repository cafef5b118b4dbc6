#include "results/compare/observation.h"

#include "base/hash.h"
#include "base/text.h"
#include "results/findings/evidence.h"

#include <math.h>
#include <string.h>

/* Below this, the clock's steps and the markers' own time are much of a call. */
#define SHORTEST_BEST_CALL 10e-6

/* A few calm probes do not show that the core was calm for longer than the time between two. */
#define LONGEST_CALM_CALL 10e-3

static bool counts_instructions(const struct figure *event)
{
    static const char *const names[] = {"instructions",     "INSTR_RETIRED_ANY",
                                        "INST_RETIRED.ANY", "RETIRED_INSTRUCTIONS",
                                        "INST_RETIRED",     "PM_RUN_INST_CMPL"};
    /* A mode or a counter may follow the name; a unit mask would make it another event. */
    const size_t length = strcspn(event->name, ":");
    const char *rest = event->name + length;
    if (!figure_is_per_thread(event) ||
        (rest[strspn(rest, ":uk")] && !strstr(rest, ":FIXC") && !strstr(rest, ":PMC")))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(event->name, length, names[i]))
            return true;
    return false;
}

struct observer observer_of(const struct results *results, const struct result_group *group)
{
    const struct cpu_figure cpu = group_cpu_figure(group);
    struct observer observer = {results, cpu.is_exact ? cpu.index : -1, -1, 0};
    FOR_FIGURES (f, group, QUANTITY_EVENT)
        if (observer.instructions < 0 && counts_instructions(&group->figures[f]))
            observer.instructions = f;
    for (const struct result_note *note = group->notes; note; note = note->next)
        if (note->figure == observer.instructions && note->kind == NOTE_COUNTED)
            observer.counting |= hash_text(note->how.mode);
    return observer;
}

static double log_if_positive(double number)
{
    return number > 0 && isfinite(number) ? log(number) : NAN;
}

/* How long the run's threads waited for a CPU; NaN unless that is known of them all. */
static double queued_seconds(const struct results *results)
{
    const struct result_scheduling *scheduling = &results->census.scheduling;
    return scheduling->threads > 0 && scheduling->threads >= results->thread_count &&
                   results->rank_count <= 1
               ? scheduling->queued_seconds
               : NAN;
}

static double crowding_of(const struct results *results)
{
    const struct result_scheduling *scheduling = &results->census.scheduling;
    return scheduling->threads > 1 || results->thread_count > 1 || results->rank_count > 1
               ? log_if_positive(1 + scheduling->queued_seconds / scheduling->running_seconds)
               : NAN;
}

/* Whether other threads than its own were busy for long enough to have done some of its work. */
static bool may_have_helpers(const struct results *results, const struct result_region *region)
{
    const double of_members = (region_member_count(region) - 1) * results->seconds;
    return results->rank_count > 1 ||
           results->census.scheduling.other_threads_seconds - of_members > region->seconds / 4;
}

struct observation observe(const struct observer *observer, const struct result_region *region)
{
    const struct results *results = observer->results;
    const struct call_spread *call = &region->call_seconds;
    const double cpu =
        observer->cpu_time < 0 ? NAN : 1e-9 * region->values[observer->cpu_time].number;
    const double instructions =
        observer->instructions < 0 ? NAN : region->values[observer->instructions].number;
    const double calls = (double)region->calls, best = calls * call->min;
    const int members = region_member_count(region);

    /* The region queued for no longer than it was off its CPUs, nor than the whole run did. */
    const double off_cpu = cpu > region->thread_seconds ? 0 : region->thread_seconds - cpu;
    const double queued = fmax(fmin(off_cpu, queued_seconds(results)), 0);
    const double undisturbed =
        fmax(region->seconds - queued / fmax(members, 1), region->seconds / 20);

    /* What a region does on its CPUs says little if it mostly sleeps or waits. */
    const bool is_waiting =
        off_cpu - fmax(queued_seconds(results), 0) > OFF_CPU_SHARE * region->thread_seconds;
    const double slack = calls >= FEWEST_CALLS && call->min >= SHORTEST_BEST_CALL
                             ? log_if_positive(fmin(cpu, region->thread_seconds) / best)
                             : NAN;
    const struct result_scheduling *scheduling = &results->census.scheduling;
    const double probe = is_waiting ? NAN : log_if_positive(scheduling->probe_seconds);
    const double calm_probe = is_waiting || call->min > LONGEST_CALM_CALL
                                  ? NAN
                                  : log_if_positive(scheduling->calm_probe_seconds);
    const double own_slack =
        slack - fmin(PROBE_WEIGHT * fmax(probe - calm_probe, 0), MOST_CORE_SLOWDOWN);
    /* A fastest call that is longer than the mean CPU time of one was itself held up. */
    const bool has_best = cpu > 0 && slack > -0.02 && own_slack < M_LN2 && !is_waiting;

    return (struct observation){
        .figures = {[BY_SECONDS] = log_if_positive(region->seconds),
                    [BY_CPU_SECONDS] = is_waiting ? NAN : log_if_positive(cpu),
                    [BY_INSTRUCTIONS] = is_waiting ? NAN : log_if_positive(instructions),
                    [BY_BEST_SECONDS] = has_best ? log(best) : NAN},
        .calls = calls,
        .call_error = calls >= FEWEST_CALLS ? call->stddev / call->mean / sqrt(calls - 1) : NAN,
        .slack = slack < 0 ? 0 : slack,
        .own_slack = own_slack < 0 ? 0 : own_slack,
        .queueing = fmax(log_if_positive(region->seconds / undisturbed), 0),
        .crowding = crowding_of(results),
        .probe = probe,
        .calm_probe = calm_probe,
        .members = members,
        .counting = observer->counting,
        .has_helpers = may_have_helpers(results, region),
        .is_estimate = region->seconds_is_estimate,
        .is_snapshot = results->is_snapshot,
        .is_unfinished = region->unfinished.open + region->unfinished.dropped > 0};
}
