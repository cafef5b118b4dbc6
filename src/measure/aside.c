#include "measure/aside.h"

#include "measure/recorder_fast.h"

/* The root, which is never started, holds the measurement. */
struct aside recorder_step_aside(struct recorder *recorder)
{
    const struct board *board = &recorder->meter.board;
    const int host_errno = errno;
    const uint64_t began = recorder_now(recorder);
    meter_poll(&recorder->meter);
    for (int i = 0; i < board->count; i++)
        recorder->root->frame->words[i] = *board->taps[i];
    return (struct aside){began, host_errno};
}

static void move_start(const struct recorder *recorder, struct region *open, uint64_t ticks)
{
    if (!open->first_start) /* its span begins where it really did */
        open->first_start = open->started;
    open->started += ticks;
    for (int i = 0; i < recorder->meter.board.count; i++)
        open->frame->words[i] += recorder->root->sums[i];
}

void recorder_step_back(struct recorder *recorder, struct aside aside)
{
    const struct board *board = &recorder->meter.board;
    struct region *root = recorder->root;
    meter_poll(&recorder->meter);
    const uint64_t spent = recorder_now(recorder) - aside.began;
    for (int i = 0; i < board->count; i++)
        root->sums[i] = *board->taps[i] - root->frame->words[i];
    errno = aside.host_errno;

    if (!recorder->watch) {
        for (struct region *open = recorder->current; open != root; open = open->parent)
            move_start(recorder, open, spent);
        return;
    }
    for (struct watched_region *open = recorder->watch->latest_open; open;
         open = open->earlier_open) {
        if (!open->region->tag->open) /* it is just being stopped */
            continue;
        move_start(recorder, open->region, spent);
        if (open->record)
            open->record->began -= spent;
    }
}
