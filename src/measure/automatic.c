#include "measure/automatic.h"

#include "measure/closing_wait.h"
#include "measure/recorder.h"
#include "measure/recorder_fast.h"
#include "measure/region_tree.h"
#include "measure/sites.h"
#include "measure/tracer.h"

void automatic_begin_run(struct recorder *recorder)
{
    if (recorder->current != recorder->root)
        return;
    if (recorder->seat) {
        team_give_back(recorder, NULL);
        recorder->slot = &recorder->seat->slots[0].region;
    }
    recorder_start_here(recorder, site_of_run());
}

/* Takes the current call back, as if it had never begun. Its frame stays as it is. */
static void cancel_current(struct recorder *recorder)
{
    struct region *region = recorder->current;
    call_leave_clock(region, clock_ticks());
    if (recorder->shared)
        shared_call_drop(recorder->shared, region_shared_record(recorder, region),
                         path_clock_extra(region->clock));
    if (recorder->tracer)
        tracer_forget(recorder, region);
    if (recorder->seat)
        team_withdraw(region);
    region->tag->open = NULL;
    recorder->current = region->parent;
}

/* A program may start a marker in one parallel construct, and stop it in a later one. That call
 * belongs beside the construct and not in it. So it is begun anew there, with the counts that it
 * first began with. */
static void leave_under_open_markers(struct recorder *recorder, struct region *construct)
{
    enum { MOST_MOVED = 16 };
    const struct region *moved[MOST_MOVED];
    int count = 0;
    recorder_settle(recorder);
    for (team_give_back(recorder, NULL); recorder->current != construct && count < MOST_MOVED;
         team_give_back(recorder, NULL)) {
        moved[count++] = recorder->current;
        cancel_current(recorder);
    }
    recorder_stop(recorder, construct->tag->literal, TAG_TERMINATED);

    /* No probe here: it would be taken out of the parents, but not of the calls that move. */
    struct core_probes *const probes = recorder->probes;
    recorder->probes = NULL;

    /* Each takes the frame that its parent had, so the outermost comes first. */
    while (count > 0) {
        const struct region *old = moved[--count];
        if (recorder_start(recorder, old->tag->text, old->tag->length) != 0)
            continue;
        recorder_settle(recorder);
        struct frame *frame = recorder->current->frame;
        frame->started = old->frame->started;
        for (int i = 0; i < recorder->meter.raw.count; i++)
            frame->words[i] = old->frame->words[i];
    }
    recorder->probes = probes;
}

struct region *automatic_leave(struct recorder *recorder, const char *site)
{
    const struct tag *tag = recorder->current->tag;
    if (UNLIKELY(tag->literal != site))
        tag = recorder_find_tag(recorder, site, TAG_TERMINATED);
    if (UNLIKELY(!tag || !tag->open))
        return NULL;
    struct region *region = tag->depth == 0 ? tag->open : NULL;
    if (UNLIKELY(region != recorder->current) && region && !region->frame->is_detached &&
        site_kind(site) == BURETTE_KIND_CONSTRUCT)
        leave_under_open_markers(recorder, region);
    else
        recorder_stop(recorder, site, TAG_TERMINATED);
    return region;
}

static bool is_open_and_automatic(const struct region *region)
{
    const struct tag *tag = region->tag;
    return tag->open == region && kind_of_text(tag->literal) != BURETTE_KIND_MARKED;
}

/* The innermost first. */
static struct region *next_to_finish(const struct recorder *recorder)
{
    for (struct region *open = recorder->detached; open; open = open->frame->next_detached)
        if (open->frame->is_detached && is_open_and_automatic(open))
            return open;
    for (struct region *open = recorder->current; open; open = open->parent)
        if (is_open_and_automatic(open))
            return open;
    return NULL;
}

void automatic_finish(struct recorder *recorder, pid_t thread)
{
    closing_wait_settle(recorder);
    if (!next_to_finish(recorder))
        return;
    recorder_settle(recorder);
    uint64_t now;
    if (!thread) {
        meter_poll(&recorder->meter);
        now = meter_now(&recorder->meter);
    } else if (!meter_poll_from_afar(&recorder->meter, thread, &now)) {
        return;
    }
    for (struct region *region; (region = next_to_finish(recorder));)
        recorder_finish_in_place(recorder, region, now);
}
