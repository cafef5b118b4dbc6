#include "measure/recorder.h"

#include "base/log.h"
#include "measure/core_probe.h"
#include "measure/extras.h"
#include "measure/overhead.h"
#include "measure/recorder_fast.h"
#include "measure/region_tree.h"
#include "measure/sites.h"
#include "measure/tag_filter.h"
#include "measure/tag_totals.h"
#include "measure/tracer.h"

#include <sched.h>
#include <stdlib.h>

enum { TAG_SHOWN_BYTES = 200 };

/* The shared clock then adds about 1% to a call. */
#define LONG_CALL_SECONDS 10e-6

/* That is 10 ms, so probes of the core take 0.03% of one thread's time. */
enum { LONG_CALLS_BETWEEN_PROBES = 1000 };

static int shown_length(size_t length)
{
    return length < TAG_SHOWN_BYTES ? (int)length : TAG_SHOWN_BYTES;
}

static void zero_region(const struct recorder *recorder, struct region *region)
{
    if (region->clocked_ticks > 0)
        path_clock_reset(region->clock, region->epoch);
    memset(&region->usual_range, 0, recorder->traced_offset - offsetof(struct region, usual_range));
    region_reset_extras(recorder, region);
    if (recorder->tracer)
        sample_counts_free(&region_traced(recorder, region)->samples);
}

/* Takes the current region off the path of parents, though it stays open. */
static int detach_current(struct recorder *recorder)
{
    struct region *region = recorder->current;
    if (!region->frame->is_private) {
        struct frame *own = overhead_alloc(recorder, recorder->frame_size, NULL);
        if (!own) {
            log_warning("a marker is ignored: out of memory");
            return -ENOMEM;
        }
        memcpy(own, region->frame, recorder->frame_size);
        region->frame->is_on_clock = false;
        region->frame = own;
        own->is_private = true;
    }
    struct frame *frame = region->frame;
    if (!frame->is_listed) {
        frame->next_detached = recorder->detached;
        recorder->detached = region;
    }
    frame->is_listed = frame->is_detached = true;
    if (recorder->seat)
        team_withdraw(region);
    recorder->current = region->parent;
    return 0;
}

/* Calls that overlap freely, as those of coroutines do, come in every order, and each order would
 * be a path of its own. So a tag that has outlasted a parent gets no new place inside another such.
 */
static bool would_only_overlap(const struct recorder *recorder, const struct tag *tag)
{
    return tag && tag->has_outlasted_parent && recorder->current->tag->has_outlasted_parent;
}

/* Where the serial code has the tag open, the team's leader enters it recursively. Its workers then
 * join that region, and do not make one inside it. */
static void leave_borrowed_twin(struct recorder *recorder, const struct tag_key *key)
{
    for (const struct region *each = recorder->current; each->tag->is_borrowed; each = each->parent)
        if (tag_has_key(each->tag, key))
            team_give_back(recorder, each->parent);
}

static ALWAYS_INLINE int find_or_add_region(struct recorder *recorder, struct tag_key key,
                                            struct tag *tag, struct region **region)
{
    leave_borrowed_twin(recorder, &key);
    while (UNLIKELY(!tag || !(*region = tree_find_region(recorder, tag)))) {
        const int err = would_only_overlap(recorder, tag) ? detach_current(recorder)
                                                          : tree_add_region(recorder, key, &tag);
        if (err)
            return err;
    }
    if (UNLIKELY((*region)->archived_in)) {
        if (region_is_stale(*region))
            zero_region(recorder, *region);
        region_unarchive(recorder, *region);
    }
    recorder_learn(recorder, key.text, *region);
    return 0;
}

static ALWAYS_INLINE void follow_team(struct recorder *recorder)
{
    if (recorder->seat && UNLIKELY(!team_is_as_before(recorder)))
        team_follow(recorder);
}

int recorder_register(struct recorder *recorder, const char *text, size_t length)
{
    recorder_settle(recorder);
    follow_team(recorder);
    struct tag_key key;
    struct region *region;
    if (!tag_key_make(&key, text, length))
        return tag_refuse(text, length);
    struct tag *tag = tree_find_tag(recorder, &key);
    if (!tag && recorder_excludes(recorder, &key))
        return 0;
    return would_only_overlap(recorder, tag) ? 0 : find_or_add_region(recorder, key, tag, &region);
}

