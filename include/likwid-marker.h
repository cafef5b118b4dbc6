/** @file
 * The marker macros. With LIKWID_PERFMON defined, each is its call in likwid.h. Without it each
 * is empty, its arguments are not evaluated, and the program needs no library.
 */
#ifndef BURETTE_LIKWID_MARKER_H
#define BURETTE_LIKWID_MARKER_H

#ifdef LIKWID_PERFMON
#include "likwid.h"
#else

/* These repeat the end of likwid.h, which has to work when it is copied alone. */
#ifndef LIKWID_MARKER_INIT
#define LIKWID_MARKER_INIT
#define LIKWID_MARKER_THREADINIT
#define LIKWID_MARKER_SWITCH
#define LIKWID_MARKER_CLOSE
#define LIKWID_MARKER_REGISTER(regionTag)
#define LIKWID_MARKER_START(regionTag)
#define LIKWID_MARKER_STOP(regionTag)
#define LIKWID_MARKER_RESET(regionTag)
#define LIKWID_MARKER_GET(regionTag, nevents, events, time, count)
#define LIKWID_MARKER_WRITE_FILE(markerfile)
#endif

#ifndef NVMON_MARKER_INIT
#define NVMON_MARKER_INIT
#define NVMON_MARKER_THREADINIT
#define NVMON_MARKER_SWITCH
#define NVMON_MARKER_CLOSE
#define NVMON_MARKER_REGISTER(...)
#define NVMON_MARKER_START(...)
#define NVMON_MARKER_STOP(...)
#define NVMON_MARKER_RESET(...)
#define NVMON_MARKER_GET(...)
#define NVMON_MARKER_WRITE_FILE(...)
#endif
#ifndef ROCMON_MARKER_INIT
#define ROCMON_MARKER_INIT
#define ROCMON_MARKER_THREADINIT
#define ROCMON_MARKER_SWITCH
#define ROCMON_MARKER_CLOSE
#define ROCMON_MARKER_REGISTER(...)
#define ROCMON_MARKER_START(...)
#define ROCMON_MARKER_STOP(...)
#define ROCMON_MARKER_RESET(...)
#define ROCMON_MARKER_GET(...)
#define ROCMON_MARKER_WRITE_FILE(...)
#endif
#ifndef LIKWID_NVMARKER_INIT
#define LIKWID_NVMARKER_INIT
#define LIKWID_NVMARKER_THREADINIT
#define LIKWID_NVMARKER_SWITCH
#define LIKWID_NVMARKER_CLOSE
#define LIKWID_NVMARKER_REGISTER(...)
#define LIKWID_NVMARKER_START(...)
#define LIKWID_NVMARKER_STOP(...)
#define LIKWID_NVMARKER_RESET(...)
#define LIKWID_NVMARKER_GET(...)
#define LIKWID_NVMARKER_WRITE_FILE(...)
#endif

#endif
#endif
