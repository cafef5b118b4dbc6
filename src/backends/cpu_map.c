#include "backends/cpu_map.h"

#include "base/sysfs.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define CPU_FOLDER "/sys/devices/system/cpu"

int cpu_socket(int cpu)
{
    int64_t socket;
    const int err =
        sysfs_read_number(&socket, CPU_FOLDER "/cpu%d/topology/physical_package_id", cpu);
    if (err)
        return err;
    return socket < 0 || socket > INT_MAX ? 0 : (int)socket; /* -1: the firmware does not say */
}

/* The number in "cpu12", or -1. */
static int cpu_of_entry(const struct dirent *entry)
{
    enum { MOST_CPUS = 1 << 16 };
    const char *name = entry->d_name;
    uint64_t cpu;
    const bool is_cpu = strncmp(name, "cpu", 3) == 0 &&
                        text_to_u64(name + 3, strlen(name + 3), 10, &cpu) && cpu < MOST_CPUS;
    return is_cpu ? (int)cpu : -1;
}

static int index_of_socket(struct cpu_map *map, int socket)
{
    int index = 0;
    while (index < map->socket_count && map->sockets[index] != socket)
        index++;
    map->sockets[index] = socket;
    map->socket_count += index == map->socket_count;
    return index;
}

int cpu_map_load(struct cpu_map *map, struct reason *why)
{
    struct dirent **entries;
    const int count = sysfs_list(&entries, CPU_FOLDER);
    *map = (struct cpu_map){0};
    if (count < 0 && count != -ENOENT)
        return fail(why, count, "cannot list " CPU_FOLDER ": %s", strerror(-count));
    for (int i = 0; i < count; i++)
        if (cpu_of_entry(entries[i]) >= map->cpu_count)
            map->cpu_count = cpu_of_entry(entries[i]) + 1;
    sysfs_free_list(entries, count);

    map->socket_index = calloc(2 * (size_t)map->cpu_count + 1, sizeof(int));
    if (!map->socket_index) {
        map->cpu_count = 0;
        return fail_no_memory(why);
    }
    map->sockets = map->socket_index + map->cpu_count;
    for (int cpu = 0; cpu < map->cpu_count; cpu++) {
        const int socket = cpu_socket(cpu);
        if (socket < 0 && socket != -ENOENT) {
            cpu_map_free(map);
            return fail(why, socket, "cannot read the socket of CPU %d: %s", cpu,
                        strerror(-socket));
        }
        map->socket_index[cpu] = socket < 0 ? -1 : index_of_socket(map, socket);
    }
    return map->socket_count ? 0 : fail(why, -ENODEV, CPU_FOLDER " shows no socket");
}

void cpu_map_free(struct cpu_map *map)
{
    free(map->socket_index);
    *map = (struct cpu_map){0};
}