static NOINLINE void probe_core(struct recorder *recorder)
{
    if (!core_probes_claim(recorder->probes, LONG_CALLS_BETWEEN_PROBES * recorder->long_call))
        return;
    const struct overhead overhead = overhead_begin(recorder);
    core_probes_take(recorder->probes);
    overhead_end(recorder, overhead);
}

/* Counters are read before the clock at a start and after it at a stop, so that the time that
 * reading takes stays out of the region. */
static void enter_region(struct recorder *recorder, struct region *region)
{
    const struct raw_counts *raw = &recorder->meter.raw;
    struct frame *frame = region->frame;
    const bool is_long = region_expects_long_call(region);
    const bool may_be_fast = !is_long && !(recorder->form & FORM_GENERAL);
    /* The region's last stop stands in for the time, which saves reading the clock. */
    if (recorder->probes &&
        UNLIKELY(region->calls == 0 || core_probes_are_due(recorder->probes, region->last_stop)))
        probe_core(recorder);
    if (recorder->meter.can_be_steady && (may_be_fast || recorder->meter.polled) &&
        !steady_holds(&recorder->meter.steady))
        meter_renew(&recorder->meter);
    if (may_be_fast && recorder_enter_fast(recorder, region, recorder->form))
        return;

    const int team = is_long ? team_size(recorder) : 0;
    if (is_long) {
        const int host_errno = errno;
        recorder->cpu = sched_getcpu();
        errno = host_errno;
    }
    struct trace_record *record = recorder->tracer ? tracer_start(recorder, region) : NULL;
    if (recorder->seat)
        team_publish(frame->slot = recorder->slot, region, frame);
    if (recorder->shared)
        shared_call_begin(recorder->shared, region_shared_record(recorder, region),
                          path_clock_extra(region->clock));
    meter_poll(&recorder->meter);
    region_open(recorder, region, frame, meter_now(&recorder->meter));
    for (int i = 0; i < raw->count; i++)
        frame->words[i] = *raw->addresses[i];
    if (is_long)
        call_enter_clock(region, team);
    if (record)
        record->began = frame->started;
}

static NOINLINE int start_by_text(struct recorder *recorder, const char *text, size_t length)
{
    struct tag_key key;
    if (!tag_key_make(&key, text, length))
        return tag_refuse(text, length);
    struct tag *tag = tree_find_tag(recorder, &key);
    if (!tag && recorder_excludes(recorder, &key))
        return 0;
    if (tag && UNLIKELY(tag->open)) {
        tag->reentries++;
        tag->depth++;
        return 0;
    }
    struct region *region;
    const int err = find_or_add_region(recorder, key, tag, &region);
    if (!err)
        enter_region(recorder, region);
    return err;
}

int recorder_start(struct recorder *recorder, const char *text, size_t length)
{
    recorder_settle(recorder);
    follow_team(recorder);
    struct region *region =
        recorder_guess(recorder, recorder_shortcut(recorder, text), text, length);
    if (UNLIKELY(!region))
        return start_by_text(recorder, text, length);
    enter_region(recorder, region);
    return 0;
}

int recorder_start_here(struct recorder *recorder, const char *text)
{
    recorder_settle(recorder);
    return start_by_text(recorder, text, TAG_TERMINATED);
}

void recorder_enter(struct recorder *recorder, struct region *region)
{
    recorder_settle(recorder);
    enter_region(recorder, region);
}

/* The clock, with all counts as they are then. */
static ALWAYS_INLINE uint64_t read_at_stop(struct recorder *recorder)
{
    const uint64_t now = meter_now(&recorder->meter);
    /* A call that ends after an event was lost has no value for it. */
    return LIKELY(meter_poll(&recorder->meter)) ? now : clock_ticks();
}

static ALWAYS_INLINE void count_call(struct recorder *recorder, struct region *region, uint64_t now)
{
    const struct raw_counts *raw = &recorder->meter.raw;
    for (int i = 0; i < raw->count; i++)
        region->sums[i] += *raw->addresses[i] - region->frame->words[i];
    if (region_close(region, now, now - region->frame->started) == STOP_UNUSUAL)
        call_note_unusual(recorder, region);
    if (recorder->shared)
        shared_call_end(recorder->shared, region_shared_record(recorder, region),
                        path_clock_extra(region->clock), now - region->frame->started);
}

static ALWAYS_INLINE void leave_region(struct recorder *recorder, struct region *region,
                                       uint64_t now)
{
    count_call(recorder, region, now);
    if (recorder->tracer)
        tracer_stop(recorder, region);
}

