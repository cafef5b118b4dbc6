/* The calls that label, load, compare and save runs. */
#include "api/configuration.h"
#include "api/entry.h"
#include "base/stack.h"
#include "results/compare/comparison.h"
#include "runtime/baselines.h"
#include "runtime/metadata.h"
#include "runtime/reports.h"
#include "runtime/threads.h"

#include <burette.h>

int burette_set_metadata(const char *key, const char *value)
{
    API_CALL;
    struct reason why;
    if (thread_is_interrupted())
        return -EBUSY;
    return metadata_set_own(key, value, &why) ? error_report(__func__, &why) : 0;
}

/* The arguments of a call that runs on the large stack, and the results that it makes. */
struct results_call {
    BuretteResults *given;
    const char *text;
    BuretteResults *made;
};

static int run_results_call(int (*work)(void *), struct results_call *call)
{
    API_CALL;
    return thread_is_interrupted() ? -EBUSY : on_large_stack(work, call);
}

static int load_results(void *context)
{
    struct results_call *call = context;
    struct reason why;
    api_settings();
    if (call->text)
        call->made = held_load(call->text, &why);
    else
        fail(&why, -EINVAL, "the path is NULL");
    return call->made ? 0 : error_report("burette_results_load", &why);
}

BuretteResults *burette_results_load(const char *path)
{
    struct results_call call = {.text = path};
    run_results_call(load_results, &call);
    return call.made;
}

static int write_results(void *context)
{
    const struct results_call *call = context;
    const struct settings settings = api_settings();
    if (call->given)
        return reports_write_held(call->given, call->text, &settings);
    struct reason why;
    fail(&why, -EINVAL, "the results are NULL");
    return error_report("burette_results_write", &why);
}

int burette_results_write(const BuretteResults *results, const char *destinations)
{
    return run_results_call(write_results,
                            &(struct results_call){(BuretteResults *)results, destinations, NULL});
}

static int compare_results(void *context)
{
    struct results_call *call = context;
    const struct settings settings = api_settings();
    struct reason why;
    if (call->given && baselines_are_named(call->text))
        call->made = reports_describe(call->given, call->text, &settings, &why);
    else
        fail(&why, -EINVAL, "%s", call->given ? "no baseline is named" : "the results are NULL");
    if (call->made && call->made->results.comparison->run_count == 0) {
        const struct baseline_file *file = call->made->results.comparison->files;
        fail(&why, -ENOENT, "the baseline has no run: %s", file->reason);
        reason_suggest(&why, "%s", file->remedy);
        held_release(call->made);
        call->made = NULL;
    }
    return call->made ? 0 : error_report("burette_results_compare", &why);
}

BuretteResults *burette_results_compare(const BuretteResults *results, const char *baselines)
{
    struct results_call call = {(BuretteResults *)results, baselines, NULL};
    run_results_call(compare_results, &call);
    return call.made;
}
