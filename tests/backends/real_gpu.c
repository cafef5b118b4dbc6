/* The NVML backend on a real GPU, beside nvidia-smi. */
#include "support/host_state.h"
#include "support/workload.h"

#include <burette.h>
#include <dlfcn.h>
#include <likwid.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EVENTS "GPU0_ENERGY,GPU0_POWER,GPU0_TEMP,GPU0_USE,GPU0_MEMORY"
enum { ENERGY, POWER, TEMPERATURE, USE, MEMORY };
enum { MIB = 1 << 20, BUFFER_BYTES = 1024 * MIB };

/* CUDA's driver API, which needs no SDK. */
static struct {
    int (*init)(unsigned flags);
    int (*retain_context)(void **context, int device);
    int (*use_context)(void *context);
    int (*allocate)(uint64_t *buffer, size_t bytes);
    int (*fill)(uint64_t buffer, unsigned char value, size_t bytes);
    int (*synchronise)(void);
    void *context;
    uint64_t buffer;
} cuda;

static void need_gpu(void)
{
#ifndef BURETTE_BACKEND_NVML
    skip_because("the NVML backend is not built");
#endif
    if (access("/dev/nvidiactl", R_OK | W_OK) != 0)
        skip_because("this user has no NVIDIA GPU");
}

static void load_cuda(void)
{
    static const struct {
        const char *name;
        void *function;
    } symbols[] = {
        {"cuInit", &cuda.init},
        {"cuDevicePrimaryCtxRetain", &cuda.retain_context},
        {"cuCtxSetCurrent", &cuda.use_context},
        {"cuMemAlloc_v2", &cuda.allocate},
        {"cuMemsetD8_v2", &cuda.fill},
        {"cuCtxSynchronize", &cuda.synchronise},
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    require(library);
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(library, symbols[i].name);
        require(address);
        memcpy(symbols[i].function, &address, sizeof address);
    }
}

static void start_cuda(void)
{
    load_cuda();
    require(cuda.init(0) == 0 && cuda.retain_context(&cuda.context, 0) == 0);
    require(cuda.use_context(cuda.context) == 0);
}

static double nvidia_smi(const char *field)
{
    char command[128], answer[64];
    snprintf(command, sizeof command,
             "nvidia-smi -i 0 --format=csv,noheader,nounits --query-gpu=%s", field);
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c)
    require(output && fgets(answer, sizeof answer, output) && pclose(output) == 0);
    return strtod(answer, NULL);
}

/* Power and use are means over a second, so the region follows two seconds of the same. */
static struct reading measure(const char *tag)
{
    sleep(2);
    likwid_markerStartRegion(tag);
    sleep(4);
    likwid_markerStopRegion(tag);
    const struct reading got = read_region(tag);
    const double mean_watts = got.events[ENERGY] / got.seconds, watts = nvidia_smi("power.draw"),
                 celsius = nvidia_smi("temperature.gpu"), use = nvidia_smi("utilization.gpu"),
                 mib = nvidia_smi("memory.used");
    printf("%s, Burette:    %.1f J/s, %.1f W, %.0f C, %.0f %%, %.0f MiB\n", tag, mean_watts,
           got.events[POWER], got.events[TEMPERATURE], got.events[USE], got.events[MEMORY] / MIB);
    printf("%s, nvidia-smi: %.1f W, %.0f C, %.0f %%, %.0f MiB\n", tag, watts, celsius, use, mib);
    assert_near(mean_watts, watts, 0.08 * watts);
    assert_near(got.events[POWER], watts, 0.05 * watts);
    assert_near(got.events[TEMPERATURE], celsius, 2);
    assert_near(got.events[USE], use, 5);
    assert_near(got.events[MEMORY] / MIB, mib, 2);
    return got;
}

static atomic_bool has_had_enough;

static void *keep_gpu_busy(void *unused)
{
    cuda.use_context(cuda.context);
    for (int i = 1; !has_had_enough; i++) {
        cuda.fill(cuda.buffer, (unsigned char)i, BUFFER_BYTES);
        if (i % 50 == 0)
            cuda.synchronise();
    }
    return unused;
}

