find_package(benchmark CONFIG REQUIRED)
find_library(PARASAIL parasail REQUIRED)

add_executable(weft-bench kernels/smith_waterman.cpp kernels/strategies.cpp)
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft-bench PRIVATE weft::weft benchmark::benchmark_main ${PARASAIL})
weft_check_warnings(weft-bench)
