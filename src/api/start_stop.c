/* A start and a stop, in each form of recorder_fast.h. */
#include "api/markers.h"
#include "measure/tag_filter.h"

#include <likwid.h>

static NOINLINE int start_general(const char *text, size_t length, struct recorder *recorder)
{
    const int result = recorder_start(recorder, text, length);
    thread_leave(marker_self);
    return result;
}

static NOINLINE int stop_general(const char *text, size_t length, struct recorder *recorder)
{
    const int result = recorder_stop(recorder, text, length);
    thread_leave(marker_self);
    return result;
}

/* These two take over once the tag has been matched, so that the fast forms need not keep it. */
static NOINLINE int enter_general(struct region *region, struct recorder *recorder)
{
    recorder_enter(recorder, region);
    thread_leave(marker_self);
    return 0;
}

static NOINLINE int leave_general(struct recorder *recorder)
{
    const int result = recorder_leave(recorder);
    thread_leave(marker_self);
    return result;
}

NOINLINE int marker_finish_unusual(struct region *region, struct recorder *recorder)
{
    call_note_unusual(recorder, region);
    thread_leave(marker_self);
    return 0;
}

/* Reading `self` anew is cheaper than saving a register for it, where they run short. */
static ALWAYS_INLINE int finish_in_form(struct marker_thread *self, enum recorder_form form)
{
    thread_leave(__builtin_constant_p(form) && !(form & FORM_MAPPED) ? self : marker_self);
    return 0;
}

static ALWAYS_INLINE int enter_in_form(struct recorder *recorder, struct marker_thread *self,
                                       struct region *region, enum recorder_form form)
{
    return LIKELY(recorder_enter_fast(recorder, region, form)) ? finish_in_form(self, form)
                                                               : enter_general(region, recorder);
}

static ALWAYS_INLINE int leave_in_form(struct recorder *recorder, struct marker_thread *self,
                                       enum recorder_form form)
{
    struct region *region = recorder->current;
    const enum stop_outcome outcome = recorder_leave_fast(recorder, region, form);
    if (UNLIKELY(outcome == STOP_DECLINED))
        return leave_general(recorder);
    if (UNLIKELY(outcome == STOP_UNUSUAL))
        return marker_finish_unusual(region, recorder);
    return finish_in_form(self, form);
}

static ALWAYS_INLINE int start_by_text(const char *text, size_t length, struct recorder *recorder,
                                       struct marker_thread *self, struct region **shortcut)
{
    struct region *region = recorder_guess(recorder, shortcut, text, length);
    return LIKELY(region) ? enter_in_form(recorder, self, region, recorder->form)
                          : start_general(text, length, recorder);
}

static ALWAYS_INLINE int stop_by_text(const char *text, size_t length, struct recorder *recorder,
                                      struct marker_thread *self)
{
    return LIKELY(tag_is(recorder->current->tag, text, length))
               ? leave_in_form(recorder, self, recorder->form)
               : stop_general(text, length, recorder);
}

static NOINLINE int start_in_any_form(const char *text, size_t length, struct recorder *recorder,
                                      struct marker_thread *self)
{
    if (recorder->form & FORM_GENERAL || (recorder->seat && !team_is_as_before(recorder)))
        return start_general(text, length, recorder);
    return start_by_text(text, length, recorder, self, recorder_shortcut(recorder, text));
}

static NOINLINE int stop_in_any_form(const char *text, size_t length, struct recorder *recorder,
                                     struct marker_thread *self)
{
    return stop_by_text(text, length, recorder, self);
}

static ALWAYS_INLINE bool is_known_to_be_left_out(const char *text, size_t length,
                                                  const struct recorder *recorder)
{
    const struct tag *tag = recorder->excluded ? *excluded_hint(recorder->excluded, text) : NULL;
    return LIKELY(tag && tag_is(tag, text, length));
}

static ALWAYS_INLINE int start_if_chosen(const char *text, size_t length, struct recorder *recorder,
                                         struct marker_thread *self)
{
    return is_known_to_be_left_out(text, length, recorder)
               ? finish_in_form(self, FORM_QUICK)
               : start_in_any_form(text, length, recorder, self);
}

static ALWAYS_INLINE int stop_if_chosen(const char *text, size_t length, struct recorder *recorder,
                                        struct marker_thread *self)
{
    return is_known_to_be_left_out(text, length, recorder)
               ? finish_in_form(self, FORM_QUICK)
               : stop_in_any_form(text, length, recorder, self);
}

int marker_finish_start(const char *text, size_t length, struct recorder *recorder,
                        struct marker_thread *self)
{
    return start_if_chosen(text, length, recorder, self);
}

