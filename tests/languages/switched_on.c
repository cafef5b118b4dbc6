/* The places where a call may stand, and inline code might not. Built as C and as C++. */
extern int tag;

#define LIKWID_PERFMON
#include <likwid-marker.h>

inline int in_inline_function(void)
{
    return LIKWID_MARKER_START("inline") + LIKWID_MARKER_STOP("inline");
}

#ifndef __cplusplus
extern int in_inline_function(void);
#endif

int main(void)
{
    int calls = 0;
#ifdef _OPENMP
#pragma omp parallel default(none)
#endif
    {
        LIKWID_MARKER_START("team");
        LIKWID_MARKER_STOP("team");
    }
    LIKWID_MARKER_GET("team", NULL, NULL, NULL, &calls);
    return in_inline_function() != 0 || calls != 1;
}
