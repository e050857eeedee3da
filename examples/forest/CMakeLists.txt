cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(forest CXX)
find_package(weft REQUIRED)

weft_add_kernels(forest vote.hpp forest::Vote)

add_executable(forest_demo main.cpp)
target_link_libraries(forest_demo PRIVATE forest weft::designs)
