burette_test(formula INTERNAL)
burette_test(file INTERNAL)
burette_test(catalog FAILING)
burette_test(libpfm INTERNAL)
burette_test(likwid_names INTERNAL)

# The test reads a copy, so that it can run where the sources are not.
set(document "${PROJECT_SOURCE_DIR}/docs/cpus.md")
configure_file("${document}" cpus.md COPYONLY)
burette_test(cpu_table INTERNAL)
target_compile_definitions(test_groups_cpu_table PRIVATE
    CPU_TABLE_PATH="${CMAKE_CURRENT_BINARY_DIR}/cpus.md")
add_custom_target(cpu-table COMMAND test_groups_cpu_table --write "${document}" COMMENT "Updating docs/cpus.md")

if(BURETTE_BACKEND_PERF_EVENT)
    burette_test(models INTERNAL SOURCES model.c model_cpus.c triad.c ../support/fake_pmu.c
                 WRAP syscall ioctl close prctl)
endif()
