/* The calls that write reports, or give their results. */
#include "runtime/reports.h"
#include "api/configuration.h"
#include "api/entry.h"
#include "base/stack.h"
#include "runtime/job.h"
#include "runtime/threads.h"

#include <burette.h>

static int hold_results(void *held)
{
    struct reason why;
    uint64_t taken;
    const struct settings settings = api_settings();
    BuretteResults *source = held_so_far(&taken, &why);
    BuretteResults *results =
        source ? reports_describe(source, settings.baseline, &settings, &why) : NULL;
    held_release(source);
    *(BuretteResults **)held = results;
    return results ? 0 : error_report("burette_results_get", &why);
}

BuretteResults *burette_results_get(void)
{
    API_CALL;
    BuretteResults *held = NULL;
    if (!thread_is_interrupted())
        on_large_stack(hold_results, &held);
    return held;
}

void burette_results_free(BuretteResults *results)
{
    API_CALL;
    held_release(results);
}

static int set_output(void *destinations)
{
    struct reason why;
    return reports_set_destinations(destinations, &why) ? error_report("burette_set_output", &why)
                                                        : 0;
}

int burette_set_output(const char *destinations)
{
    API_CALL;
    return on_large_stack(set_output, (void *)destinations);
}

static int write_report(void *destinations)
{
    const struct settings settings = api_settings();
    return reports_write_now(destinations, &settings);
}

int burette_report(const char *destinations)
{
    API_CALL;
    return thread_is_interrupted() ? -EBUSY : on_large_stack(write_report, (void *)destinations);
}

static int report_job(void *request)
{
    const struct settings settings = api_settings();
    struct reason why;
    return job_report(request, &settings, &why) ? error_report(NULL, &why) : 0;
}

int burette_job_report(const BuretteRanks *job, const BuretteRanks *host, int world_rank,
                       int world_size)
{
    API_CALL;
    if (job && host)
        return on_large_stack(report_job, &(struct job_request){job, host, world_rank, world_size});
    struct reason why;
    fail(&why, -EINVAL, "MPI is not running, or the communicator cannot be used");
    reason_suggest(&why, "call it between MPI_Init and MPI_Finalize, on an intracommunicator");
    return error_report("burette_mpi_report", &why);
}
