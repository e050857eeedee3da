cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(cloud CXX)
find_package(weft REQUIRED)

weft_add_module(cloud cloud.hpp Walk)

add_executable(cloud_demo main.cpp)
target_link_libraries(cloud_demo PRIVATE cloud weft::designs)
