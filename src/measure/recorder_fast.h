/* The hot path, which is inlined into the marker calls.
 *
 * A call that lies wholly in one steady time (steady.h) changes no word but those of registers and
 * timers. So the fast forms check that it is steady, and leave all other words alone. They call
 * nothing, and decline what they cannot do. recorder.c has the general form, which first settles
 * the calls that they left open: it gives those the words that they began with. */
#ifndef BURETTE_MEASURE_RECORDER_FAST_H
#define BURETTE_MEASURE_RECORDER_FAST_H

#include "base/text_match.h"
#include "measure/call_times.h"
#include "measure/team.h"

static ALWAYS_INLINE struct region **recorder_shortcut(struct recorder *recorder,
                                                       const void *address)
{
    return &recorder->shortcuts[shortcut_index((uintptr_t)address + (uintptr_t)recorder->current)];
}

static ALWAYS_INLINE bool tag_is(const struct tag *tag, const char *text, size_t length)
{
    if (length != TAG_TERMINATED)
        return length == tag->length && text && bytes_match(text, tag->text, length);
    return LIKELY(text == tag->literal) || (text && text_matches(text, tag->text, tag->length));
}

/* Whether a start of `text` opens `region`, and is no recursion. */
static ALWAYS_INLINE bool start_opens(const struct recorder *recorder, const struct region *region,
                                      const char *text, size_t length)
{
    return LIKELY(region->parent == recorder->current) && LIKELY(!region->tag->open) &&
           LIKELY(tag_is(region->tag, text, length));
}

/* The same for a literal only, which needs so few registers that a marker saves none. */
static ALWAYS_INLINE bool start_opens_by_literal(const struct recorder *recorder,
                                                 const struct region *region, const char *text)
{
    return LIKELY(region->tag->literal == text) && LIKELY(region->parent == recorder->current) &&
           LIKELY(!region->tag->open);
}

/* The region that a start of `text` opens, or NULL if no shortcut knows it. A buffer that is given
 * one name after another mostly gets them in the same order, so the second guess is whatever took
 * the first one's place last time. */
static ALWAYS_INLINE struct region *
recorder_guess(struct recorder *recorder, struct region **shortcut, const char *text, size_t length)
{
    struct region *region = *shortcut;
    if (LIKELY(start_opens(recorder, region, text, length)))
        return region;
    region = *recorder_shortcut(recorder, region);
    return start_opens(recorder, region, text, length) ? *shortcut = region : NULL;
}

static inline void recorder_learn(struct recorder *recorder, const char *text,
                                  struct region *region)
{
    struct region **shortcut = recorder_shortcut(recorder, text);
    *recorder_shortcut(recorder, *shortcut) = region;
    *shortcut = region;
}

static ALWAYS_INLINE void region_open(struct recorder *recorder, struct region *region,
                                      struct frame *frame, uint64_t now)
{
    region->tag->open = recorder->current = region;
    frame->started = now;
}

/* What became of a stop. */
enum stop_outcome {
    STOP_DECLINED,
    STOP_DONE,
    STOP_UNUSUAL, /* done, but for call_note_unusual */
};

static ALWAYS_INLINE enum stop_outcome region_close(struct region *region, uint64_t now,
                                                    uint64_t ticks)
{
    region->tag->open = NULL;
    region->calls++;
    region->ticks += ticks;
    region->last_stop = now;
    if (UNLIKELY(ticks - region->shortest >= region->usual_range))
        return STOP_UNUSUAL;
    if (UNLIKELY(__builtin_add_overflow(region->squares[0], ticks * ticks, &region->squares[0])))
        region->squares[1]++;
    return STOP_DONE;
}

/* Here and below, `form` is the recorder's, and best a constant. Registers are read before the
 * clock at a start and after it at a stop, to keep their slow reads out of the time.
 *
 * The frame is free to be written, even if it then declines: no region of that depth is open. */
static ALWAYS_INLINE bool recorder_enter_fast(struct recorder *recorder, struct region *region,
                                              enum recorder_form form)
{
    const struct steady *steady = &recorder->meter.steady;
    struct frame *frame = region->frame;
    if (UNLIKELY(region_expects_long_call(region)))
        return false;
    if (form & FORM_MAPPED && !steady_read_registers(steady, frame->words))
        return false;
    const uint64_t now = clock_cpu_counter();
    if (!steady_holds_at(steady, now))
        return false;
    region_open(recorder, region, frame, now);
    frame->is_unsettled = true;
    if (form & FORM_IN_TEAM)
        team_publish(recorder->slot, region, frame);
    return true;
}

/* Stops `region`, which is the current one, and whose tag the caller has matched. A call that is
 * unsettled is of this steady time, and has no recursion to account for. */
static ALWAYS_INLINE enum stop_outcome
recorder_leave_fast(struct recorder *recorder, struct region *region, enum recorder_form form)
{
    struct steady *steady = &recorder->meter.steady;
    struct frame *frame = region->frame;
    if (UNLIKELY(!frame->is_unsettled))
        return STOP_DECLINED;
    const uint64_t now = clock_cpu_counter();
    if (!steady_holds_at(steady, now))
        return STOP_DECLINED;
    const uint64_t ticks = now - frame->started;
    if (form & FORM_MAPPED && !steady_add_call(steady, frame->words, ticks, region->sums))
        return STOP_DECLINED;
    frame->is_unsettled = false;
    recorder->current = region->parent;
    if (form & FORM_IN_TEAM)
        atomic_store_explicit(recorder->slot, frame->slot_before, memory_order_release);
    return region_close(region, now, ticks);
}

#endif
