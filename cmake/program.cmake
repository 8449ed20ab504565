# The server is the one command that is no part of the library. So the program has its own copy of
# the registry of commands, which the linker takes in place of the library's.
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.74)
file(GLOB server_sources CONFIGURE_DEPENDS web/*.c)
list(FILTER server_sources EXCLUDE REGEX "/embedded\\.c$")
generate_name_list(program/command_list.h ${commands} web/serve.c)
add_library(whosings_server OBJECT ${server_sources} src/jobs/registry.c)
target_include_directories(whosings_server PRIVATE ${generated_dir}/program)
target_link_libraries(whosings_server PRIVATE whosings_internal PkgConfig::MICROHTTPD)

add_library(whosings_pages OBJECT web/embedded.c)
set_target_properties(whosings_pages PROPERTIES C_COMPILER_LAUNCHER "")
target_include_directories(whosings_pages PRIVATE ${PROJECT_SOURCE_DIR})

add_library(whosings_commands INTERFACE)
target_sources(whosings_commands INTERFACE $<TARGET_OBJECTS:whosings_server>
               $<TARGET_OBJECTS:whosings_pages>)
target_include_directories(whosings_commands INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(whosings_commands INTERFACE whosings_static PkgConfig::MICROHTTPD)

# The program sees the public headers only.
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(whosings ${program_sources})
target_link_libraries(whosings PRIVATE whosings_commands)
