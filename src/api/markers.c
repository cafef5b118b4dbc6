/* LIKWID's marker calls, which the other two interfaces build on; start_stop.c has the hot two. */
#include "api/markers.h"

#include "api/configuration.h"
#include "api/entry.h"
#include "base/log.h"
#include "base/stack.h"
#include "base/thread.h"
#include "measure/region_tree.h"
#include "measure/tag_totals.h"
#include "runtime/last_reports.h"
#include "runtime/markers.h"
#include "runtime/process.h"
#include "runtime/reporter.h"

#include <likwid.h>
#include <stdlib.h>

static void call_empty_region(const char *tag)
{
    likwid_markerStartRegion(tag);
    likwid_markerStopRegion(tag);
}

static int init_markers(void *is_explicit)
{
    NO_REENTRY;
    /* Not before the first run, which the threads of a team may all be preparing at once. */
    if (markers_state() == MARKERS_CLOSED)
        log_forget_warnings();
    const struct settings settings = api_settings_at_init();
    reports_expect(&settings);
    const int err = markers_init(&settings, *(bool *)is_explicit);
    if (markers_state() == MARKERS_OPEN)
        reporter_start(&settings);
    return err;
}

static NOINLINE int enter_slowly(struct recorder **recorder)
{
    if (thread_is_interrupted())
        return -EBUSY;
    if (thread_has_ended() || (markers_state() == MARKERS_CLOSED))
        return -EFAULT;
    API_CALL;
    int err = 0;
    while (!err && !(*recorder = thread_resume()))
        err = markers_state() == MARKERS_UNUSED ? on_large_stack(init_markers, &(bool){false})
              : markers_state() == MARKERS_OPEN ? markers_join(call_empty_region)
                                                : -EFAULT;
    return err;
}

int marker_enter(struct recorder **recorder)
{
    return LIKELY(*recorder = thread_enter(marker_self)) ? 0 : enter_slowly(recorder);
}

struct recorder *marker_enter_if_joined(void)
{
    struct recorder *recorder = thread_enter(marker_self);
    if (!recorder && !thread_is_interrupted() && !(recorder = thread_resume()) &&
        markers_have_thread())
        enter_slowly(&recorder);
    return recorder;
}

NOINLINE int marker_call_while_on(marker_action *action, const char *text, size_t length)
{
    struct recorder *recorder;
    const int err = marker_enter(&recorder);
    if (err)
        return markers_are_off ? 0 : err;
    const int result = action(recorder, text, length);
    thread_leave(marker_self);
    return result;
}

int likwid_markerRegisterRegion(const char *tag)
{
    return marker_call(recorder_register, tag, TAG_TERMINATED);
}

int likwid_markerResetRegion(const char *tag)
{
    return marker_call(recorder_reset, tag, TAG_TERMINATED);
}

void marker_get(const char *text, size_t length, int *event_count, double *events, double *seconds,
                int *calls)
{
    API_CALL;
    struct recorder *recorder = marker_enter_if_joined();
    struct tag *tag = recorder ? recorder_find_tag(recorder, text, length) : NULL;
    if (tag)
        tag_archive_idle(recorder, tag);
    int written = 0;
    for (; tag && event_count && events && written < *event_count &&
           written < recorder->meter.set->count;
         written++)
        events[written] = tag_value(recorder, tag, written).number;
    if (event_count)
        *event_count = written;
    if (seconds)
        *seconds = tag ? tag_seconds(tag) : 0;
    if (calls)
        *calls = tag_calls(tag) < INT_MAX ? (int)tag_calls(tag) : INT_MAX;
    if (recorder)
        thread_leave(marker_self);
}

void likwid_markerGetRegion(const char *tag, int *nr_events, double *events, double *time,
                            int *count)
{
    marker_get(tag, TAG_TERMINATED, nr_events, events, time, count);
}

static int join(void)
{
    struct recorder *recorder;
    const int err = marker_enter(&recorder);
    if (!err)
        thread_leave(marker_self);
    return err;
}

void likwid_markerInit(void)
{
    if (thread_is_interrupted())
        return;
    API_CALL;
    if (on_large_stack(init_markers, &(bool){true}) == 0)
        join();
}

void likwid_markerThreadInit(void)
{
    join();
}

void likwid_markerNextGroup(void)
{
    if (thread_is_interrupted() || join() != 0)
        return;
    API_CALL;
    markers_next_group();
}

static int close_run(void *unused)
{
    (void)unused;
    const struct settings settings = api_settings();
    last_reports_at_close(&settings);
    reporter_stop();
    return 0;
}

void likwid_markerClose(void)
{
    API_CALL;
    if (!thread_is_interrupted() && process_owns_state())
        on_large_stack(close_run, NULL);
}

struct path_text {
    const char *text;
    size_t length;
};

static int write_file(void *argument)
{
    NO_REENTRY;
    const struct path_text *given = argument;
    const struct settings settings = api_settings();
    struct reason why;
    char *path = given->text ? strndup(given->text, given->length) : NULL;
    const int err = path          ? reports_write_marker_file(path, &settings, &why)
                    : given->text ? fail_no_memory(&why)
                                  : fail(&why, -EFAULT, "the path is NULL");
    free(path);
    return err ? error_report("likwid_markerWriteFile", &why) : 0;
}

int marker_write_file(const char *path, size_t length)
{
    API_CALL;
    return thread_is_interrupted() ? -EBUSY
                                   : on_large_stack(write_file, &(struct path_text){path, length});
}

int likwid_markerWriteFile(const char *path)
{
    return marker_write_file(path, path ? strlen(path) : 0);
}
