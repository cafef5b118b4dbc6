/* Makes the library's allocations and system calls fail. Link the test with FAILING. Its own calls
 * never fail, and a model that it links with WRAP gets those that go through. */
#ifndef BURETTE_TESTS_FAILING_LIBC_H
#define BURETTE_TESTS_FAILING_LIBC_H

#include "support/workload.h"

/* Runs the scenario again and again, in a child, with its first call failing, then its second, and
 * at last none. No run may crash, hang, or leave a descriptor or a counter's page behind. The heap
 * is checked where LeakSanitizer is built in. */
void fail_each_call_of(void (*scenario)(void));

/* In a scenario: the function that has failed, or NULL. */
const char *failed_call(void);

/* In a scenario: the value is in that range or, after a failure, NaN with a reason. */
#define assert_true_or_nan(value, low, high, reason) \
    check_true_or_nan(value, low, high, reason, #value, __FILE__, __LINE__)
void check_true_or_nan(double value, double low, double high, const char *reason, const char *text,
                       const char *file, int line);

/* What the event of that name must come to. A list ends with a NULL name. */
struct truth {
    const char *name;
    double low, high;
};

/* Scenarios: `work` in a region, or in a session on one CPU, from init to close. */
void mark_and_check(const char *events, void (*work)(void), const struct truth *truths);
void count_and_check(const char *events, int cpu, void (*work)(void), const struct truth *truths);

/* Without a child: the calling thread's n-th allocation from now on fails; 0 for none. */
void fail_allocation(int n);

/* Whether it came to that. None fails afterwards. */
bool allocation_failed(void);

#endif
