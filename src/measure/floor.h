/* What an empty region reads: the part of each call that is the markers' own. */
#ifndef BURETTE_MEASURE_FLOOR_H
#define BURETTE_MEASURE_FLOOR_H

#include "measure/recorder.h"

/* Starts and stops a region through the public calls, with `recorder` as the thread's. */
typedef void empty_call(struct recorder *recorder, const char *tag);

/* Measures on the calling thread's counters, and leaves its recorder as it was. Returns the seconds
 * and then each event, NaN for one that is not the thread's own; free it. NULL if memory ran out.
 */
double *floor_measure(const struct recorder *own, empty_call *call);

#endif
