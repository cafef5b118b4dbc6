#include "results/compare/judge.h"

#include <math.h>

/* Runs that follow each other share the machine's clock rate, temperature and neighbours, so they
 * agree better than with a later one. No interval is narrower than this. */
#define LEAST_TIME_NOISE 0.05
#define LEAST_BEST_NOISE 0.08
#define LEAST_INSTRUCTION_NOISE 0.005

/* What an interrupt or a page fault may add to a region, however short. */
#define STRAY_SECONDS 20e-6
#define STRAY_INSTRUCTIONS 100

/* Between runs, where the baseline has only one. */
#define ASSUMED_NOISE 0.3

/* An interval that holds 1 and stays within this factor of it means "same". */
#define SAME_WITHIN 1.15

/* A region's calls are alike if their mean is within this factor of the fastest. */
#define ALIKE_WITHIN 1.25

/* A few runs may show only a part of what a neighbour does to a region. */
#define EFFECT_MARGIN 2

enum { GOOD_RUN_COUNT = 5 };

void history_add(struct history *history, const struct observation *earlier,
                 const struct observation *now)
{
    history->is_known = true;
    if (earlier->calls == 0)
        return;
    for (enum yardstick by = 0; by < YARDSTICKS; by++)
        if (by != BY_INSTRUCTIONS || earlier->counting == now->counting)
            moments_add(&history->figures[by], earlier->figures[by]);
    moments_add(&history->calls, earlier->calls);
    moments_add(&history->call_error, earlier->call_error);
    moments_add(&history->slack, earlier->slack);
    moments_add(&history->own_slack, earlier->own_slack);
    moments_add(&history->queueing, earlier->queueing);
    moments_add(&history->crowding, earlier->crowding);
    moments_add(&history->probe, earlier->probe);
    moments_add(&history->sharing, earlier->probe - earlier->calm_probe);
    best_calls_add(&history->best_calls, earlier);
    history->has_other_team |= earlier->members != now->members;
    history->has_estimate |= earlier->is_estimate;
    history->has_snapshot |= earlier->is_snapshot;
    history->has_unfinished |= earlier->is_unfinished;
}

/* Why an interval is wide. */
enum doubt_cause { DOUBT_RUNS, DOUBT_SHORT, DOUBT_QUEUEING, DOUBT_CALLS, DOUBT_CORE, DOUBT_CAUSES };

/* The logarithm of a ratio, and its interval. All three are NaN if the figure cannot be used. */
struct estimate {
    double ratio, low, high;
    double baseline;             /* that the ratio is to */
    double doubts[DOUBT_CAUSES]; /* what each adds to the interval */
};

/* Half of the prediction interval for one more run. NaN if there is too little to go by. */
static double noise_of_runs(const struct history *history, const struct observation *now,
                            const struct moments *runs)
{
    if (runs->count > 1)
        return moments_reach(runs);
    if (history->call_error.count == 0 || isnan(now->call_error))
        return NAN;
    const double calls = fmin(now->calls, history->calls.min);
    return hypot(ASSUMED_NOISE, t_quantile((int)fmin(calls, 1e6) - 1) *
                                    hypot(now->call_error, history->call_error.max));
}

static void widen(struct estimate *estimate, enum doubt_cause cause, double down, double up)
{
    estimate->low -= down;
    estimate->high += up;
    estimate->doubts[cause] += down + up;
}

/* By as much as this run was more disturbed than all earlier ones, or less; but by `most` at most.
 */
static void widen_by_excess(struct estimate *estimate, enum doubt_cause cause,
                            const struct moments *earlier, double now, double weight, double most)
{
    if (earlier->count == 0 || isnan(now))
        return;
    const double shift = weight * (now - fmin(fmax(now, earlier->min), earlier->max));
    widen(estimate, cause, fmin(fmax(shift, 0), most), fmin(fmax(-shift, 0), most));
}

