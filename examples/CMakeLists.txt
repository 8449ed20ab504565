cmake_minimum_required(VERSION 3.20)
project(whosings_examples C)

find_package(whosings REQUIRED)

add_executable(identify identify.c)
target_link_libraries(identify whosings::whosings)

add_executable(live live.c)
target_link_libraries(live whosings::static)
