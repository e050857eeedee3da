cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(spmv CXX)
find_package(weft REQUIRED)

weft_add_module(spmv spmv.hpp Multiply)

add_executable(spmv_demo main.cpp)
target_link_libraries(spmv_demo PRIVATE spmv weft::designs)
