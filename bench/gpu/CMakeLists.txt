add_library(gpu_benchmarks OBJECT aligner.cpp kernels.cpp main.cpp)
target_include_directories(gpu_benchmarks PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpu_benchmarks PUBLIC gpualign_core)
weft_check_warnings(gpu_benchmarks)

# Time on a GPU is scarce, so the emulator shows that they run. Its figures mean nothing.
add_executable(emulated_benchmarks)
target_link_libraries(emulated_benchmarks PRIVATE gpu_benchmarks gpualign_emulated)
set_target_properties(emulated_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Emulator.RunsTheBenchmarksToTheirEnd COMMAND emulated_benchmarks --small)

if(TARGET weft::cuda)
  add_executable(bench-gpu)
  target_link_libraries(bench-gpu PRIVATE gpu_benchmarks gpualign_gpu)
  include(${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake)
endif()
