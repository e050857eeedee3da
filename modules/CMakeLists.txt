find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(TBB 2021 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)

add_library(weft STATIC
  core/csv.cpp
  core/design.cpp
  core/features.cpp
  core/parameter.cpp
  core/plug_in.cpp
  core/registry.cpp
  strategies/schedule.cpp
  cpu/plan.cpp
  cpu/target.cpp
  pipeline/cost_fit.cpp
  pipeline/driver_search.cpp
  pipeline/graph.cpp
  pipeline/module.cpp
  pipeline/placement.cpp
  pipeline/split.cpp
  pipeline/testbed.cpp
  select/machine.cpp
  select/model.cpp
  select/occupancy.cpp
  select/pilot.cpp
  select/predictor.cpp
  select/selector.cpp
  select/table.cpp
  select/tables.cpp
  select/traits.cpp
  select/workloads.cpp
  kernels/ragged_modules.cpp
  kernels/ragged_workloads.cpp
  kernels/stock.cpp
  kernels/fft/fft.cpp
  kernels/fft/kernel.cpp
  kernels/fft/plan.cpp
  kernels/fft/reference.cpp
  kernels/gemm/gemm.cpp
  kernels/gemm/kernel.cpp
  kernels/segmented/schedules.cpp
  kernels/segmented/segmented.cpp
  kernels/sort/kernel.cpp
  kernels/sort/sort.cpp
  kernels/smith_waterman/per_lane.cpp
  kernels/smith_waterman/per_vector.cpp
  kernels/smith_waterman/reference.cpp
  kernels/smith_waterman/scoring.cpp
  kernels/smith_waterman/smith_waterman.cpp)
add_library(weft::weft ALIAS weft)
# These include themselves, once for each SIMD target.
set_source_files_properties(cpu/target.cpp kernels/fft/kernel.cpp kernels/gemm/kernel.cpp
  kernels/segmented/segmented.cpp kernels/smith_waterman/per_lane.cpp
  kernels/smith_waterman/per_vector.cpp kernels/sort/kernel.cpp select/machine.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
weft_add_kernel(weft kernels/escape_time/escape_time-inl.hpp weft::EscapeTime)
file(GLOB matrices ${PROJECT_SOURCE_DIR}/data/matrices/*)
weft_embed(weft matrices.inc ${matrices})
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/tables/*.csv)
weft_embed(weft tables.inc ${tables})
weft_embed_digest(weft weft_digest.inc core cpu cuda kernels pipeline strategies)
weft_check_warnings(weft)

# This folder is included as <weft/...>, the name it has when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/weft SYMBOLIC)
target_include_directories(weft PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(weft PUBLIC hwy::hwy TBB::tbb fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
target_compile_features(weft PUBLIC cxx_std_20)

# Plug-ins link this library too. None replaces its functions, so they can still be inlined.
set_target_properties(weft PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(weft PRIVATE -fno-semantic-interposition)

# A plug-in shares C++ objects with its program, so its version includes a digest of their headers.
file(GLOB_RECURSE shared_headers core/*.hpp cuda/*.hpp pipeline/*.hpp strategies/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
set(digest "")
foreach(header IN LISTS shared_headers)
  file(READ ${header} text)
  string(SHA1 digest "${digest}${text}")
endforeach()
string(SUBSTRING ${digest} 0 8 digest)
set_target_properties(weft PROPERTIES
  WEFT_PLUG_IN_VERSION ${PROJECT_VERSION}+${digest} EXPORT_PROPERTIES WEFT_PLUG_IN_VERSION)
set_source_files_properties(core/plug_in.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PLUG_IN_VERSION="${PROJECT_VERSION}+${digest}")

# A contracted multiply-add rounds differently, and would make answers depend on the SIMD target.
target_compile_options(weft PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

# x86 builds hold SSE4, AVX2 and AVX-512. SSE4 is the baseline, since Highway's portable fallback
# has one lane. SVE's vectors have no size, so they cannot be fields of a kernel's state.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(weft PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
  target_compile_definitions(weft PUBLIC HWY_DISABLE_PCLMUL_AES
    "HWY_DISABLED_TARGETS=(~(HWY_SSE4|HWY_AVX2|HWY_AVX3))")
else()
  target_compile_definitions(weft PUBLIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
if(WEFT_ONE_SIMD_TARGET)
  target_compile_definitions(weft PUBLIC HWY_COMPILE_ONLY_STATIC)
endif()

weft_add_gpu_library(weft_cuda
  cuda/gpu.cpp
  cuda/pieces.cu
  cuda/plan.cu
  cuda/primitives.cu
  cuda/stream.cpp
  kernels/stock_gpu.cpp
  kernels/fft/gpu.cu
  kernels/gemm/gpu.cu
  kernels/gemm/gpu_copies.cpp
  kernels/segmented/gpu.cu
  kernels/sort/gpu.cu
  kernels/smith_waterman/gpu/align.cpp
  kernels/smith_waterman/gpu/find.cu
  kernels/smith_waterman/gpu/packed.cu
  kernels/smith_waterman/gpu/wide.cu)
weft_add_gpu_kernel(weft_cuda kernels/escape_time/escape_time-inl.hpp weft::EscapeTime)
if(TARGET weft_cuda)
  add_library(weft::cuda ALIAS weft_cuda)
  set_target_properties(weft_cuda PROPERTIES EXPORT_NAME cuda)
  target_link_libraries(weft_cuda PUBLIC weft CUDA::cudart_static)
  # CMake 3.25 does not know nvcc's flag for C++20. Under nvcc, fmt 9 turns constexpr off, and then
  # does not compile as C++20.
  set(flags -std=c++20 --expt-relaxed-constexpr --extended-lambda --fmad=false -DFMT_USE_CONSTEXPR=1)
  target_compile_options(weft_cuda PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
  weft_check_warnings(weft_cuda)
endif()