static void widen_by_mean_probe(struct estimate *estimate, const struct history *history,
                                const struct observation *now)
{
    widen_by_excess(estimate, DOUBT_CORE, &history->probe, now->probe, PROBE_WEIGHT,
                    MOST_CORE_SLOWDOWN);
}

static bool calls_are_alike(const struct history *history)
{
    return history->own_slack.count > 0 && history->own_slack.min <= log(ALIKE_WITHIN);
}

/* How much slower than their fastest the baseline's calls were through noise, of which a later run
 * may have more or less. Calls that differ by design do so alike in every run. */
static double noise_of_calls(const struct history *history)
{
    const struct moments *slack = &history->slack;
    return slack->min < M_LN2 ? fmin(slack->mean, 3 * (slack->max - slack->min)) : 0;
}

static bool can_judge_by(const struct history *history, const struct observation *now,
                         enum yardstick by)
{
    /* Sums over threads do not tell whether more threads were faster. */
    return history->calls.count > 0 && history->figures[by].count == history->calls.count &&
           !isnan(now->figures[by]) && (by == BY_SECONDS || !history->has_other_team) &&
           (by != BY_BEST_SECONDS || calls_are_alike(history));
}

/* With the noise that every figure has. `runs` is half the interval that the baseline predicts. */
static struct estimate estimate_from(double baseline, double now, double runs, enum yardstick by)
{
    const double least = by == BY_INSTRUCTIONS   ? LEAST_INSTRUCTION_NOISE
                         : by == BY_BEST_SECONDS ? LEAST_BEST_NOISE
                                                 : LEAST_TIME_NOISE;
    const double stray = log1p((by == BY_INSTRUCTIONS ? STRAY_INSTRUCTIONS : STRAY_SECONDS) /
                               exp(fmin(baseline, now)));
    const double ratio = now - baseline, half = hypot(hypot(runs, stray), least);
    return (struct estimate){ratio,
                             ratio - half,
                             ratio + half,
                             baseline,
                             {[DOUBT_RUNS] = 2 * runs, [DOUBT_SHORT] = 2 * stray}};
}

static struct estimate estimate_by_instructions(const struct history *history,
                                                const struct observation *now)
{
    const struct moments *runs = &history->figures[BY_INSTRUCTIONS];
    return estimate_from(runs->mean, now->figures[BY_INSTRUCTIONS],
                         noise_of_runs(history, now, runs), BY_INSTRUCTIONS);
}

static struct estimate estimate_by_total_time(const struct history *history,
                                              const struct observation *now, enum yardstick by)
{
    const struct moments *runs = &history->figures[by];
    struct estimate estimate =
        estimate_from(runs->mean, now->figures[by],
                      hypot(noise_of_runs(history, now, runs), noise_of_calls(history)), by);
    widen_by_mean_probe(&estimate, history, now);
    /* A disturbance slows some calls, and more work slows all. */
    if (calls_are_alike(history))
        widen_by_excess(&estimate, DOUBT_CALLS, &history->slack, now->slack, 1, M_LN2);
    if (by == BY_SECONDS)
        widen(&estimate, DOUBT_QUEUEING, now->queueing, history->queueing.mean);
    if (by == BY_SECONDS && (now->is_estimate || history->has_estimate))
        widen(&estimate, DOUBT_RUNS, LEAST_TIME_NOISE, LEAST_TIME_NOISE);
    return estimate;
}

/* The fastest call may have moved towards the others, or away, with the whole as it was. So the gap
 * between them may leave the baseline's range only as far as a neighbour explains that. How much
 * one slows this region shows in how the gap varied with it. Without calm probes `share` is NaN,
 * which fmax turns into no excuse. */
