/* The statistics: whether one run of a region lies outside what its earlier runs predict.
 * docs/comparing.md explains the method. */
#ifndef BURETTE_RESULTS_COMPARE_JUDGE_H
#define BURETTE_RESULTS_COMPARE_JUDGE_H

#include "results/compare/best_calls.h"

/* A region's earlier runs. All zeros is none. */
struct history {
    bool is_known; /* some run has the region, if only for those inside it */
    struct moments figures[YARDSTICKS], calls, call_error, slack, own_slack, queueing, crowding,
        probe;
    struct moments sharing; /* the mean probe over the calm one */
    struct best_calls best_calls;
    bool has_other_team, has_estimate, has_snapshot, has_unfinished;
};

/* `now` is the run that will be judged. */
void history_add(struct history *history, const struct observation *earlier,
                 const struct observation *now);

struct region_comparison judge(const struct history *history, const struct observation *now);

#endif
