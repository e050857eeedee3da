# The same tests run in the emulator, there again under ThreadSanitizer, and on a GPU.
add_library(probes_sources INTERFACE)
target_sources(probes_sources INTERFACE back_end.cpp dna_probe.cu operators.cu probes.cu stages.cu)
add_subdirectory(arithmetic)
set(modules arithmetic bfs cloud lane_operations lane_tests spmv ${lane_examples})
list(TRANSFORM modules APPEND _gpu OUTPUT_VARIABLE modules_gpu)

file(GLOB_RECURSE cases CONFIGURE_DEPENDS *_test.cpp)
add_library(cuda_cases OBJECT ${cases})
target_include_directories(cuda_cases PUBLIC ..)
target_link_libraries(cuda_cases PUBLIC ${modules} gpualign_jobs GTest::gmock_main)
weft_use_lane_examples(cuda_cases)
target_compile_options(cuda_cases PRIVATE ${cold_code})

weft_add_emulated(cases_emulated probes ${modules_gpu})
target_link_libraries(cases_emulated PUBLIC ${modules} gpualign_emulated)
weft_add_tests(emulated_tests "cuda_cases;cases_emulated" ../emulator)

if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize AND NOT WEFT_ONE_SIMD_TARGET)
  weft_add_emulated(cases_watched ${weft_gpu_libraries} gpualign_gpu probes ${modules_gpu})
  target_link_libraries(cases_watched PUBLIC ${modules} gpualign_core)
  target_compile_options(cases_watched PUBLIC -g1 -fsanitize=thread)
  target_link_options(cases_watched PUBLIC -fsanitize=thread)
  add_executable(race_tests ../emulator/races.cpp)
  target_link_libraries(race_tests PRIVATE cuda_cases cases_watched)
  set_target_properties(race_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # This ThreadSanitizer cannot start under the wider address randomisation of recent kernels.
  add_test(NAME Emulator.UnderThreadSanitizer COMMAND setarch -R $<TARGET_FILE:race_tests>)
  set_tests_properties(Emulator.UnderThreadSanitizer PROPERTIES COST 100)  # long, so it starts early
endif()

if(TARGET weft::cuda)
  add_subdirectory(gpu)
endif()