static void widen_by_evenness(struct estimate *estimate, const struct history *history,
                              const struct observation *now)
{
    const struct moments *slack = &history->slack, *sharing = &history->sharing;
    const double effect = fmin(
        EFFECT_MARGIN * (slack->max - slack->min) / (sharing->max - sharing->min), PROBE_WEIGHT);
    const double share = sharing->count == slack->count ? now->probe - now->calm_probe : NAN;
    const double least = slack->min - effect * fmax(sharing->min - share, 0);
    const double most = slack->max + effect * fmax(share - sharing->max, 0);
    widen(estimate, DOUBT_CALLS, fmax(least - now->slack, 0), fmax(now->slack - most, 0));
}

static struct estimate estimate_by_best_call(const struct history *history,
                                             const struct observation *now)
{
    const struct moments runs = best_calls_when_calm(&history->best_calls);
    const double calm = best_calls_calm_probe(&history->best_calls);
    struct estimate estimate = estimate_from(runs.mean, now->figures[BY_BEST_SECONDS],
                                             noise_of_runs(history, now, &runs), BY_BEST_SECONDS);
    if (now->has_helpers || history->best_calls.has_helpers)
        widen(&estimate, DOUBT_RUNS, LEAST_TIME_NOISE, LEAST_TIME_NOISE);
    if (isnan(calm - now->calm_probe)) {
        widen(&estimate, DOUBT_RUNS, noise_of_calls(history) / 2, noise_of_calls(history) / 2);
        widen_by_mean_probe(&estimate, history, now);
    }
    widen(&estimate, DOUBT_CORE, core_slowdown(now->calm_probe, calm),
          core_slowdown(calm, now->calm_probe));
    widen_by_evenness(&estimate, history, now);
    return estimate;
}

static struct estimate estimate_by(const struct history *history, const struct observation *now,
                                   enum yardstick by)
{
    const struct moments *runs = &history->figures[by];
    if (!can_judge_by(history, now, by))
        return (struct estimate){NAN, NAN, NAN, runs->count > 0 ? runs->mean : NAN, {0}};
    struct estimate estimate = by == BY_INSTRUCTIONS   ? estimate_by_instructions(history, now)
                               : by == BY_BEST_SECONDS ? estimate_by_best_call(history, now)
                                                       : estimate_by_total_time(history, now, by);
    widen_by_excess(&estimate, DOUBT_QUEUEING, &history->crowding, now->crowding, 1, M_LN2);
    return estimate;
}

static double width_of(const struct estimate *estimate)
{
    return estimate->high - estimate->low;
}

static bool is_steady(const struct estimate *estimate)
{
    return width_of(estimate) <= 2 * log(SAME_WITHIN);
}

/* A figure shows a change only if the figures before it leave room for that change: more
 * instructions in the same time are no loss. */
static enum change change_by(const struct estimate *estimates, enum yardstick by)
{
    const struct estimate *own = &estimates[by];
    const enum change change = own->low > 0    ? CHANGE_SLOWER
                               : own->high < 0 ? CHANGE_FASTER
                                               : CHANGE_SAME;
    if (change == CHANGE_SAME)
        return by != BY_BEST_SECONDS && fmax(own->high, -own->low) <= log(SAME_WITHIN)
                   ? CHANGE_SAME
                   : CHANGE_UNSURE;
    for (const struct estimate *before = estimates; before < own; before++)
        if (change == CHANGE_SLOWER ? before->high < own->low : before->low > own->high)
            return CHANGE_UNSURE;
    return change;
}

/* The first figure that shows a change, and a steady one if several do; or else the first that
 * rules one out; or else the one that comes nearest to a verdict. */
static enum yardstick choose_figure(const struct estimate *estimates)
{
    enum yardstick changed = YARDSTICKS, same = YARDSTICKS, narrowest = BY_SECONDS;
    for (enum yardstick by = 0; by < YARDSTICKS; by++) {
        const enum change change = change_by(estimates, by);
        if (change == CHANGE_SLOWER || change == CHANGE_FASTER) {
            if (is_steady(&estimates[by]))
                return by;
            changed = changed < by ? changed : by;
        } else if (change == CHANGE_SAME) {
            same = same < by ? same : by;
        } else if (by != BY_BEST_SECONDS && estimates[by].low <= 0 && estimates[by].high >= 0 &&
                   width_of(&estimates[by]) < width_of(&estimates[narrowest])) {
            narrowest = by;
        }
    }
    return changed < YARDSTICKS ? changed : same < YARDSTICKS ? same : narrowest;
}