void recorder_finish_in_place(struct recorder *recorder, struct region *region, uint64_t now)
{
    count_call(recorder, region, now);
    region->tag->reentries = region->tag->depth = 0;
    if (recorder->tracer)
        tracer_finish(recorder, region);
}

static NOINLINE int stop_by_text(struct recorder *recorder, const char *text, size_t length,
                                 uint64_t now)
{
    struct tag_key key;
    if (!tag_key_make(&key, text, length))
        return tag_refuse(text, length);
    struct tag *tag = tree_find_tag(recorder, &key);
    if (!tag && recorder_excludes(recorder, &key))
        return 0;
    if (!tag || !tag->open) {
        recorder->unmatched_stops++;
        log_warning("region \"%.*s\" was stopped without being started; start and stop it on the "
                    "same thread",
                    shown_length(key.length), text);
        return -EFAULT;
    }
    if (tag->depth > 0) {
        tag->depth--;
        return 0;
    }

    struct region *region = tag->open;
    if (!region->frame->is_detached) {
        const size_t memory = recorder->arena.total;
        while (recorder->current != region) {
            if (recorder->current->tag->is_borrowed) {
                team_give_back(recorder, NULL);
                continue;
            }
            recorder->current->tag->has_outlasted_parent = true;
            if (detach_current(recorder))
                return -ENOMEM;
        }
        if (recorder->arena.total != memory) /* The time of allocating has moved its start. */
            now = read_at_stop(recorder);
        recorder->current = region->parent;
        if (recorder->seat)
            team_withdraw(region);
    }
    region->frame->is_detached = false;
    leave_region(recorder, region, now);
    if (tag->reentries > 0)
        region_add_recursive_calls(recorder, region, tag->reentries);
    tag->reentries = 0;
    return 0;
}

int recorder_leave(struct recorder *recorder)
{
    const uint64_t now = read_at_stop(recorder);
    recorder_settle(recorder);
    struct region *region = recorder->current;
    if (UNLIKELY(region->tag->reentries))
        return stop_by_text(recorder, region->tag->text, region->tag->length, now);
    recorder->current = region->parent;
    if (recorder->seat)
        team_withdraw(region);
    leave_region(recorder, region, now);
    return 0;
}

int recorder_stop(struct recorder *recorder, const char *text, size_t length)
{
    if (LIKELY(tag_is(recorder->current->tag, text, length)))
        return recorder_leave(recorder);
    const uint64_t now = read_at_stop(recorder);
    recorder_settle(recorder);
    return stop_by_text(recorder, text, length, now);
}

int recorder_reset(struct recorder *recorder, const char *text, size_t length)
{
    struct tag_key key;
    if (!tag_key_make(&key, text, length))
        return tag_refuse(text, length);
    struct tag *tag = tree_find_tag(recorder, &key);
    if (!tag && recorder_excludes(recorder, &key))
        return 0;
    if (!tag || tag->open) {
        log_warning("region \"%.*s\" is not reset: it is %s", shown_length(key.length), text,
                    tag ? "open; stop it first" : "unknown to this thread");
        return -EFAULT;
    }
    tag_archive_idle(recorder, tag);
    tag_reset_archive(recorder, tag);
    for (struct region *region = tag->regions; region; region = region->next_of_tag)
        zero_region(recorder, region);
    return 0;
}

static void abandon_call(struct recorder *recorder, struct region *region, const char *occasion)
{
    struct tag *tag = region->tag;
    if (tag->open != region) /* automatic_finish has ended it */
        return;
    const bool is_marked = kind_of_text(tag->literal) == BURETTE_KIND_MARKED;
    if (is_marked && tag->reentries > 0)
        log_warning("region \"%.200s\" was still open at %s, so its last %llu calls are not "
                    "counted; a start with no stop makes all later ones recursive, so stop it "
                    "on every path",
                    tag->text, occasion, (unsigned long long)tag->reentries + 1);
    else if (is_marked)
        log_warning("region \"%.200s\" was still open at %s, so its last call is not counted; "
                    "stop it before then",
                    tag->text, occasion);
    const uint64_t now = clock_ticks();
    if (!region->first_start)
        region->first_start = region->frame->started;
    call_leave_clock(region, now);
    if (recorder->shared)
        shared_call_drop(recorder->shared, region_shared_record(recorder, region),
                         path_clock_extra(region->clock));
    region_drop_calls(recorder, region, 1 + tag->reentries, now - region->frame->started);
    tag->open = NULL;
    tag->reentries = tag->depth = 0;
}

