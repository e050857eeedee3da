add_library(gpu_benchmarks OBJECT
  aligner.cpp kernels.cpp large_genome.cpp main.cpp protein_search.cpp ragged.cpp)
target_include_directories(gpu_benchmarks PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpu_benchmarks PUBLIC gpualign_jobs weft::weft)
weft_check_warnings(gpu_benchmarks)

# Time on a GPU is scarce, so the emulator checks that the benchmarks run. Its timings mean nothing.
add_executable(emulated_benchmarks)
target_link_libraries(emulated_benchmarks PRIVATE gpu_benchmarks gpualign_emulated)
set_target_properties(emulated_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Emulator.RunsTheBenchmarksToTheirEnd COMMAND emulated_benchmarks --small)

# These take long to build, and need a GPU to run, so they are built only when asked for. Without
# nvcc the linter still reads those that are plain C++.
find_package(CUDAToolkit 12.8 QUIET)
if(CUDAToolkit_FOUND)
  add_library(peers_common OBJECT EXCLUDE_FROM_ALL ragged.cpp)
  target_include_directories(peers_common PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(peers_common PUBLIC weft::weft $<TARGET_NAME_IF_EXISTS:weft::cuda>)
  foreach(peer cufft cublas)
    add_executable(bench-${peer} EXCLUDE_FROM_ALL ${peer}.cpp)
    target_link_libraries(bench-${peer} PRIVATE peers_common CUDA::${peer})
    weft_check_warnings(bench-${peer})
  endforeach()
endif()

if(TARGET weft::cuda)
  add_executable(bench-cub EXCLUDE_FROM_ALL cub.cu)
  target_link_libraries(bench-cub PRIVATE peers_common)
  add_executable(bench-gpu)
  target_link_libraries(bench-gpu PRIVATE gpu_benchmarks gpualign_gpu weft::cuda)
  include(${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake)
endif()
