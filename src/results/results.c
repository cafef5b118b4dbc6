#include "results/results.h"

#include "base/wording.h"
#include "measure/region.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

_Static_assert(REGION_PATH_DEPTH >= 2 * REGION_MAX_DEPTH, "any path fits");

const struct reason reason_no_total = {
    -ENODATA,
    "threads on neighbouring cores see the same counts, so there is no total over several",
    "read each thread's own value, or mark the region in one thread"};
const struct reason reason_no_call = {-ENODATA, "the region has no finished call",
                                      "stop it before close"};
const struct reason reason_not_declared = {-ENODATA, "the program did not declare it",
                                           "call burette_marker_declare_work"};

void results_free(struct results *results)
{
    arena_free(&results->arena);
    *results = (struct results){0};
}

uint64_t results_count_calls(const struct results *results)
{
    uint64_t calls = 0;
    for (int g = 0; g < results->group_count; g++)
        for (size_t i = 0; i < results->groups[g].region_count; i++)
            calls += results->groups[g].regions[i].calls;
    return calls;
}

struct describer {
    struct result_group *group;
    struct arena *arena;
    int count;
    bool is_out_of_memory;
};

/* A copy of `text`, and of `suffix` after `mark` unless that is 0. */
static const char *own_text(struct describer *describer, const char *text, char mark,
                            const char *suffix)
{
    const size_t size = strlen(text) + strlen(suffix) + 2;
    char *copy = arena_alloc(describer->arena, size);
    if (copy)
        snprintf(copy, size, "%s%c%s", text, mark, suffix);
    describer->is_out_of_memory |= !copy;
    return copy ? copy : text;
}

static const char *own_text_if_any(struct describer *describer, const char *text)
{
    return text ? own_text(describer, text, 0, "") : NULL;
}

/* A name that is taken gets the figure's number within its quantity. */
static void add_figure(struct describer *describer, struct figure figure)
{
    struct result_group *group = describer->group;
    const int first = group->starts[figure.quantity];
    char number[16];
    snprintf(number, sizeof number, "%d", describer->count - first);
    for (int f = first; f < describer->count; f++)
        if (strcmp(group->figures[f].name, figure.name) == 0)
            figure.name = own_text(describer, figure.name, '#', number);
    group->figures[describer->count++] = figure;
}

/* LIKWID's groups count one event on many counters, so those are named EVENT:COUNTER. */
static void add_event_figure(struct describer *describer, const struct event_set *set, int index,
                             double floor)
{
    const struct event *event = &set->events[index];
    bool is_repeated = false;
    for (int e = 0; e < set->count && event->counter[0]; e++)
        is_repeated |= e != index && strcmp(set->events[e].name, event->name) == 0;
    add_figure(describer,
               (struct figure){
                   .quantity = QUANTITY_EVENT,
                   .name = own_text(describer, event->name, is_repeated ? ':' : 0, event->counter),
                   .unit = own_text_if_any(describer, event_unit(event)),
                   .floor = floor,
                   .scope = event_scope(event),
                   .is_level = event_is_level(event),
                   .has_no_total = event->has_no_total,
                   .is_counted = event->code_count > 0,
                   .step_seconds = event->code_count ? event->codes[0].update_seconds : 0});
}

struct figure seconds_figure(double floor)
{
    return (struct figure){QUANTITY_SECONDS, "seconds", "s", .floor = floor};
}

struct figure declared_figure(enum declared_figure which)
{
    static const char *const declared[DECLARED_FIGURES][2] = {
        [DECLARED_FLOPS] = {"flops", "FLOP"},
        [DECLARED_BYTES] = {"bytes", "B"},
        [DECLARED_FLOP_RATE] = {"flops_per_second", "FLOP/s"},
        [DECLARED_BYTE_RATE] = {"bytes_per_second", "B/s"},
        [DECLARED_INTENSITY] = {"flops_per_byte", "FLOP/B"},
    };
    return (struct figure){QUANTITY_DECLARED, declared[which][0], declared[which][1], .floor = NAN};
}

