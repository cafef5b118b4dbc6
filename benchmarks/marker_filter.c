/* What a start/stop pair costs under BURETTE_REGIONS, beside two bare clock reads. */
#define LIKWID_PERFMON
#include "timing.h"

#include <likwid.h>

enum { BATCHES = 4000, PAIRS = 2000 };

static volatile uint64_t sink;

static void compare(const char *what, const char *regions)
{
    static char buffer[32] = "triad";
    setenv("BURETTE_REGIONS", regions, 1);
    likwid_markerInit();
    double clocks = 0, literal = 0, text = 0, direct = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(clocks, PAIRS, sink = bare_clock(); sink = bare_clock());
        TIME_BATCH(literal, PAIRS, LIKWID_MARKER_START("triad"); LIKWID_MARKER_STOP("triad"));
        TIME_BATCH(text, PAIRS, LIKWID_MARKER_START(buffer); LIKWID_MARKER_STOP(buffer));
        TIME_BATCH(direct, PAIRS, likwid_markerStartRegion("triad");
                   likwid_markerStopRegion("triad"));
    }
    likwid_markerClose();
    printf("%-24s %8.2f %8.2f %8.2f\n", what, literal / clocks, text / clocks, direct / clocks);
}

int main(void)
{
    setenv("LIKWID_EVENTS", SOFTWARE_EVENTS, 1);
    setenv("BURETTE_OUTPUT", "none", 1);
    double clocks = 0, calls = 0;
    int (*volatile const empty)(void) = likwid_getMajorVersion;
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(clocks, PAIRS, sink = bare_clock(); sink = bare_clock());
        TIME_BATCH(calls, PAIRS, empty(); empty());
    }
    printf("%-24s %8s %8s %8s\n", "x two clock reads", "literal", "buffer", "no macro");
    printf("%-42s %8.2f\n", "two empty library calls", calls / clocks);
    compare("markers off", "none");
    compare("a tag that is left out", "-tri*");
    compare("a tag that is chosen", "tri*");
    compare("no filter", "");
    return EXIT_SUCCESS;
}