static void compare_idle_with_busy(void)
{
    pthread_t worker;
    begin_markers(EVENTS);
    start_cuda();
    const struct reading idle = measure("idle");
    require(cuda.allocate(&cuda.buffer, BUFFER_BYTES) == 0);
    require(pthread_create(&worker, NULL, keep_gpu_busy, NULL) == 0);
    const struct reading busy = measure("busy");
    has_had_enough = true;
    pthread_join(worker, NULL);
    end_markers();

    assert_true(busy.events[ENERGY] > 1.2 * idle.events[ENERGY]);
    assert_between(idle.events[USE], 0, 5);
    assert_between(busy.events[USE], 90, 100);
    assert_near(busy.events[MEMORY] - idle.events[MEMORY], BUFFER_BYTES, 8 * MIB);
}

TEST(an_idle_and_a_busy_gpu_read_as_nvidia_smi_shows_them)
{
    need_gpu();
    if (nvidia_smi("memory.used") > 64)
        skip_because("another program is using the GPU");
    in_child(compare_idle_with_busy);
}

static void measure_briefly(void)
{
    begin_markers(EVENTS);
    likwid_markerStartRegion("brief");
    usleep(500000);
    likwid_markerStopRegion("brief");
    const struct reading got = read_region("brief");
    assert_between(got.events[ENERGY] / got.seconds, 1, 2000);
    assert_between(got.events[TEMPERATURE], 5, 110);
    end_markers();
}

static void start_cuda_first(void)
{
    start_cuda();
    measure_briefly();
    require(cuda.allocate(&cuda.buffer, MIB) == 0 && cuda.fill(cuda.buffer, 1, MIB) == 0);
    require(cuda.synchronise() == 0);
}

TEST(cuda_may_start_first_and_works_on_after_the_close)
{
    need_gpu();
    in_child(start_cuda_first);
}

static void watch_host(void)
{
    struct host before, after;
    observe_host(&before);
    measure_briefly();
    observe_host(&after);
    after.threads = before.threads; /* the library has one of its own */
    assert_true(hosts_are_alike(&before, &after));

    /* That thread would take the signal, which would end the process. */
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    require(pthread_sigmask(SIG_BLOCK, &awaited, NULL) == 0 && kill(getpid(), SIGUSR1) == 0);
    usleep(100000);
    assert_int_equal(sigwaitinfo(&awaited, NULL), SIGUSR1);
}

TEST(nvidias_library_leaves_the_host_and_its_signals_alone)
{
    need_gpu();
    in_child(watch_host);
}

static void measure_in_parent_and_child(void)
{
    measure_briefly();
    in_child(start_cuda_first);
    measure_briefly();
}

TEST(a_forked_child_uses_and_measures_the_gpu_too)
{
    need_gpu();
    in_child(measure_in_parent_and_child);
}

static void hide_gpus_late(void)
{
    enum { CUDA_NO_DEVICE = 100 };
    measure_briefly();
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    load_cuda();
    assert_int_equal(cuda.init(0), CUDA_NO_DEVICE);
}

TEST(cuda_still_obeys_a_variable_that_is_set_after_init)
{
    need_gpu();
    in_child(hide_gpus_late);
}

int main(int argc, char **argv)
{
    /* So that CUDA, nvidia-smi and Burette mean the same GPU. */
    unsetenv("CUDA_VISIBLE_DEVICES");
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_and_a_busy_gpu_read_as_nvidia_smi_shows_them),
        cmocka_unit_test(cuda_may_start_first_and_works_on_after_the_close),
        cmocka_unit_test(nvidias_library_leaves_the_host_and_its_signals_alone),
        cmocka_unit_test(a_forked_child_uses_and_measures_the_gpu_too),
        cmocka_unit_test(cuda_still_obeys_a_variable_that_is_set_after_init),
    };
    return RUN_TESTS(tests, argc, argv);
}
