/* Which socket each CPU is in, from the same files that the backends read. */
#ifndef BURETTE_BACKENDS_CPU_MAP_H
#define BURETTE_BACKENDS_CPU_MAP_H

#include "base/reason.h"

/* The kernel's number of the CPU's socket, or a negative errno: -ENOENT if it is not online. */
int cpu_socket(int cpu);

struct cpu_map {
    int cpu_count;     /* one more than the highest CPU */
    int *socket_index; /* by CPU, into `sockets`; -1 if it is offline */
    int socket_count;
    int *sockets; /* the kernel's numbers, which may have gaps */
};

/* After a failure it has no socket, and is still to be freed. */
int cpu_map_load(struct cpu_map *map, struct reason *why);
void cpu_map_free(struct cpu_map *map);

#endif
