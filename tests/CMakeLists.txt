find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# weft_add_tests(NAME LIBRARY FOLDER...): one program from every *_test.cpp under the folders.
function(weft_add_tests name library)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE WEFT_VERSION="${PROJECT_VERSION}"
    WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WEFT_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${library} GTest::gmock_main)
  target_compile_options(${name} PRIVATE ${cold_code})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

# weft_use_lane_examples(TARGET): lets it include support/lane_examples.hpp.
set(lane_examples bvh edit_distance forest path_tracer photons runge_kutta)
function(weft_use_lane_examples target)
  list(TRANSFORM lane_examples REPLACE .+ "${PROJECT_SOURCE_DIR}/examples/\\0/\\0.design" OUTPUT_VARIABLE files)
  weft_embed(${target} example_designs.inc ${files})
  target_link_libraries(${target} PRIVATE ${lane_examples} weft::designs)
endfunction()

add_subdirectory(lanes)
weft_add_tests(designs_tests weft::designs designs)
weft_add_tests(custom_tests "bfs;cloud;spmv;weft::designs" custom)
weft_use_lane_examples(custom_tests)
target_compile_definitions(custom_tests PRIVATE WEFT_SIMD_IS_NATIVE=$<STREQUAL:${WEFT_SIMD},native>)
add_dependencies(custom_tests cloud_plug_in)
if(WEFT_BUILD_ALIGNER)
  add_subdirectory(align)
  weft_add_tests(tuner_tests tuner_core tuner)
  add_dependencies(tuner_tests tuner gpualign cloud_plug_in)
  # These build other projects against the installed library, which sanitizers would not link with.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    weft_add_tests(project_tests weft::weft projects)
    add_dependencies(project_tests tuner gpualign)
  endif()
  add_subdirectory(cuda)
endif()
if(WEFT_BUILD_PYTHON)
  add_subdirectory(python)
endif()

weft_add_tests(lane_kernel_tests "lane_operations;lane_tests" lanes)
set_source_files_properties(lanes/operators_test.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

weft_add_tests(weft_tests weft::weft core strategies cpu pipeline select kernels)
set_source_files_properties(cpu/lanes_test.cpp kernels/smith_waterman/seqan3_test.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
weft_add_kernel(weft_tests cpu/walk-inl.hpp weft::testing::Walk)

# seqan3 refuses clang. Under the sanitizers or qemu it would take minutes to check its own code.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize OR CMAKE_CROSSCOMPILING
    OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(kernels/smith_waterman/seqan3_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()

# seqan3 is all headers, and its CMake package would add compression libraries that nothing uses.
find_path(SEQAN3_DIR seqan3/version.hpp REQUIRED)
find_path(SDSL_DIR sdsl/version.hpp REQUIRED
  HINTS ${SEQAN3_DIR}/seqan3/submodules/sdsl-lite/include)
target_include_directories(weft_tests SYSTEM PRIVATE ${SEQAN3_DIR} ${SDSL_DIR})
