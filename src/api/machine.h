/* The process's one topology, for the files of this layer. Call these under API_CALL. */
#ifndef BURETTE_API_MACHINE_H
#define BURETTE_API_MACHINE_H

#include "machine/topology.h"

/* Loads it at first use, whether or not the user called topology_init; NULL if that fails. The
 * user's topology_finalize drops it, and the next use loads it again, so keep no pointer into it
 * beyond the API_CALL. */
const struct topology *machine_topology(struct reason *why);

/* topology_init, numa_init and affinity_init, without their warning. Each does those before it. */
int machine_publish_topology(struct reason *why);
int machine_publish_numa(struct reason *why);
int machine_publish_domains(struct reason *why);

/* Takes the lock itself. LIKWID's marker init does all three; here that waits until it is needed.
 */
void machine_publish_for_markers(void);

#endif
