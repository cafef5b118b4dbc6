#include "api/power_probe.h"

#include "api/entry.h"
#include "api/groups.h"
#include "backends/cpu_places.h"
#include "measure/meter.h"

#include <pthread.h>
#include <stdlib.h>

struct probe_source {
    struct meter meter;
    struct tally last_move; /* the first reading that had the present value */
    uint64_t last_move_ns;  /* 0 before any */
};

/* A CPU that has been asked for. Those of one socket use the source of the first. */
struct probe_site {
    struct probe_site *next;
    int cpu;
    struct target target;
    struct probe_source *source, own_source;
};

static struct probe {
    struct event_set *set;
    struct probe_site *sites;
} probes[SENSED_COUNT];

static void close_probe(struct probe *probe, bool forked)
{
    while (probe->sites) {
        struct probe_site *site = probe->sites;
        probe->sites = site->next;
        meter_close(&site->own_source.meter, forked);
        meter_free(&site->own_source.meter);
        free(site);
    }
    event_set_release(probe->set);
    probe->set = NULL;
}

void probe_close(enum sensed quantity)
{
    close_probe(&probes[quantity], false);
}

static void probes_after_fork(void)
{
    API_CALL;
    for (int i = 0; i < SENSED_COUNT; i++)
        close_probe(&probes[i], true);
}

/* A failure is not kept, so that a remedy takes effect without a finalize. */
static int resolve_probe_name(struct probe *probe, const char *name, struct reason *why)
{
    if (groups_make_set(&probe->set, name, why))
        return why->code;
    const struct event *event = &probe->set->events[0];
    if (event->code_count > 0)
        return 0;
    *why = event->why;
    if (!event->known) {
        fail(why, -ENODEV, "no backend in force serves %s", name);
        reason_suggest(why, "build and enable one of perf_uncore, powercap, hwmon and msr");
    }
    close_probe(probe, false);
    return why->code;
}

/* Under perf_uncore, the two names of a quantity may be events of different PMUs. */
static int resolve_probe(struct probe *probe, const struct sensed_names *names, struct reason *why)
{
    static bool has_fork_handler;
    if (!has_fork_handler && pthread_atfork(NULL, NULL, probes_after_fork) != 0)
        return fail_no_memory(why);
    has_fork_handler = true;

    const int err = resolve_probe_name(probe, names->event, why);
    return err == -ENODEV && names->alias ? resolve_probe_name(probe, names->alias, why) : err;
}

static struct target target_of_cpu(enum event_scope scope, const struct cpu_place *place)
{
    if (scope == SCOPE_SOCKET)
        return (struct target){TARGET_SOCKET, place->socket};
    return scope == SCOPE_CPU ? (struct target){TARGET_CPU, place->cpu}
                              : (struct target){TARGET_MACHINE, 0};
}

static struct probe_site *add_probe_site(enum sensed quantity, int cpu, struct reason *why)
{
    struct probe *probe = &probes[quantity];
    struct cpu_place place;
    if ((!probe->set && resolve_probe(probe, &sensed_names[quantity], why)) ||
        cpu_place_read(&place, cpu, why))
        return NULL;
    struct probe_site *site = calloc(1, sizeof *site);
    if (!site) {
        fail_no_memory(why);
        return NULL;
    }
    const enum event_scope scope = event_scope(&probe->set->events[0]);
    *site = (struct probe_site){probe->sites, cpu, target_of_cpu(scope, &place),
                                .source = &site->own_source};
    for (const struct probe_site *other = probe->sites; other; other = other->next)
        if (other->target.id == site->target.id)
            site->source = other->source;
    struct meter *meter = &site->source->meter;
    if (!meter->channels && meter_open(meter, probe->set, site->target, scope) != 0) {
        free(site);
        fail_no_memory(why);
        return NULL;
    }
    return probe->sites = site;
}

/* Returns the stillness. `tally` was read no earlier than `asked_ns`. */
static const struct reason *note_movement(struct probe_source *source, const struct tally *tally,
                                          uint64_t asked_ns)
{
    if (!source->last_move_ns || tally->count != source->last_move.count) {
        source->last_move = *tally;
        source->last_move_ns = clock_ns(CLOCK_MONOTONIC);
        return NULL;
    }
    const struct tally since =
        tally_between(&source->meter.set->events[0], &source->last_move, tally,
                      1e-9 * (double)(asked_ns - source->last_move_ns));
    return tally_value(&since).why;
}

int probe_read(enum sensed quantity, int cpu, struct probe_reading *reading, struct reason *why)
{
    const struct probe_site *site = probes[quantity].sites;
    while (site && site->cpu != cpu)
        site = site->next;
    if (!site && !(site = add_probe_site(quantity, cpu, why)))
        return why->code;
    struct meter *meter = &site->source->meter;
    const uint64_t asked_ns = clock_ns(CLOCK_MONOTONIC);
    meter_poll(meter);
    const struct tally tally = meter_reading(meter, 0);
    const struct value value = tally_value(&tally);
    if (value.why) {
        *why = *value.why;
        return why->code;
    }
    *reading = (struct probe_reading){value.number, meter->channels[0].scale,
                                      note_movement(site->source, &tally, asked_ns)};
    return 0;
}
