#include "results/compare/best_calls.h"

#include <math.h>

/* A probe that is slower by up to this may show only a lower clock rate, which slows nothing more
 * than it does the probe. The rest is taken for a neighbour. */
#define CLOCK_RATE_RANGE 0.1

/* A neighbour that slowed even a run's calmest probes by a fifth has been seen to halve a loop's
 * speed. */
#define NEIGHBOUR_WEIGHT 8

void best_calls_add(struct best_calls *calls, const struct observation *run)
{
    const struct best_call call = {run->figures[BY_BEST_SECONDS], run->probe, run->calm_probe};
    if (isnan(call.figure) || calls->count == MOST_BEST_CALLS)
        return;
    calls->has_helpers |= run->has_helpers;
    int i = calls->count++;
    for (; i > 0 && calls->runs[i - 1].figure > call.figure; i--)
        calls->runs[i] = calls->runs[i - 1];
    calls->runs[i] = call;
}

double best_calls_calm_probe(const struct best_calls *calls)
{
    struct moments probes = {0};
    for (int i = 0; i < calls->count; i++)
        moments_add(&probes, calls->runs[i].calm_probe);
    return probes.count == calls->count ? probes.min : NAN;
}

/* The slowest quarter are left out if they ran beside a neighbour. What differs between runs for
 * any other reason, such as their layout in memory, thus stays in the spread; and so does all
 * that other cores may have added. */
struct moments best_calls_when_calm(const struct best_calls *calls)
{
    const double calm = calls->has_helpers ? NAN : best_calls_calm_probe(calls);
    int count = calls->count;
    while (count > calls->count - calls->count / 4 &&
           calls->runs[count - 1].probe - calm > CLOCK_RATE_RANGE)
        count--;
    struct moments figures = {0};
    for (const struct best_call *run = calls->runs; run < calls->runs + count; run++)
        moments_add(&figures,
                    fmax(run->figure - fmin(fmax(run->calm_probe - calm, 0), CLOCK_RATE_RANGE),
                         calls->runs[0].figure));
    return figures;
}

double core_slowdown(double probe, double other)
{
    const double excess = fmax(probe - other, 0);
    return fmin(excess + (NEIGHBOUR_WEIGHT - 1) * fmax(excess - CLOCK_RATE_RANGE, 0),
                MOST_CORE_SLOWDOWN);
}
