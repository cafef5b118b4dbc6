/* With a stand-in for the vendor's library: each allocation and system call fails in turn, and the
 * program starts that library itself. */
#include "stand_in.h"
#include "support/failing_libc.h"

#include <burette.h>
#include <dlfcn.h>
#include <likwid.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct stand_in *library;

/* Both are loaded, so that no real one is, and one has two GPUs. */
static void plug_in(const char *backend)
{
    static const char *const files[] = {STAND_INS "/new/libnvidia-ml.so.1",
                                        STAND_INS "/new/librocm_smi64.so"};
    if (access(STAND_INS "/new", X_OK) != 0)
        skip_because("this user cannot reach the stand-in libraries");
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("HIP_VISIBLE_DEVICES");
    unsetenv("ROCR_VISIBLE_DEVICES");
    for (int i = 0; i < 2; i++) {
        void *handle = dlopen(files[i], RTLD_NOW);
        require(handle);
        struct stand_in *stand_in = dlsym(handle, "stand_in");
        stand_in->count = strstr(files[i], backend) ? 2 : 0;
        if (stand_in->count)
            library = stand_in;
    }
    for (unsigned i = 0; i < 2; i++)
        library->gpus[i] = (struct stand_in_gpu){.joules = 4000,
                                                 .watts = 100 * (i + 1),
                                                 .id = i + 1,
                                                 .model = "Stand-in",
                                                 .node = 2 + i};
}

static void draw_energy(void)
{
    library->gpus[0].joules += 10;
    library->gpus[1].joules += 30;
}

static void measure_gpus(void)
{
    static const char events[] = "GPU_ENERGY,GPU1_ENERGY,GPU_POWER";
    static const struct truth truths[] = {
        {"GPU_ENERGY", 39.99, 40.01}, {"GPU1_ENERGY", 29.99, 30.01}, {"GPU_POWER", 300, 300}, {0}};
    mark_and_check(events, draw_energy, truths);
    count_and_check(events, given_cpu(0), draw_energy, truths);
}

TEST(nvml)
{
#ifndef BURETTE_BACKEND_NVML
    skip_because("the nvml backend is not built");
#endif
    plug_in("libnvidia");
    fail_each_call_of(measure_gpus);
}

static void start_nvml(void)
{
    int (*start)(void);
    *(void **)&start = dlsym(dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_NOLOAD), "nvmlInit_v2");
    require(start && start() == 0);
}

static void start_after_init(void)
{
    setenv("LIKWID_EVENTS", "GPU_ENERGY", 1);
    likwid_markerInit();
    assert_int_equal(likwid_markerRegisterRegion("early"), 0);
    start_nvml();
    draw_energy();
    likwid_markerStartRegion("early");
    draw_energy();
    likwid_markerStopRegion("early");
    assert_near(read_region("early").events[0], 40, 1e-6);
}

static void start_before_init(void)
{
    start_nvml();
    start_after_init();
}

TEST(a_registered_region_counts_whether_the_program_starts_nvml_before_or_after_init)
{
#ifndef BURETTE_BACKEND_NVML
    skip_because("the nvml backend is not built");
#endif
    plug_in("libnvidia");
    in_child(start_before_init);
    in_child(start_after_init);
}

TEST(rocm_smi)
{
#ifndef BURETTE_BACKEND_ROCM_SMI
    skip_because("the rocm_smi backend is not built");
#endif
    plug_in("librocm");
    fail_each_call_of(measure_gpus);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvml),
        cmocka_unit_test(
            a_registered_region_counts_whether_the_program_starts_nvml_before_or_after_init),
        cmocka_unit_test(rocm_smi),
    };
    return RUN_TESTS(tests, argc, argv);
}
