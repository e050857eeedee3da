find_package(benchmark CONFIG REQUIRED)
find_library(PARASAIL parasail REQUIRED)

add_executable(weft-bench
  kernels/examples.cpp kernels/photons_in_highway.cpp kernels/smith_waterman.cpp
  kernels/strategies.cpp)
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft-bench PRIVATE cloud spmv weft::designs benchmark::benchmark_main ${PARASAIL})
target_compile_definitions(weft-bench PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
weft_check_warnings(weft-bench)
