/* Stands in for libnvidia-ml.so.1; with OLD_VERSION, for one without its later calls. */
#include "stand_in.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

struct stand_in stand_in;
static pid_t started_in;

static int status_of(const struct stand_in_gpu *gpu)
{
    errno = ENOTTY; /* as from a failed ioctl */
    return started_in == getpid() ? gpu->status : 1;
}

int nvmlInit_v2(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    stand_in.init_had_signals_blocked = sigismember(&blocked, SIGTERM);
    started_in = getpid();
    stand_in.init_calls++;
    return stand_in.init_status;
}

const char *nvmlErrorString(int status)
{
    return status == 15 ? "GPU is lost" : "Some error";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = stand_in.count;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct stand_in_gpu **gpu)
{
    *gpu = &stand_in.gpus[index];
    return (*gpu)->handle_status;
}

int nvmlDeviceGetUUID(struct stand_in_gpu *gpu, char *uuid, unsigned size)
{
    snprintf(uuid, size, "GPU-%08" PRIx64 "-%04x-%04x-8000-0123456789ab", gpu->id >> 32,
             (unsigned)(gpu->id >> 16 & 0xffff), (unsigned)(gpu->id & 0xffff));
    return 0;
}

int nvmlDeviceGetName(struct stand_in_gpu *gpu, char *name, unsigned size)
{
    snprintf(name, size, "%s", gpu->model);
    return 0;
}

#ifndef OLD_VERSION
int nvmlDeviceGetTotalEnergyConsumption(struct stand_in_gpu *gpu, unsigned long long *millijoules)
{
    *millijoules = 1000 * gpu->joules;
    stand_in.energy_calls++;
    if (stand_in.energy_microseconds)
        usleep(stand_in.energy_microseconds);
    return gpu->lacks_energy ? 3 : status_of(gpu);
}
#endif

int nvmlDeviceGetPowerUsage(struct stand_in_gpu *gpu, unsigned *milliwatts)
{
    *milliwatts = 1000 * gpu->watts;
    return status_of(gpu);
}

int nvmlDeviceGetTemperature(struct stand_in_gpu *gpu, int sensor, unsigned *celsius)
{
    *celsius = gpu->celsius;
    return sensor == 0 ? status_of(gpu) : 2;
}

int nvmlDeviceGetUtilizationRates(struct stand_in_gpu *gpu, unsigned gpu_and_memory[2])
{
    gpu_and_memory[0] = gpu->percent;
    gpu_and_memory[1] = 1;
    return status_of(gpu);
}

enum { RESERVED_BYTES = 616 << 20 };

int nvmlDeviceGetMemoryInfo(struct stand_in_gpu *gpu, unsigned long long total_free_used[3])
{
    total_free_used[2] = gpu->bytes + RESERVED_BYTES;
    return status_of(gpu);
}

#ifndef OLD_VERSION
struct memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

int nvmlDeviceGetMemoryInfo_v2(struct stand_in_gpu *gpu, struct memory_v2 *memory)
{
    memory->reserved = RESERVED_BYTES;
    memory->used = gpu->bytes;
    return memory->version == 0x2000028 ? status_of(gpu) : 25;
}
#endif