bool group_describe(struct result_group *group, const struct event_set *set, const double *floors,
                    struct arena *arena)
{
    const int metrics = event_set_metric_count(set), first_declared = 1 + set->count + metrics;
    struct describer describer = {.group = group, .arena = arena};
    const char *text = own_text(&describer, set->text, 0, "");
    *group = (struct result_group){
        .name = own_text(&describer, event_set_name(set), 0, ""),
        .description = set->file ? own_text_if_any(&describer, set->file->short_info)
                       : text[0] ? text
                                 : DEFAULT_DESCRIPTION,
        .text = text,
        .is_from_file = set->file != NULL,
        .figures =
            arena_alloc(arena, (size_t)(first_declared + DECLARED_FIGURES) * sizeof(struct figure)),
        .starts = {0, 1, 1 + set->count, first_declared, first_declared + DECLARED_FIGURES}};
    if (!group->figures)
        return false;

    add_figure(&describer, seconds_figure(floors ? floors[0] : NAN));
    for (int e = 0; e < set->count; e++)
        add_event_figure(&describer, set, e, floors ? floors[1 + e] : NAN);
    for (int m = 0; m < metrics; m++) {
        const struct group_metric *metric = &set->file->metrics[m];
        const char *caveat = metric->problem ? metric->problem : metric->miscount;
        add_figure(&describer,
                   (struct figure){QUANTITY_METRIC, own_text(&describer, metric->name, 0, ""), "",
                                   own_text_if_any(&describer, caveat), .floor = NAN});
    }
    for (enum declared_figure d = 0; d < DECLARED_FIGURES; d++)
        add_figure(&describer, declared_figure(d));
    for (int e = 0; e < set->count && !describer.is_out_of_memory; e++)
        if (event_caveat(&set->events[e]))
            describer.is_out_of_memory =
                !group_add_caveat(group, set, e, event_caveat(&set->events[e]), arena);
    return !describer.is_out_of_memory;
}

bool group_add_caveat(struct result_group *group, const struct event_set *set, int event,
                      const char *text, struct arena *arena)
{
    struct describer describer = {.group = group, .arena = arena};
    char later[512];
    snprintf(later, sizeof later, " %s", text);
    for (int f = 1 + event; f < group->starts[QUANTITY_DECLARED]; f++) {
        const int metric = f - group->starts[QUANTITY_METRIC];
        const char **caveat = &group->figures[f].caveat;
        if (f > 1 + event && (metric < 0 || !group_file_metric_uses(set->file, metric, event)))
            continue;
        if (!*caveat)
            *caveat = own_text_if_any(&describer, text);
        else if (!strstr(*caveat, text))
            *caveat = own_text(&describer, *caveat, ';', later);
    }
    return !describer.is_out_of_memory;
}

static struct value declared_value(double amount, double per)
{
    return per > 0 && !isnan(amount) ? (struct value){amount / per, 1, NULL}
                                     : value_missing(&reason_not_declared);
}

void group_derive_values(const struct result_group *group, const struct event_set *formulas,
                         struct value *values, int count, double seconds, double flops,
                         double bytes)
{
    static const struct reason no_formulas = {
        -ENODATA, "the rank that writes the report has another group of this name, or none",
        "read the metric's spread over ranks, or report each kind of host on its own communicator"};
    values[0] = isnan(seconds) ? value_missing(&reason_no_call) : (struct value){seconds, 1, NULL};
    FOR_FIGURES (f, group, QUANTITY_METRIC)
        values[f] = formulas ? values_to_metric(formulas, values + 1, seconds,
                                                f - group->starts[QUANTITY_METRIC])
                             : value_missing(&no_formulas);
    if (count == group->starts[QUANTITY_DECLARED])
        return;
    struct value *declared = values + group->starts[QUANTITY_DECLARED];
    declared[DECLARED_FLOPS] = declared_value(flops, 1);
    declared[DECLARED_BYTES] = declared_value(bytes, 1);
    declared[DECLARED_FLOP_RATE] = declared_value(flops, seconds);
    declared[DECLARED_BYTE_RATE] = declared_value(bytes, seconds);
    declared[DECLARED_INTENSITY] = declared_value(flops, bytes);
}