void recorder_abandon_open(struct recorder *recorder, const char *occasion)
{
    recorder_settle(recorder);
    for (team_give_back(recorder, NULL); recorder->current != recorder->root;
         team_give_back(recorder, NULL)) {
        abandon_call(recorder, recorder->current, occasion);
        if (recorder->seat)
            team_withdraw(recorder->current);
        recorder->current = recorder->current->parent;
    }
    for (struct region *region; (region = recorder->detached);) {
        if (region->frame->is_detached)
            abandon_call(recorder, region, occasion);
        region->frame->is_listed = region->frame->is_detached = false;
        recorder->detached = region->frame->next_detached;
    }
    if (recorder->tracer)
        recorder->tracer->latest_open = NULL;
}

static enum recorder_form form_for(struct meter *meter)
{
    if (!meter->can_be_steady)
        return FORM_GENERAL;
    if (meter->polled)
        return FORM_MAPPED;
    meter_renew(meter);
    return meter->steady.sign_count > QUICK_SIGNS ? FORM_MAPPED : FORM_QUICK;
}

static void lay_out(struct recorder *recorder, struct shared_meters *shared, struct tracer *tracer)
{
    const struct raw_counts *raw = &recorder->meter.raw;
    recorder->slot = &recorder->idle_slot;
    recorder->shared = shared;
    recorder->tracer = tracer;
    recorder->omp_thread = recorder->cpu = -1;
    recorder->long_call = (uint64_t)(LONG_CALL_SECONDS * clock_rate());
    recorder->form = shared || tracer ? FORM_GENERAL : form_for(&recorder->meter);

    const size_t words = (size_t)raw->count;
    recorder->shared_record_offset = sizeof(struct region) + words * sizeof(uint64_t);
    recorder->frame_size = sizeof(struct frame) + words * sizeof(uint64_t);
    recorder->traced_offset =
        recorder->shared_record_offset + (shared ? shared_record_size(shared) : 0);
    recorder->region_size = recorder->traced_offset + (tracer ? sizeof(struct traced_region) : 0);
    recorder->record_size = trace_record_size(recorder->meter.set, raw->count);
}

struct recorder *recorder_create(const struct event_set *set, struct shared_meters *shared,
                                 struct tracer *tracer, struct path_clocks *clocks,
                                 struct tag_filter *filter)
{
    struct recorder *recorder = alloc_resident(sizeof *recorder);
    if (!recorder)
        return NULL;
    recorder->clocks = clocks;
    int err = meter_open(&recorder->meter, set, (struct target){TARGET_THREAD, 0},
                         SCOPE_TASK | SCOPE_THREAD);
    if (!err) {
        lay_out(recorder, shared, tracer);
        err = tree_add_root(recorder);
    }
    if (!err && filter)
        err = recorder_set_filter(recorder, filter);
    if (!err)
        return recorder;
    meter_close(&recorder->meter, false);
    recorder_free(recorder);
    return NULL;
}

/* Some addresses still point into the lender's CPU time, which nothing refreshes meanwhile. */
struct recorder *recorder_borrow(const struct recorder *lender)
{
    struct recorder *borrower = alloc_resident(sizeof *borrower);
    if (!borrower)
        return NULL;
    borrower->meter = lender->meter;
    lay_out(borrower, NULL, NULL);
    borrower->form = lender->form & (FORM_MAPPED | FORM_GENERAL);
    if (tree_add_root(borrower) == 0)
        return borrower;
    recorder_give_back(borrower);
    return NULL;
}

void recorder_give_back(struct recorder *borrower)
{
    if (!borrower)
        return;
    borrower->meter = (struct meter){0};
    recorder_free(borrower);
}

void recorder_free(struct recorder *recorder)
{
    for (struct region *region = recorder->root; region && recorder->tracer; region = region->next)
        sample_counts_free(&region_traced(recorder, region)->samples);
    meter_free(&recorder->meter);
    if (recorder->excluded)
        hash_table_free(&recorder->excluded->all);
    hash_table_free(&recorder->extras);
    hash_table_free(&recorder->tags);
    hash_table_free(&recorder->regions);
    arena_free(&recorder->arena);
    free(recorder);
}
