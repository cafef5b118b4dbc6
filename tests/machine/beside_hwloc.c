/* A program that uses hwloc itself. */
#include "machines.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

static int loads;

/* A copy of hwloc inside the library would not come by here. */
int hwloc_topology_load(hwloc_topology_t topology)
{
    int (*load)(hwloc_topology_t);
    *(void **)&load = dlsym(RTLD_NEXT, "hwloc_topology_load");
    require(load);
    loads++;
    return load(topology);
}

static int count_hwlocs(struct dl_phdr_info *module, size_t size, void *count)
{
    (void)size;
    *(int *)count += strstr(module->dlpi_name, "libhwloc.") != NULL;
    return 0;
}

TEST(there_is_one_hwloc_and_the_programs_topology_outlives_the_librarys)
{
    hwloc_topology_t own;
    require(hwloc_topology_init(&own) == 0 && hwloc_topology_load(own) == 0);
    assert_int_equal(topology_init(), 0);
    assert_true(loads > 1);
    int copies = 0;
    dl_iterate_phdr(count_hwlocs, &copies);
    assert_int_equal(copies, 1);

    const uint32_t cpus = get_cpuTopology()->activeHWThreads;
    topology_finalize();
    assert_int_equal(hwloc_get_nbobjs_by_type(own, HWLOC_OBJ_PU), cpus);
    hwloc_topology_destroy(own);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_is_one_hwloc_and_the_programs_topology_outlives_the_librarys),
    };
    return RUN_TESTS(tests, argc, argv);
}
