cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Lane code is very slow without optimisation")
project(runge_kutta CXX)
find_package(weft REQUIRED)

weft_add_kernels(runge_kutta solve.hpp runge_kutta::Solve)

add_executable(runge_kutta_demo main.cpp)
target_link_libraries(runge_kutta_demo PRIVATE runge_kutta weft::designs)
