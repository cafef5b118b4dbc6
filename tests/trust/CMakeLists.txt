burette_test(stress)
burette_test(failures FAILING)

# The host knows nothing of the library: only its plugin links it, shared or static.
add_library(trust_plugin MODULE plugin.c)
burette_strict(trust_plugin)
target_link_libraries(trust_plugin PRIVATE burette::marker)
add_executable(test_trust_plugin_host plugin_host.c)
burette_strict(test_trust_plugin_host)
target_link_libraries(test_trust_plugin_host PRIVATE test_support ${CMAKE_DL_LIBS})
target_compile_definitions(test_trust_plugin_host PRIVATE PLUGIN="$<TARGET_FILE:trust_plugin>")
add_dependencies(test_trust_plugin_host trust_plugin)
add_test(NAME trust.plugin_host COMMAND test_trust_plugin_host)
