cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Stages are slow unless their calls are inlined")
project(bfs CXX)
find_package(weft REQUIRED)

add_library(bfs STATIC bfs.cpp)
target_include_directories(bfs PUBLIC .)
target_link_libraries(bfs PUBLIC weft::weft)

# This library exists only in a project that enables the CUDA language.
weft_add_gpu_library(bfs_gpu ${CMAKE_CURRENT_SOURCE_DIR}/bfs.cu)
if(TARGET bfs_gpu)
  target_link_libraries(bfs_gpu PUBLIC bfs weft::cuda)
endif()

add_executable(bfs_demo main.cpp)
target_link_libraries(bfs_demo PRIVATE bfs weft::designs)
