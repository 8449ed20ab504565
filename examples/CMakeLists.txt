cmake_minimum_required(VERSION 4.4)
project(whosings_examples C)
set(CMAKE_C_STANDARD 23)

find_package(whosings REQUIRED)

add_executable(identify identify.c)
target_link_libraries(identify whosings::whosings)

add_executable(song song.c)
target_link_libraries(song whosings::whosings)

add_executable(live live.c)
target_link_libraries(live whosings::static)
