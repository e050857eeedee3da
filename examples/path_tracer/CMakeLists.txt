cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(path_tracer CXX)
find_package(weft REQUIRED)

weft_add_kernels(path_tracer camera.hpp path_tracer::Camera bounce.hpp path_tracer::Bounce)

add_executable(path_tracer_demo main.cpp)
target_link_libraries(path_tracer_demo PRIVATE path_tracer weft::designs)
