burette_require(cmocka cmocka.h libcmocka-dev libcmocka-devel)
find_package(Threads REQUIRED)
burette_require_openmp(tests BUILD_TESTING)

add_library(test_support STATIC support/host_state.c support/support.c support/workload.c)
burette_strict(test_support)
target_include_directories(test_support PUBLIC . PRIVATE ../include)
target_compile_definitions(test_support PUBLIC ${burette_backend_defines})
target_link_libraries(test_support PUBLIC burette::cmocka Threads::Threads m)

# burette_test(<name> [INTERNAL] [SOURCES <file>...] [LIBRARIES <target>...] [WRAP <function>...]
#              [LABELS <label>...])
# Builds <name>.c and runs it twice: as it is, and as nobody, since root hides permission faults.
# INTERNAL links the library's objects, so that hidden functions can be called, and WRAP sends
# their calls of a libc function to the test's __wrap_<function>.
function(burette_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg INTERNAL "" "SOURCES;LIBRARIES;WRAP;LABELS")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(target test_${folder}_${name})
    add_executable(${target} ${name}.c ${arg_SOURCES})
    burette_strict(${target})
    target_link_libraries(${target} PRIVATE test_support ${arg_LIBRARIES}
        $<IF:$<BOOL:${arg_INTERNAL}>,burette_objects,burette::burette>)
    if(arg_INTERNAL)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:burette_objects>)
    endif()
    foreach(function IN LISTS arg_WRAP)
        target_link_options(${target} PRIVATE LINKER:--wrap=${function})
    endforeach()
    add_test(NAME ${folder}.${name} COMMAND ${target})
    add_test(NAME ${folder}.${name}.nobody COMMAND ${target} --nobody)
    set_tests_properties(${folder}.${name} ${folder}.${name}.nobody PROPERTIES
        SKIP_RETURN_CODE 77 TIMEOUT 300 LABELS "${arg_LABELS}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
