/* The marker calls for a tag of known length that need not end in a NUL, as Fortran's. */
#ifndef BURETTE_API_MARKERS_H
#define BURETTE_API_MARKERS_H

#include "api/marker_run.h"
#include "api/marker_thread.h"
#include "measure/recorder_fast.h"

typedef int marker_action(struct recorder *recorder, const char *text, size_t length);

/* Does an action, such as recorder_register, on the calling thread's recorder, joining the run if
 * need be. Here and below, `length` may be TAG_TERMINATED. */
int marker_call(marker_action *action, const char *text, size_t length);

/* What a start or stop does once its quick form has declined; the thread is still `busy`. */
int marker_finish_start(const char *text, size_t length, struct recorder *recorder,
                        struct marker_thread *self);
int marker_finish_stop(const char *text, size_t length, struct recorder *recorder,
                       struct marker_thread *self);

/* Every other way out is a tail call, which keeps the quick path free of a stack frame. */
static ALWAYS_INLINE int marker_start(const char *text, size_t length)
{
    struct marker_thread *self = marker_self;
    struct recorder *recorder = marker_thread_enter(self);
    if (UNLIKELY(!recorder))
        return marker_call(recorder_start, text, length);
    if (UNLIKELY(!recorder_start_quick(recorder, text, length)))
        return marker_finish_start(text, length, recorder, self);
    marker_thread_leave(self);
    return 0;
}

static ALWAYS_INLINE int marker_stop(const char *text, size_t length)
{
    struct marker_thread *self = marker_self;
    struct recorder *recorder = marker_thread_enter(self);
    if (UNLIKELY(!recorder))
        return marker_call(recorder_stop_general, text, length);
    if (UNLIKELY(!recorder_stop_quick(recorder, text, length)))
        return marker_finish_stop(text, length, recorder, self);
    marker_thread_leave(self);
    return 0;
}

void marker_get(const char *text, size_t length, int *event_count, double *events, double *seconds,
                int *calls);

#endif
