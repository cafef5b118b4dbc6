/* Uses markers, the machine's description and the shipped groups, and checks what they give. */
#include <burette.h>
#include <likwid.h>

#include <stdio.h>

static int complain(const char *what)
{
    fprintf(stderr, "client: %s\n", what);
    return 1;
}

int main(void)
{
    if (topology_init() != 0 || numa_init() != 0 || get_numaTopology()->numberOfNodes < 1)
        return complain("no topology");

    char **names, **summaries, **descriptions;
    const int groups = perfmon_getGroups(&names, &summaries, &descriptions);
    if (groups < 1)
        return complain("no groups");
    perfmon_returnGroups(groups, names, summaries, descriptions);

    /* A fully static program cannot load a GPU's library, and must hear why. */
    BuretteBackendStatus gpu;
    if (burette_backend_status("nvml", &gpu) != 0 ||
        (gpu.state == BURETTE_INACTIVE && !*gpu.reason))
        return complain("no word on the GPU");

    LIKWID_MARKER_INIT;
    for (int i = 0; i < 3; i++) {
        LIKWID_MARKER_START("client-region");
        LIKWID_MARKER_STOP("client-region");
    }
    int calls = 0;
    LIKWID_MARKER_GET("client-region", NULL, NULL, NULL, &calls);
    LIKWID_MARKER_CLOSE;
    return calls == 3 ? 0 : complain("wrong number of calls");
}
