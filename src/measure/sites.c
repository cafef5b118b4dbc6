#include "measure/sites.h"

#include "backends/cpu_map.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const enum event_scope site_kinds[] = {SCOPE_MACHINE, SCOPE_SOCKET, SCOPE_CPU};

static const struct reason site_unknown = {-ENODEV,
                                           "the call started on a CPU that was not online and "
                                           "allowed at init, or that sysfs does not show",
                                           ""};

struct site {
    pthread_mutex_t lock;
    atomic_uint polls;  /* that have begun */
    struct meter meter; /* has no channels if the site is not open */
};

struct sites {
    const struct event_set *set;
    struct cpu_map map;
    unsigned scopes;
    int event_count;
    int *slots; /* by event: its place among those of the sites */
    int count;
    struct reason unknown; /* why a CPU has no site */
    struct site items[];   /* the machine, then the sockets, then the CPUs */
};

struct site_record {
    int cpu;
    struct site_share shares[]; /* for each event: the start of the open call, then its shares */
};

static int shares_per_event(const struct sites *sites)
{
    return 1 + sites->map.socket_count + 1;
}

static int socket_index(const struct sites *sites, int cpu)
{
    return cpu >= 0 && cpu < sites->map.cpu_count ? sites->map.socket_index[cpu] : -1;
}

static struct site *site_of(struct sites *sites, enum event_scope scope, int cpu)
{
    if (scope == SCOPE_MACHINE)
        return &sites->items[0];
    /* Another job's CPUs are left alone. */
    if (socket_index(sites, cpu) < 0 ||
        (scope == SCOPE_CPU && !cpu_mask_has(&sites->set->allowed_cpus, cpu)))
        return NULL;
    return &sites->items[1 + (scope == SCOPE_SOCKET ? socket_index(sites, cpu)
                                                    : sites->map.socket_count + cpu)];
}

static int open_site(struct sites *sites, enum event_scope scope, int cpu)
{
    struct site *site = site_of(sites, scope, cpu);
    if (!site || site->meter.channels || !(sites->scopes & scope))
        return 0;
    struct target target = {TARGET_MACHINE, 0};
    if (scope == SCOPE_SOCKET)
        target = (struct target){TARGET_SOCKET, sites->map.sockets[socket_index(sites, cpu)]};
    else if (scope == SCOPE_CPU)
        target = (struct target){TARGET_CPU, cpu};
    return meter_open(&site->meter, sites->set, target, scope);
}

int sites_open(struct sites **opened, const struct event_set *set)
{
    const unsigned scopes = event_set_scopes(set) & SITE_SCOPES;
    *opened = NULL;
    if (!scopes)
        return 0;

    struct cpu_map map;
    struct reason why;
    const bool is_unreadable = cpu_map_load(&map, &why) && why.code != -ENODEV;
    const int count = 1 + map.socket_count + (scopes & SCOPE_CPU ? map.cpu_count : 0);
    struct sites *sites = calloc(1, sizeof *sites + (size_t)count * sizeof(struct site) +
                                        (size_t)set->count * sizeof(int));
    if (!sites) {
        cpu_map_free(&map);
        return -ENOMEM;
    }
    *sites = (struct sites){set,
                            map,
                            scopes,
                            0,
                            (int *)&sites->items[count],
                            count,
                            is_unreadable ? why : site_unknown};
    for (int e = 0; e < set->count; e++)
        if (event_scope(&set->events[e]) & SITE_SCOPES)
            sites->slots[e] = sites->event_count++;
    for (int i = 0; i < count; i++)
        pthread_mutex_init(&sites->items[i].lock, NULL);

    int err = open_site(sites, SCOPE_MACHINE, 0);
    for (int cpu = 0; cpu < map.cpu_count && !err; cpu++) {
        err = open_site(sites, SCOPE_SOCKET, cpu);
        if (!err && scopes & SCOPE_CPU)
            err = open_site(sites, SCOPE_CPU, cpu);
    }
    if (err) {
        sites_close(sites, false);
        sites_free(sites);
        return err;
    }
    *opened = sites;
    return 0;
}

