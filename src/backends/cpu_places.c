#include "backends/cpu_places.h"

#include "backends/cpu_map.h"
#include "base/sysfs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Returns 0 or a negative errno. Old kernels have no die_id, and some firmware gives -1. */
static int read_topology_id(int *id, int cpu, const char *file)
{
    int64_t value = -1;
    const int err =
        sysfs_read_number(&value, "/sys/devices/system/cpu/cpu%d/topology/%s", cpu, file);
    if (value >= 0 && value <= INT_MAX)
        *id = (int)value;
    return err == -ENOENT ? 0 : err;
}

int cpu_place_read(struct cpu_place *place, int cpu, struct reason *why)
{
    *place = (struct cpu_place){.cpu = cpu, .socket = cpu_socket(cpu), .core = cpu};
    if (place->socket == -ENOENT)
        return fail(why, -EINVAL, "CPU %d is absent or offline", cpu);
    int err = place->socket < 0 ? place->socket : read_topology_id(&place->die, cpu, "die_id");
    if (!err)
        err = read_topology_id(&place->core, cpu, "core_id");
    return err ? fail(why, err, "cannot read where CPU %d is: %s", cpu, strerror(-err)) : 0;
}

static int compare_places(const void *left, const void *right)
{
    const struct cpu_place *a = left, *b = right;
    if (a->socket != b->socket)
        return a->socket - b->socket;
    if (a->die != b->die)
        return a->die - b->die;
    return a->core != b->core ? a->core - b->core : a->cpu - b->cpu;
}

static void rank_places(struct cpu_place *places, int count)
{
    qsort(places, (size_t)count, sizeof *places, compare_places);
    for (int i = 0, sockets = 0, dies = 0; i < count; i++) {
        struct cpu_place *place = &places[i];
        place->leads_socket = i == 0 || place[-1].socket != place->socket;
        place->leads_die = place->leads_socket || place[-1].die != place->die;
        place->leads_core = place->leads_die || place[-1].core != place->core;
        sockets += place->leads_socket;
        dies += place->leads_die;
        place->socket_rank = sockets - 1;
        place->die_rank = dies - 1;
    }
}

int cpu_places_load(struct cpu_place **places, struct reason *why)
{
    struct cpu_map map;
    int count = 0, err = cpu_map_load(&map, why);
    *places = err ? NULL : calloc((size_t)map.cpu_count, sizeof **places);
    if (!err && !*places)
        err = fail_no_memory(why);
    for (int cpu = 0; !err && cpu < map.cpu_count; cpu++) {
        const int result = cpu_place_read(&(*places)[count], cpu, why);
        count += result == 0;
        err = result == -EINVAL ? 0 : result;
    }
    cpu_map_free(&map);
    if (!err && count == 0)
        err = fail(why, -ENODEV, "sysfs shows no CPU");
    if (err) {
        free(*places);
        *places = NULL;
        return err;
    }
    rank_places(*places, count);
    return count;
}
