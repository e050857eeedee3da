# The same sources are built by g++ against the emulator and, given nvcc, for a GPU.
find_package(Boost CONFIG REQUIRED COMPONENTS context)

set(device_sources ${CMAKE_CURRENT_SOURCE_DIR}/probes.cpp)
foreach(kernel "modules/kernels/escape_time/escape_time-inl.hpp;weft::EscapeTime"
    "examples/cloud/cloud.hpp;cloud::Walk" "examples/spmv/spmv.hpp;spmv::Multiply")
  weft_write_dispatch(cuda_kernel.cpp.in ${PROJECT_SOURCE_DIR}/${kernel})
  list(APPEND device_sources ${dispatch_file})
endforeach()

# ThreadSanitizer must not see the scheduler, whose state all the fibers share.
add_library(weft_emulator STATIC ../emulator/block.cpp ../emulator/runtime.cpp)
target_include_directories(weft_emulator PUBLIC ../emulator/include ..)
target_link_libraries(weft_emulator PUBLIC weft::weft PRIVATE Boost::context)
weft_check_warnings(weft_emulator)

add_library(cuda_test_cases INTERFACE)
target_sources(cuda_test_cases INTERFACE device_test.cpp write_once_test.cpp ${device_sources})
target_link_libraries(cuda_test_cases INTERFACE cloud spmv)

weft_add_tests(emulated_tests "cuda_test_cases;weft_emulator" ../emulator)

if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize AND NOT WEFT_ONE_SIMD_TARGET)
  add_executable(race_tests ../emulator/races.cpp)
  target_link_libraries(race_tests PRIVATE cuda_test_cases weft_emulator GTest::gmock_main)
  target_compile_options(race_tests PRIVATE -O1 -g1 -fsanitize=thread)
  target_link_options(race_tests PRIVATE -fsanitize=thread)
  set_target_properties(race_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # This ThreadSanitizer cannot start under the wider address randomisation of recent kernels.
  add_test(NAME Emulator.UnderThreadSanitizer COMMAND setarch -R $<TARGET_FILE:race_tests>)

  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    add_subdirectory(gpu)
  endif()
endif()