void sites_set_running(struct sites *sites, bool running)
{
    for (int i = 0; sites && i < sites->count; i++)
        meter_set_running(&sites->items[i].meter, running);
}

void sites_close(struct sites *sites, bool forked)
{
    for (int i = 0; sites && i < sites->count; i++)
        meter_close(&sites->items[i].meter, forked);
}

void sites_free(struct sites *sites)
{
    if (!sites)
        return;
    for (int i = 0; i < sites->count; i++) {
        meter_free(&sites->items[i].meter);
        pthread_mutex_destroy(&sites->items[i].lock);
    }
    cpu_map_free(&sites->map);
    free(sites);
}

size_t sites_record_size(const struct sites *sites)
{
    return sizeof(struct site_record) +
           (size_t)sites->event_count * (size_t)shares_per_event(sites) * sizeof(struct site_share);
}

static size_t start_of(const struct sites *sites, int event)
{
    return (size_t)sites->slots[event] * (size_t)shares_per_event(sites);
}

static void note_reading(const struct sites *sites, struct site_record *record, int event,
                         const struct tally *reading, const uint64_t *call_ticks)
{
    const struct event *which = &sites->set->events[event];
    struct site_share *start = &record->shares[start_of(sites, event)];
    if (!call_ticks) {
        start->tally = *reading;
        start->began = clock_ticks();
        return;
    }
    const int socket = event_scope(which) == SCOPE_SOCKET ? socket_index(sites, record->cpu) : 0;
    struct site_share *share = start + 1 + (socket < 0 ? sites->map.socket_count : socket);
    const struct tally call =
        tally_between(which, &start->tally, reading, (double)*call_ticks / clock_rate());
    tally_add(which, &share->tally, &call);
    share->ticks += *call_ticks;
    if (!share->ended)
        share->began = start->began;
    share->ended = clock_ticks();
}

/* A poll that began after this thread came is as good as its own. So threads that come together
 * wait for two, however many they are: a GPU's energy takes milliseconds to read. */
static void lock_and_poll(struct site *site)
{
    const unsigned polls_on_arrival = site->polls;
    pthread_mutex_lock(&site->lock);
    if (site->polls != polls_on_arrival && !site->meter.is_personal)
        return;
    site->polls++;
    meter_poll(&site->meter);
}

/* `call_ticks` is NULL at a start. */
static void read_sites(struct sites *sites, struct site_record *record, const uint64_t *call_ticks)
{
    const int saved_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!call_ticks)
        record->cpu = sched_getcpu();

    for (size_t k = 0; k < COUNT_OF(site_kinds); k++) {
        if (!(sites->scopes & site_kinds[k]))
            continue;
        struct site *site = site_of(sites, site_kinds[k], record->cpu);
        if (site)
            lock_and_poll(site);
        for (int e = 0; e < sites->set->count; e++) {
            if (event_scope(&sites->set->events[e]) != site_kinds[k])
                continue;
            const struct tally reading =
                site ? meter_reading(&site->meter, e) : (struct tally){.why = &sites->unknown};
            note_reading(sites, record, e, &reading, call_ticks);
        }
        if (site)
            pthread_mutex_unlock(&site->lock);
    }
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}

void sites_begin(struct sites *sites, struct site_record *record)
{
    read_sites(sites, record, NULL);
}

void sites_end(struct sites *sites, struct site_record *record, uint64_t call_ticks)
{
    read_sites(sites, record, &call_ticks);
}

int sites_share_count(const struct sites *sites, int event)
{
    return event_scope(&sites->set->events[event]) == SCOPE_SOCKET ? shares_per_event(sites) - 1
                                                                   : 1;
}

const struct site_share *sites_share(const struct sites *sites, const struct site_record *record,
                                     int event, int share)
{
    return &record->shares[start_of(sites, event) + 1 + (size_t)share];
}

const struct channel *sites_channel(const struct sites *sites, int event)
{
    for (int i = 0; i < sites->count; i++)
        if (sites->items[i].meter.channels && sites->items[i].meter.channels[event].code)
            return &sites->items[i].meter.channels[event];
    return NULL;
}
