cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(photons CXX)
find_package(weft REQUIRED)

weft_add_kernels(photons transport.hpp photons::Transport)

add_executable(photons_demo main.cpp)
target_link_libraries(photons_demo PRIVATE photons weft::designs)
