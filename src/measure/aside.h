/* Keeping the library's own work, such as allocating, out of open regions. */
#ifndef BURETTE_MEASURE_ASIDE_H
#define BURETTE_MEASURE_ASIDE_H

#include "measure/recorder.h"

struct aside {
    uint64_t began;
    int host_errno;
};

/* The work goes between these two calls, on the recorder's thread. They keep errno. */
struct aside recorder_step_aside(struct recorder *recorder);
void recorder_step_back(struct recorder *recorder, struct aside aside);

#endif