int marker_finish_stop(const char *text, size_t length, struct recorder *recorder,
                       struct marker_thread *self)
{
    return stop_if_chosen(text, length, recorder, self);
}

static NOINLINE int start_by_string(const char *text, struct recorder *recorder,
                                    struct marker_thread *self, struct region **shortcut)
{
    return start_by_text(text, TAG_TERMINATED, recorder, self, shortcut);
}

static NOINLINE int stop_by_string(const char *text, struct recorder *recorder,
                                   struct marker_thread *self)
{
    return stop_by_text(text, TAG_TERMINATED, recorder, self);
}

/* Each form has its own code for a literal. Every other way out is a tail call, so that none saves
 * registers for the sake of another. */
static ALWAYS_INLINE int start_in_form(const char *text, struct recorder *recorder,
                                       struct marker_thread *self, enum recorder_form form)
{
    if (form & FORM_IN_TEAM && UNLIKELY(!team_is_as_before(recorder)))
        return start_general(text, TAG_TERMINATED, recorder);
    struct region **shortcut = recorder_shortcut(recorder, text), *region = *shortcut;
    if (UNLIKELY(!start_opens_by_literal(recorder, region, text)))
        return start_by_string(text, recorder, self, shortcut);
    return enter_in_form(recorder, self, region, form);
}

static ALWAYS_INLINE int stop_in_form(const char *text, struct recorder *recorder,
                                      struct marker_thread *self, enum recorder_form form)
{
    return LIKELY(recorder->current->tag->literal == text) ? leave_in_form(recorder, self, form)
                                                           : stop_by_string(text, recorder, self);
}

#define MARKER_IN_FORM(name, action, form)                                \
    static NOINLINE int name(const char *text, struct recorder *recorder, \
                             struct marker_thread *self)                  \
    {                                                                     \
        return action(text, recorder, self, form);                        \
    }
MARKER_IN_FORM(start_in_team, start_in_form, FORM_IN_TEAM)
MARKER_IN_FORM(start_mapped, start_in_form, FORM_MAPPED)
MARKER_IN_FORM(start_mapped_in_team, start_in_form, FORM_MAPPED_IN_TEAM)
MARKER_IN_FORM(stop_mapped, stop_in_form, FORM_MAPPED)
MARKER_IN_FORM(stop_mapped_in_team, stop_in_form, FORM_MAPPED_IN_TEAM)

static NOINLINE int start_in_other_form(const char *text, struct recorder *recorder,
                                        struct marker_thread *self)
{
    return start_if_chosen(text, TAG_TERMINATED, recorder, self);
}

static NOINLINE int stop_in_other_form(const char *text, struct recorder *recorder,
                                       struct marker_thread *self)
{
    return stop_if_chosen(text, TAG_TERMINATED, recorder, self);
}

/* A thread gets no `self` while markers are off. The hints let such a call return without taking a
 * branch, which saves it a quarter of its time and costs a measuring call next to nothing. */
static ALWAYS_INLINE bool is_off(const struct marker_thread *self)
{
    return LIKELY(!self) && LIKELY(atomic_load_explicit(&markers_are_off, memory_order_relaxed));
}

int likwid_markerStartRegion(const char *tag)
{
    struct marker_thread *self = marker_self;
    if (is_off(self))
        return 0;
    struct recorder *recorder = thread_enter(self);
    if (UNLIKELY(!recorder))
        return marker_call(recorder_start, tag, TAG_TERMINATED);
    const enum recorder_form form = recorder->form;
    return LIKELY(form == FORM_QUICK)     ? start_in_form(tag, recorder, self, FORM_QUICK)
           : LIKELY(form == FORM_IN_TEAM) ? start_in_team(tag, recorder, self)
           : form == FORM_MAPPED          ? start_mapped(tag, recorder, self)
           : form == FORM_MAPPED_IN_TEAM  ? start_mapped_in_team(tag, recorder, self)
                                          : start_in_other_form(tag, recorder, self);
}

int likwid_markerStopRegion(const char *tag)
{
    struct marker_thread *self = marker_self;
    if (is_off(self))
        return 0;
    struct recorder *recorder = thread_enter(self);
    if (UNLIKELY(!recorder))
        return marker_call(recorder_stop, tag, TAG_TERMINATED);
    const enum recorder_form form = recorder->form;
    /* FORM_QUICK shares the team's code, and writes `idle_slot`: that is cheaper than a branch. */
    return LIKELY(form <= FORM_IN_TEAM)  ? stop_in_form(tag, recorder, self, FORM_IN_TEAM)
           : form == FORM_MAPPED         ? stop_mapped(tag, recorder, self)
           : form == FORM_MAPPED_IN_TEAM ? stop_mapped_in_team(tag, recorder, self)
                                         : stop_in_other_form(tag, recorder, self);
}
