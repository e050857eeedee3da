cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(bvh CXX)
find_package(weft REQUIRED)

weft_add_kernels(bvh trace.hpp bvh::Trace)

add_executable(bvh_demo main.cpp)
target_link_libraries(bvh_demo PRIVATE bvh weft::designs)
