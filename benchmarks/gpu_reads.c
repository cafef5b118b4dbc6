/* What a marker pair costs with each event of an NVIDIA GPU, beside two bare calls of NVML, and how
 * often the energy counter moves. */
#include "timing.h"

#include <burette.h>
#include <dlfcn.h>
#include <likwid.h>
#include <string.h>

enum { BATCHES = 20, PAIRS = 5, STEPS = 20 };

static void *nvml, *device;

static void find(void *function, const char *name)
{
    void *address = dlsym(nvml, name);
    if (!address) {
        fprintf(stderr, "NVML lacks %s\n", name);
        exit(EXIT_FAILURE);
    }
    memcpy(function, &address, sizeof address);
}

static uint64_t read_bare(const char *name)
{
    uint64_t answer[4] = {0};
    int (*call)(void *, void *), (*call_for_sensor)(void *, int, void *);
    if (strstr(name, "Temperature")) {
        find(&call_for_sensor, name);
        call_for_sensor(device, 0, answer);
    } else {
        find(&call, name);
        call(device, answer);
    }
    return answer[0];
}

static void compare(const char *event, const char *call)
{
    setenv("LIKWID_EVENTS", event, 1);
    likwid_markerInit();
    double pair = 0, bare = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        TIME_BATCH(pair, PAIRS,
                   (likwid_markerStartRegion("pair"), likwid_markerStopRegion("pair")));
        TIME_BATCH(bare, PAIRS, (read_bare(call), read_bare(call)));
    }
    if (burette_marker_event_info("pair", 0, BURETTE_EVENT_REASON))
        printf("%-12s not counted\n", event);
    else
        printf("%-12s %9.1f us %9.1f us %6.2f\n", event, pair / 1e3, bare / 1e3, pair / bare);
    likwid_markerClose();
}

static double next_energy_step(void)
{
    const uint64_t before = read_bare("nvmlDeviceGetTotalEnergyConsumption");
    const double deadline = now_ns() + 1e9;
    while (read_bare("nvmlDeviceGetTotalEnergyConsumption") == before && now_ns() < deadline) {
    }
    return now_ns();
}

int main(void)
{
    BuretteBackendStatus status;
    setenv("BURETTE_OUTPUT", "none", 1);
    if (burette_backend_status("nvml", &status) != 0 || status.state != BURETTE_ACTIVE) {
        fputs("this needs an NVIDIA GPU\n", stderr);
        return EXIT_FAILURE;
    }
    int (*handle)(unsigned, void **);
    nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    find(&handle, "nvmlDeviceGetHandleByIndex_v2");
    handle(0, &device);

    printf("A marker pair, two bare calls, and their ratio\n");
    compare("GPU0_ENERGY", "nvmlDeviceGetTotalEnergyConsumption");
    compare("GPU0_POWER", "nvmlDeviceGetPowerUsage");
    compare("GPU0_TEMP", "nvmlDeviceGetTemperature");
    compare("GPU0_USE", "nvmlDeviceGetUtilizationRates");
    compare("GPU0_MEMORY", "nvmlDeviceGetMemoryInfo");

    double first = next_energy_step(), last = first;
    for (int step = 0; step < STEPS; step++)
        last = next_energy_step();
    printf("The energy counter moves every %.0f ms\n", (last - first) / STEPS / 1e6);
    return EXIT_SUCCESS;
}
