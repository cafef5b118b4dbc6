/* The marker calls for a tag of known length that need not end in a NUL, as Fortran's. */
#ifndef BURETTE_API_MARKERS_H
#define BURETTE_API_MARKERS_H

#include "measure/recorder.h"
#include "measure/recorder_fast.h"
#include "runtime/markers.h"
#include "runtime/threads.h"

/* Like thread_enter, but it initialises the library, joins the run and waits out a pause if need
 * be. Returns 0; -EFAULT after close; -EBUSY if it interrupted the library; or -ENOMEM. */
int marker_enter(struct recorder **recorder);

/* The same for a call that only looks: NULL unless the thread has joined the run already. */
struct recorder *marker_enter_if_joined(void);

typedef int marker_action(struct recorder *recorder, const char *text, size_t length);

int marker_call_while_on(marker_action *action, const char *text, size_t length);

/* Does an action, such as recorder_register, on the calling thread's recorder. Here and below,
 * `length` may be TAG_TERMINATED. */
static ALWAYS_INLINE int marker_call(marker_action *action, const char *text, size_t length)
{
    return atomic_load_explicit(&markers_are_off, memory_order_relaxed)
               ? 0
               : marker_call_while_on(action, text, length);
}

/* What a start or stop does in any form but FORM_QUICK, or once that has declined. The thread is
 * still `busy`, here and in the next. */
int marker_finish_start(const char *text, size_t length, struct recorder *recorder,
                        struct marker_thread *self);
int marker_finish_stop(const char *text, size_t length, struct recorder *recorder,
                       struct marker_thread *self);

/* After STOP_UNUSUAL. */
int marker_finish_unusual(struct region *region, struct recorder *recorder);

void marker_get(const char *text, size_t length, int *event_count, double *events, double *seconds,
                int *calls);

/* likwid_markerWriteFile. */
int marker_write_file(const char *path, size_t length);

#endif
