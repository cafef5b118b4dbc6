set(BURETTE_TEST_TOPOLOGIES "" CACHE PATH "A folder of hwloc XML files of real machines, to test on")

add_library(test_machines STATIC machines.c)
burette_strict(test_machines)
target_include_directories(test_machines PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_machines PUBLIC test_support burette::hwloc)

burette_test(cpu_id LIBRARIES test_machines LABELS guest-smp)
burette_test(topology LIBRARIES test_machines LABELS guest-smp)
burette_test(described_files LIBRARIES test_machines)
target_compile_definitions(test_machine_described_files PRIVATE
    TOPOLOGY_FOLDER="${BURETTE_TEST_TOPOLOGIES}")
burette_test(expressions LIBRARIES test_machines)
burette_test(pinning LIBRARIES test_machines LABELS guest-smp)
burette_test(memory LIBRARIES test_machines burette::numa ${CMAKE_DL_LIBS} LABELS guest-smp)
burette_test(beside_hwloc LIBRARIES test_machines ${CMAKE_DL_LIBS})
burette_test(timer LABELS guest-smp)
burette_test(configuration INTERNAL LIBRARIES test_machines)
burette_test(boundary FAILING LIBRARIES test_machines
    WRAP sched_setaffinity set_mempolicy mbind mprotect)

burette_test(pin_plan LIBRARIES test_machines OpenMP::OpenMP_C LABELS guest-smp)
add_test(NAME machine.pin_plan.bound COMMAND test_machine_pin_plan openmps_own_binding_hides_no_cpu)
set_tests_properties(machine.pin_plan.bound PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "OMP_PROC_BIND=true;OMP_PLACES=threads")

find_library(BURETTE_TEST_NUMA_ARCHIVE libnuma.a)
if(BURETTE_TEST_NUMA_ARCHIVE)
    burette_test(beside_libnuma LIBRARIES ${BURETTE_TEST_NUMA_ARCHIVE})
    # libnuma.so is loaded too, and its constructor fails if it meets the archive's symbols.
    target_link_options(test_machine_beside_libnuma PRIVATE LINKER:--exclude-libs,libnuma.a)
else()
    message(STATUS "No libnuma.a: the test of linking beside it is left out")
endif()