int region_member_count(const struct result_region *region)
{
    int count = region->rank_count;
    for (int i = 0; i < region->row_count; i++)
        count += region->rows[i].summed_threads ? region->rows[i].summed_threads : 1;
    return count;
}

struct spread region_spread(const struct result_region *region, int figure)
{
    if (region->over_ranks)
        return region->over_ranks[figure];
    struct spread spread = {0, NAN, NAN, NAN, -1};
    double sum = 0;
    for (int i = 0; i < region->row_count; i++) {
        const struct result_row *row = &region->rows[i];
        const double number = row->values[figure].number;
        if (isnan(number) || row->summed_threads)
            continue;
        if (spread.count++ == 0 || number > spread.max) {
            spread.max = number;
            spread.thread_of_max = row->thread;
        }
        spread.min = fmin(spread.min, number);
        sum += number;
        spread.mean = sum / spread.count;
    }
    return spread;
}

/* A job's spread has each rank's time once, however many of its threads made the calls. */
static double mean_call_seconds(const struct result_region *region)
{
    double sum = region->over_ranks ? region->over_ranks[0].mean * region->over_ranks[0].count : 0;
    for (int i = 0; i < region->row_count; i++)
        sum += region->rows[i].seconds;
    return fmax(sum / (double)region->calls, region->shortest_call);
}

double region_floor_share(const struct result_group *group, const struct result_region *region,
                          const struct result_row *row, int figure)
{
    if (region->stated && !row)
        return figure < group->starts[QUANTITY_METRIC] ? region->stated->floor_shares[figure] : 0;
    const double least = group->figures[figure].floor;
    const double calls = (double)(row ? row->calls : region->calls);
    if (isnan(least) || least <= 0 || calls == 0)
        return 0;
    const double per_call = row          ? row->values[figure].number / calls
                            : figure > 0 ? region->values[figure].number / calls
                                         : mean_call_seconds(region);
    return per_call > 0 && per_call <= 20 * least ? least / fmax(per_call, least) : 0;
}

int region_path(const struct result_region *region,
                const struct result_region *path[REGION_PATH_DEPTH])
{
    const int count = region->depth < REGION_PATH_DEPTH ? region->depth + 1 : REGION_PATH_DEPTH;
    for (int i = count; i-- > 0; region = region->parent)
        path[i] = region;
    return count;
}

struct thread_label row_label(const struct result_row *row)
{
    struct thread_label label;
    if (row->omp_thread < 0 && row->name)
        snprintf(label.text, sizeof label.text, "thread \"%.80s\"",
                 name_within(row->name, 20).text);
    else
        snprintf(label.text, sizeof label.text, "thread %d",
                 row->omp_thread < 0 ? row->thread : row->omp_thread);
    return label;
}

/* A metric has the very reason of the first input that it lacks. */
struct missing_metric group_missing_metric(const struct result_group *group, int figure)
{
    for (size_t i = 0; i < group->region_count; i++) {
        const struct value *values = group->regions[i].values;
        if (group->regions[i].calls == 0 || !values[figure].why)
            continue;
        FOR_FIGURES (f, group, QUANTITY_EVENT)
            if (values[f].why == values[figure].why)
                return (struct missing_metric){values[figure].why, group->figures[f].name};
        return (struct missing_metric){values[figure].why, NULL};
    }
    return (struct missing_metric){NULL, NULL};
}

const char *scope_name(enum event_scope scope)
{
    return scope == SCOPE_CPU       ? "cpu"
           : scope == SCOPE_SOCKET  ? "socket"
           : scope == SCOPE_MACHINE ? "machine"
                                    : "thread";
}

bool notes_agree(const struct result_note *a, const struct result_note *b)
{
    return a->kind == b->kind && strcmp(a->how.backend, b->how.backend) == 0 &&
           strcmp(a->how.mode, b->how.mode) == 0 && strcmp(a->how.path, b->how.path) == 0 &&
           strcmp(a->why.cause, b->why.cause) == 0;
}
