/* What Burette adds to the marker calls. */
#include "api/markers.h"
#include "api/entry.h"
#include "api/event_info.h"
#include "measure/extras.h"
#include "measure/region_tree.h"
#include "measure/tag_totals.h"

#include <math.h>

int burette_marker_declare_work(const char *tag, double flops, double bytes)
{
    struct recorder *recorder;
    struct reason why;
    int err = marker_enter(&recorder);
    if (err)
        return markers_are_off ? 0 : err;
    err = recorder_declare(recorder, tag, TAG_TERMINATED, (struct work){flops, bytes}, &why);
    thread_leave(marker_self);
    if (!err)
        return 0;
    API_CALL;
    return error_report("declared work is ignored", &why);
}

static struct tag *find_tag(struct recorder *recorder, const char *text)
{
    struct tag *tag = recorder_find_tag(recorder, text, TAG_TERMINATED);
    if (tag)
        tag_archive_idle(recorder, tag);
    return tag;
}

const char *burette_marker_event_info(const char *tag, int event, BuretteEventInfo what)
{
    API_CALL;
    struct recorder *recorder;
    if (marker_enter(&recorder))
        return NULL;
    const char *answer = NULL;
    if (event >= 0 && event < recorder->meter.set->count) {
        const struct value value = tag_value(recorder, tag ? find_tag(recorder, tag) : NULL, event);
        const struct channel *channel = recorder_channel(recorder, event);
        answer = describe_event(&recorder->meter.set->events[event], channel_provenance(channel),
                                value.why, channel ? channel->fallback : NULL, what);
    }
    thread_leave(marker_self);
    return answer;
}

double burette_marker_coverage(const char *tag, int event)
{
    API_CALL;
    struct recorder *recorder = marker_enter_if_joined();
    if (!recorder)
        return NAN;
    const struct tag *found =
        event >= 0 && event < recorder->meter.set->count ? find_tag(recorder, tag) : NULL;
    const double coverage = tag_calls(found) ? tag_value(recorder, found, event).coverage : NAN;
    thread_leave(marker_self);
    return coverage;
}
