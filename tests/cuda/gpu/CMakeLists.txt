# A folder of its own, since a source has one language in each.
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to build for")
enable_language(CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)

set_source_files_properties(${device_sources} PROPERTIES LANGUAGE CUDA)
add_executable(gpu_tests)
target_include_directories(gpu_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpu_tests PRIVATE cuda_test_cases CUDA::cudart_static GTest::gmock_main)
# CMake 3.25 does not know this flag for C++20. A contracted multiply-add would change answers.
target_compile_options(gpu_tests PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;--fmad=false>")
# fmt 9 turns constexpr off under nvcc, and then does not compile as C++20.
target_compile_definitions(gpu_tests PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:FMT_USE_CONSTEXPR=1>)
set_target_properties(gpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(gpu_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Gpu.)
