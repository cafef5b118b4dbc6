function(burette_summary_line label)
    list(JOIN ARGN " " words)
    if(words STREQUAL "")
        set(words none)
    endif()
    message(STATUS "  ${label} ${words}")
endfunction()

set(backends_off ${burette_backends})
list(REMOVE_ITEM backends_off ${burette_backends_on})
get_target_property(kind burette TYPE)
string(REPLACE _LIBRARY "" kind ${kind})
string(TOLOWER ${kind} kind)

message(STATUS "Burette ${PROJECT_VERSION}")
burette_summary_line("library:     " ${kind} ${CMAKE_BUILD_TYPE})
burette_summary_line("backends on: " ${burette_backends_on})
burette_summary_line("backends off:" ${backends_off})
if(TARGET burette::fortran)
    burette_summary_line("Fortran:     " ${CMAKE_Fortran_COMPILER_ID} ${CMAKE_Fortran_COMPILER_VERSION})
else()
    burette_summary_line("Fortran:     ")
endif()
if(PROJECT_IS_TOP_LEVEL AND BURETTE_INSTALL AND NOT BURETTE_POSIX AND NOT TARGET amalgamation)
    burette_summary_line("amalgamation:" "none, for want of Python 3.6 or later")
endif()

# Only a warning: a cluster's login node often differs from its compute nodes.
if(NOT DEFINED burette_paranoid_file) # A test names its own.
    set(burette_paranoid_file /proc/sys/kernel/perf_event_paranoid)
endif()
if(perf_event IN_LIST burette_backends_on AND NOT CMAKE_CROSSCOMPILING
   AND EXISTS ${burette_paranoid_file})
    file(STRINGS ${burette_paranoid_file} paranoid)
    if(paranoid GREATER 2)
        message(WARNING "kernel.perf_event_paranoid is ${paranoid} on this machine. Debian's and "
                "Ubuntu's kernels then let only root use perf_event, so other users get time, page "
                "faults and context switches but no hardware counters. To allow them:\n"
                "  sudo sysctl kernel.perf_event_paranoid=2")
    endif()
endif()
