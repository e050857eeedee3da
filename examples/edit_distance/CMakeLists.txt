cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(edit_distance CXX)
find_package(weft REQUIRED)

weft_add_kernels(edit_distance myers.hpp edit_distance::Myers
  myers_unrolled.hpp edit_distance::MyersUnrolled)

add_executable(edit_distance_demo main.cpp)
target_link_libraries(edit_distance_demo PRIVATE edit_distance weft::designs)
