# Each tests/<folder>/test_<name>.c is the program test_<folder>_<name> and the test <folder>_<name>.
pkg_check_modules(CHECK IMPORTED_TARGET check)
if(NOT WHOSINGS_TESTS OR NOT CHECK_FOUND)
    return()
endif()

file(GLOB support_sources CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${support_sources} demo/synthesiser.c)
target_include_directories(test_support PUBLIC tests)
target_compile_definitions(test_support PUBLIC TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           TEST_PROGRAM="${PROJECT_BINARY_DIR}/whosings")
if(WHOSINGS_SANITIZE)
    target_compile_definitions(test_support PUBLIC TEST_IS_SANITIZED)
endif()
target_link_libraries(test_support PUBLIC whosings_internal PkgConfig::CHECK)

function(add_check_test name)
    add_executable(test_${name} ${ARGN})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests
     tests/test_*.c)
foreach(source ${test_sources})
    string(REGEX REPLACE "(^|/)test_([^/]*)\\.c$" "\\1\\2" name ${source})
    string(REPLACE "/" "_" name ${name})
    add_check_test(${name} tests/${source})
endforeach()
foreach(name malloc calloc realloc reallocarray aligned_alloc strdup strndup vasprintf)
    target_link_options(test_jobs_allocation PRIVATE LINKER:--wrap=${name})
endforeach()

# Each tests/fuzz/targets/<name>.c is the test properties_<name> and, in a build with Clang and the
# sanitizer fuzzer-no-link, the program fuzz_<name>.
file(GLOB fuzz_targets CONFIGURE_DEPENDS tests/fuzz/targets/*.c)
foreach(source ${fuzz_targets})
    get_filename_component(name ${source} NAME_WE)
    add_check_test(properties_${name} tests/fuzz/properties.c ${source})
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL tests/fuzz/libfuzzer.c ${source})
    target_include_directories(fuzz_${name} PRIVATE tests)
    target_link_libraries(fuzz_${name} PRIVATE whosings_internal -fsanitize=fuzzer)
endforeach()

# These show that a network stays within its buffers, so they take the kernels that are checked.
if(WHOSINGS_SANITIZE)
    set_tests_properties(nn_network nn_pass properties_weights PROPERTIES
                         ENVIRONMENT WHOSINGS_ISA=plain)
endif()
