/* For code that works for a set time. Link with WRAP clock_gettime clock_nanosleep. */
#ifndef BURETTE_TESTS_FAST_CLOCK_H
#define BURETTE_TESTS_FAST_CLOCK_H

/* From now on the monotonic clocks run fifty times as fast, and nothing sleeps until they are due.
 */
void hasten_clocks(void);

#endif
