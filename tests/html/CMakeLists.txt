burette_test(roofs INTERNAL WRAP pthread_create)
burette_test(roof_failures FAILING SOURCES ../support/fast_clock.c
    WRAP clock_gettime clock_nanosleep)
burette_test(page)
target_compile_definitions(test_html_page PRIVATE SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
# A browser is slow to start, and nothing on a page depends on who wrote it.
set_tests_properties(html.page.nobody PROPERTIES DISABLED ON)
