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
target_link_libraries(test_support PUBLIC whosings_internal PkgConfig::CHECK)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests
     tests/test_*.c)
foreach(source ${test_sources})
    string(REGEX REPLACE "(^|/)test_([^/]*)\\.c$" "\\1\\2" name ${source})
    string(REPLACE "/" "_" name ${name})
    add_executable(test_${name} tests/${source})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
