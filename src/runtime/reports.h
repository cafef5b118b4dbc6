/* Writing the markers' results to where the settings say; last_reports.h has when that is done
 * unasked. Call these without the lock, and on a large stack. Failures are reported. */
#ifndef BURETTE_RUNTIME_REPORTS_H
#define BURETTE_RUNTIME_REPORTS_H

#include "output/destinations.h"
#include "runtime/held_results.h"
#include "runtime/markers.h"

/* The source with what a program sees beside its figures: see describe.h. `baselines` may be NULL.
 * A failure is left to the caller. */
struct BuretteResults *reports_describe(struct BuretteResults *source, const char *baselines,
                                        const struct settings *settings, struct reason *why);

/* From now on in place of BURETTE_OUTPUT; NULL gives that back.  */
int reports_set_destinations(const char *list, struct reason *why);

/* A plan for `list`, or if that is NULL for the destinations in force. Its list is a copy, to be
 * freed; NULL if memory ran out. */
struct output_plan reports_plan(const char *list, const struct settings *settings);

/* At init: see file_expect. */
void reports_expect(const struct settings *settings);

/* Writes the results so far; see reports_plan for `list`. */
int reports_write_now(const char *list, const struct settings *settings);

/* The same for results that a program holds. */
int reports_write_held(const struct BuretteResults *held, const char *list,
                       const struct settings *settings);

/* Writes all that close would of the results so far: the marker file and the timeline too. */
void reports_write_all_now(const struct settings *settings);

/* Writes a marker file of the results so far. */
int reports_write_marker_file(const char *path, const struct settings *settings,
                              struct reason *why);

/* A program that passes on LIKWID_FILEPATH means the file that close makes of it; other paths are
 * copied as they are. */
int reports_marker_path(char expanded[PATH_MAX], const char *path, const struct settings *settings,
                        struct reason *why);

/* Writes this process's own report, with roofs if they are due. */
int reports_write_own(const struct results *results, const struct output_plan *plan,
                      const struct settings *settings);

/* Writes the file of LIKWID_FILEPATH, if that is set. */
int reports_write_last_marker_file(const struct closed_run *closed,
                                   const struct settings *settings);

/* For a job's report. `roofs` may be NULL. */
int reports_write(const struct results *results, const struct origin *origin,
                  const struct roofs *roofs, const struct output_plan *plan,
                  const struct settings *settings, struct reason *why);

/* Whether BURETTE_ROOFLINE asks for them, and the plan has a format that shows them. */
bool reports_want_roofs(const struct output_plan *plan, const struct settings *settings);

/* For the threads of `results`, which may be NULL. A failure is kept in the roofs. */
void reports_measure_roofs(struct roofs *roofs, const struct results *results,
                           const struct settings *settings);

/* Of the files that this process has written or expects to. */
struct ledger *reports_ledger(void);

/* The rank as MPI knows it, which is better than the launcher's word. */
void reports_set_origin(const struct origin *own);

void reports_init(void);

#endif
