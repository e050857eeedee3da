find_package(benchmark CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_library(PARASAIL parasail REQUIRED)
find_library(EDLIB edlib REQUIRED)
find_library(WFA2 wfa2 REQUIRED)
find_library(WFA2_CPP wfa2cpp REQUIRED)
find_path(WFA2_HEADERS bindings/cpp/WFAligner.hpp PATH_SUFFIXES wfa2lib REQUIRED)
pkg_check_modules(PEERS REQUIRED IMPORTED_TARGET fftw3 fftw3f libxsmm openblas)

add_executable(weft-bench
  kernels/examples.cpp kernels/fft.cpp kernels/gemm.cpp kernels/global_alignment.cpp
  kernels/photons_in_highway.cpp kernels/reduce.cpp kernels/smith_waterman.cpp kernels/sort.cpp
  kernels/strategies.cpp)
set_target_properties(weft-bench PROPERTIES UNITY_BUILD OFF)  # its files use the same names
target_include_directories(weft-bench PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(weft-bench SYSTEM PRIVATE ${WFA2_HEADERS})
target_link_libraries(weft-bench PRIVATE cloud spmv weft::designs benchmark::benchmark_main
  ${PARASAIL} ${EDLIB} ${WFA2_CPP} ${WFA2} PkgConfig::PEERS)
target_compile_definitions(weft-bench PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
weft_check_warnings(weft-bench)

add_executable(weft-bench-fft-error kernels/fft_error.cpp)
target_link_libraries(weft-bench-fft-error PRIVATE weft::weft PkgConfig::PEERS)
weft_check_warnings(weft-bench-fft-error)

add_executable(weft-bench-choice kernels/choice.cpp)
target_link_libraries(weft-bench-choice PRIVATE weft::weft)
weft_check_warnings(weft-bench-choice)

add_executable(weft-bench-genome genome.cpp)
target_compile_features(weft-bench-genome PRIVATE cxx_std_20)
weft_check_warnings(weft-bench-genome)

# This must not link weft, which may be built with a different version of Highway.
set(WEFT_VQSORT_PREFIX "" CACHE PATH "Where Highway 1.4 or later is installed, if not in the system")
find_library(vqsort hwy_contrib HINTS ${WEFT_VQSORT_PREFIX}/lib REQUIRED NO_CACHE)
find_path(vqsort_headers hwy/highway.h HINTS ${WEFT_VQSORT_PREFIX}/include REQUIRED NO_CACHE)
add_executable(weft-bench-vqsort kernels/vqsort.cpp ../modules/select/workloads.cpp)
target_compile_features(weft-bench-vqsort PRIVATE cxx_std_20)
target_include_directories(weft-bench-vqsort PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_include_directories(weft-bench-vqsort SYSTEM PRIVATE ${vqsort_headers})
target_link_libraries(weft-bench-vqsort PRIVATE ${vqsort} benchmark::benchmark TBB::tbb fmt::fmt)
weft_check_warnings(weft-bench-vqsort)

add_subdirectory(lane_kernels)
