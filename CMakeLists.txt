# Sources are found by name, so that a new file needs no change here. docs/layout.md lists the
# patterns.
cmake_minimum_required(VERSION 4.4)
project(whosings VERSION 0.1.0 DESCRIPTION "Tells who is singing" LANGUAGES C)

if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
   AND NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "whosings needs GCC 16 or Clang 22, but ${CMAKE_C_COMPILER} is "
                        "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}.")
endif()

set(WHOSINGS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(WHOSINGS_TESTS "Build the tests, if Check is installed" ON)
option(WHOSINGS_WERROR "Treat warnings as errors" OFF)
option(WHOSINGS_KERNELS_ONLY "Build only the kernels and their test, which need no library" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -fno-math-errno)
add_link_options(LINKER:--as-needed)
if(WHOSINGS_WERROR)
    add_compile_options(-Werror)
endif()
if(WHOSINGS_SANITIZE)
    add_compile_options(-fsanitize=${WHOSINGS_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${WHOSINGS_SANITIZE})
endif()

enable_testing()
include(GNUInstallDirs)
include(cmake/generate.cmake)
include(cmake/kernels.cmake)
if(WHOSINGS_KERNELS_ONLY)
    return()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil soxr
                  sqlite3 libutf8proc jansson cairo zlib expat libzip)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(LINEAR_LIBRARY linear REQUIRED)
find_library(LAPACKE_LIBRARY lapacke REQUIRED)
set(dependencies PkgConfig::LIBRARIES ${CSV_LIBRARY} ${LINEAR_LIBRARY} ${LAPACKE_LIBRARY}
                 Threads::Threads m)
# The same, for those who link the installed static library.
set(dependency_names ${LIBRARIES_LIBRARIES} csv linear lapacke pthread m)

# The library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB embedded_sources CONFIGURE_DEPENDS src/*/embedded.c)
list(FILTER sources EXCLUDE REGEX "/src/kernels/[^/]*$|/embedded\\.c$")
file(GLOB commands CONFIGURE_DEPENDS src/jobs/commands/*.c)
generate_name_list(command_list.h ${commands})

add_library(whosings_objects OBJECT ${sources})
# A compiler cache may miss a change to what #embed reads, so these sources go past it.
add_library(whosings_embedded OBJECT ${embedded_sources})
set_target_properties(whosings_embedded PROPERTIES C_COMPILER_LAUNCHER "")
target_include_directories(whosings_embedded PRIVATE src)
target_include_directories(whosings_objects PUBLIC include src PRIVATE ${generated_dir})
target_compile_definitions(whosings_objects PRIVATE WS_VERSION="${PROJECT_VERSION}")
target_link_libraries(whosings_objects PUBLIC ${dependencies})
set(objects $<TARGET_OBJECTS:whosings_objects> $<TARGET_OBJECTS:whosings_embedded>
            ${kernel_objects})

file(GLOB public_headers CONFIGURE_DEPENDS include/whosings/*.h)
add_library(whosings_shared SHARED ${objects})
add_library(whosings_static STATIC ${objects})
foreach(library whosings_shared whosings_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME whosings)
    target_sources(${library} PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
endforeach()
target_link_libraries(whosings_shared PRIVATE ${dependencies})
target_link_libraries(whosings_static INTERFACE "$<BUILD_INTERFACE:${dependencies}>"
                      "$<INSTALL_INTERFACE:${dependency_names}>")
set_target_properties(whosings_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})

# For tests and tools, which also see the internal headers.
add_library(whosings_internal INTERFACE)
target_include_directories(whosings_internal INTERFACE src ${PROJECT_SOURCE_DIR})
target_link_libraries(whosings_internal INTERFACE whosings_static ${dependencies})

# The wheel holds only the library.
if(NOT SKBUILD)
    include(cmake/program.cmake)
endif()

# Built here so that they are checked; tests/install runs them against what is installed.
foreach(name identify live song)
    add_executable(example_${name} EXCLUDE_FROM_ALL examples/${name}.c)
    target_link_libraries(example_${name} PRIVATE whosings_shared)
endforeach()

# What the training recipes load with ctypes.
file(GLOB training_sources CONFIGURE_DEPENDS training/*.c)
add_library(whosings_training MODULE EXCLUDE_FROM_ALL ${training_sources} ${objects})
set_target_properties(whosings_training PROPERTIES C_VISIBILITY_PRESET default)
target_include_directories(whosings_training PRIVATE include src)
target_link_libraries(whosings_training PRIVATE ${dependencies})

add_executable(demo_songs EXCLUDE_FROM_ALL demo/songs.c demo/synthesiser.c)
target_link_libraries(demo_songs PRIVATE whosings_internal)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
foreach(source ${bench_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(bench_${name} PRIVATE whosings_internal)
endforeach()

include(cmake/models.cmake)
include(cmake/tests.cmake)
include(cmake/install.cmake)
