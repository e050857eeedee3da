# A folder of its own, since a source has one language in each.
weft_add_gpu_library(probes_gpu ../back_end.cpp ../dna_probe.cu ../operators.cu ../probes.cu ../stages.cu)
target_include_directories(probes_gpu PRIVATE ../..)
target_link_libraries(probes_gpu PUBLIC weft::cuda)

add_executable(gpu_tests)
target_link_libraries(gpu_tests PRIVATE cuda_cases probes_gpu gpualign_gpu ${modules_gpu})
set_target_properties(gpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(gpu_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Gpu.)

set(check python3 ${CMAKE_CURRENT_SOURCE_DIR}/../device_code.py)
block()
  set(WEFT_GPUS all)
  include(${PROJECT_SOURCE_DIR}/cmake/Architectures.cmake)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE -real "" OUTPUT_VARIABLE shipped)
  foreach(architecture IN LISTS shipped)
    add_test(NAME DeviceCode.HotKernelsKeepTheirLimitsOnSm${architecture}
      COMMAND ${check} hot-kernels ${PROJECT_BINARY_DIR} ${architecture})
  endforeach()
endblock()
add_test(NAME DeviceCode.CallsNoHostFunction COMMAND ${check} host-calls ${PROJECT_BINARY_DIR})
# Tests that take minutes start first, so that no core idles while the last one ends.
set_tests_properties(DeviceCode.CallsNoHostFunction PROPERTIES COST 200)
