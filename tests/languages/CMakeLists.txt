burette_test(team LIBRARIES OpenMP::OpenMP_C)

burette_test(client41)
burette_test(client41_api4)

if(TARGET burette::fortran)
    burette_test(fortran SOURCES calls.f90 ../frequency/kernel.c LIBRARIES burette::fortran)
    burette_strict_fortran(test_languages_fortran)
    # It carries the sanitizers' options, if there are any.
    set_target_properties(test_languages_fortran PROPERTIES LINKER_LANGUAGE C)
endif()

# These run compilers themselves, as a user's Makefile would.
if(CMAKE_CROSSCOMPILING)
    return()
endif()
list(JOIN burette_backend_defines " " defines)
set(environment CC=${CMAKE_C_COMPILER} CFLAGS=${CMAKE_C_FLAGS} LIBRARY=$<TARGET_LINKER_FILE:burette>
    BACKEND_DEFINES=${defines})
if(TARGET burette::fortran)
    get_target_property(module_dir burette_fortran Fortran_MODULE_DIRECTORY)
    list(APPEND environment FC=${CMAKE_Fortran_COMPILER} MODULES=${module_dir}
        FORTRAN_LIBRARY=$<TARGET_FILE:burette_fortran>)
endif()
foreach(check headers_gcc headers_clang switched_off scope_guard global_objects other_runtime
        plain_fortran fortran_team fortran_from_source)
    add_test(NAME languages.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile ${check})
    set_tests_properties(languages.${check} PROPERTIES
        SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