struct advice {
    const char *reason, *remedy;
};

/* What forbids any verdict, if anything does. */
static struct advice find_obstacle(const struct history *history, const struct observation *now)
{
    if (now->calls == 0 || history->calls.count == 0)
        return (struct advice){"this run or the baseline has no finished call of it",
                               "stop it before close"};
    if (now->is_unfinished || history->has_unfinished)
        return (struct advice){"it has open or dropped calls, which its figures lack",
                               "stop each call before the report"};
    if ((now->is_snapshot || history->has_snapshot) &&
        (history->calls.min != now->calls || history->calls.max != now->calls))
        return (struct advice){"a run had not ended, and the numbers of calls differ",
                               "compare the reports of runs that have ended"};
    return (struct advice){0};
}

static struct advice explain_doubt(const struct history *history, const struct estimate *estimate)
{
    static const struct advice advice[DOUBT_CAUSES] = {
        [DOUBT_RUNS] = {"the baseline's runs differ too much to tell",
                        "record more of them, on a quiet machine and with pinned threads"},
        [DOUBT_SHORT] = {"it is too short to tell", "let it run for a millisecond or more"},
        [DOUBT_QUEUEING] = {"threads may have had to wait for a CPU",
                            "run it on a quiet machine, or count task-clock or instructions"},
        [DOUBT_CALLS] = {"only some of its calls changed, as they do when a run is disturbed",
                         "run it again"},
        [DOUBT_CORE] = {"the core ran at another speed, as it does when another thread shares it",
                        "let it run for seconds, or count instructions"}};
    enum doubt_cause cause = DOUBT_RUNS;
    for (enum doubt_cause each = 0; each < DOUBT_CAUSES; each++)
        if (estimate->doubts[each] > estimate->doubts[cause])
            cause = each;
    if (cause == DOUBT_RUNS && history->calls.count < GOOD_RUN_COUNT)
        return (struct advice){"the baseline has too few runs of it to tell", "record five runs"};
    if (is_steady(estimate))
        return (struct advice){"the change is about as large as the noise",
                               "run it again, or record more baseline runs"};
    return advice[cause];
}

static double exp_if_finite(double logarithm)
{
    const double number = exp(logarithm);
    return isfinite(number) ? number : NAN;
}

struct region_comparison judge(const struct history *history, const struct observation *now)
{
    struct estimate estimates[YARDSTICKS];
    for (enum yardstick by = 0; by < YARDSTICKS; by++)
        estimates[by] = estimate_by(history, now, by);
    struct advice advice = find_obstacle(history, now);
    const enum yardstick by = advice.reason ? BY_SECONDS : choose_figure(estimates);
    const enum change verdict = !history->is_known ? CHANGE_NEW
                                : advice.reason    ? CHANGE_UNSURE
                                                   : change_by(estimates, by);
    if (advice.reason)
        estimates[by].low = estimates[by].high = NAN;
    else
        advice = explain_doubt(history, &estimates[by]);
    return (struct region_comparison){.verdict = verdict,
                                      .figure = by,
                                      .runs = history->calls.count,
                                      .baseline = exp(estimates[by].baseline),
                                      .value = exp(now->figures[by]),
                                      .ratio = exp_if_finite(estimates[by].ratio),
                                      .low = exp_if_finite(estimates[by].low),
                                      .high = exp_if_finite(estimates[by].high),
                                      .baseline_calls =
                                          history->calls.count > 0 ? history->calls.mean : NAN,
                                      .reason = verdict == CHANGE_UNSURE ? advice.reason : NULL,
                                      .remedy = verdict == CHANGE_UNSURE ? advice.remedy : NULL};
}
