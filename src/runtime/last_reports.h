/* The last reports of a run: what close and exit write, and what a job's report leaves for its
 * ranks to write. Call these without the lock, and on a large stack. Failures are reported. */
#ifndef BURETTE_RUNTIME_LAST_REPORTS_H
#define BURETTE_RUNTIME_LAST_REPORTS_H

#include "runtime/reports.h"

/* Closes the run, and writes all that the settings ask for. */
void last_reports_at_close(const struct settings *settings);

/* On the rank that has written a job's report; it may take the results. Whether a report before
 * close is the last shows only then. If it is, close writes its files again, as no snapshot. */
void last_reports_keep_job(struct results *results, const struct origin *origin,
                           const struct roofs *roofs, const struct output_plan *plan);

/* A job's report was tried; it has taken the place of this rank's unless `reported` is NULL. */
void last_reports_after_job(const struct BuretteResults *reported, const struct origin *own);

void last_reports_after_fork(bool is_intact);

/* Writes the last report. With `settings` NULL, where that is not safe, it only removes drafts. */
void last_reports_at_exit(const struct settings *settings);

#endif
