/* What a start/stop pair costs under BURETTE_REGIONS, beside two bare clock reads. */
#include "timing.h"

#include <likwid.h>

enum { BATCHES = 4000, PAIRS = 2000 };

static volatile uint64_t sink;

static void compare(const char *what, const char *regions)
{
    static char buffer[32] = "triad";
    setenv("BURETTE_REGIONS", regions, 1);
    likwid_markerInit();
    double clocks = 0, literal = 0, text = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(clocks, PAIRS, sink = bare_clock(); sink = bare_clock());
        TIME_BATCH(literal, PAIRS, likwid_markerStartRegion("triad");
                   likwid_markerStopRegion("triad"));
        TIME_BATCH(text, PAIRS, likwid_markerStartRegion(buffer); likwid_markerStopRegion(buffer));
    }
    likwid_markerClose();
    printf("%-24s %8.2f %8.2f\n", what, literal / clocks, text / clocks);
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
    printf("%-24s %8s %8s\n", "x two clock reads", "literal", "buffer");
    printf("%-24s %8.2f\n", "two empty library calls", calls / clocks);
    compare("markers off", "none");
    compare("a tag that is left out", "-tri*");
    compare("a tag that is chosen", "tri*");
    compare("no filter", "");
    return EXIT_SUCCESS;
}
