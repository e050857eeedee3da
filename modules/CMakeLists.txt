find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(TBB 2021 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)

# What needs CUDA is in cuda/, or is a kernel's and has `gpu` in its path.
weft_find_sources(sources *.cpp *.cu)
weft_find_sources(gpu_sources cuda/*.cpp kernels/*gpu*.cpp kernels/smith_waterman/gpu/*.cpp *.cu)
list(REMOVE_ITEM sources ${gpu_sources})
add_library(weft STATIC ${sources})
add_library(weft::weft ALIAS weft)
weft_add_gpu_library(weft_cuda ${gpu_sources})

weft_find_sources(write_once_kernels kernels/write_once/*.hpp)
foreach(file IN LISTS write_once_kernels)
  file(READ ${file} text)
  string(REGEX MATCH "struct ([A-Za-z0-9]+)Lanes" declaration "${text}")
  set(kernel weft::${CMAKE_MATCH_1})
  weft_add_kernel(weft ${file} ${kernel})
  weft_add_gpu_kernel(weft_cuda ${file} ${kernel})
endforeach()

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
weft_digest(digest "" ${shared_headers})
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
  # Highway marks its NEON code +crypto, and g++ will not inline that into code without the mark.
  target_compile_options(weft PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=armv8-a+crypto>)
  target_compile_definitions(weft PUBLIC HWY_COMPILE_ONLY_STATIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
if(WEFT_ONE_SIMD_TARGET)
  target_compile_definitions(weft PUBLIC HWY_COMPILE_ONLY_STATIC)
endif()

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
