find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(TBB 2021 CONFIG REQUIRED)
find_package(fmt 9 CONFIG REQUIRED)

# The framework is the library weft_core, and each family of kernels has a library of its own, so
# that a program builds only the kernels that it calls. weft::weft links them all. The same holds
# for weft_cuda_core, weft_cuda_FAMILY and weft::cuda.
set(families fft gemm segmented smith_waterman sort)

# What needs CUDA is in cuda/, or has `gpu` in its path.
weft_find_sources(gpu_sources
  cuda/*.cpp pipeline/gpu_*.cpp kernels/*gpu*.cpp kernels/smith_waterman/gpu/*.cpp *.cu)
weft_find_sources(unassigned *.cpp *.cu)

# weft_add_part(SUFFIX PATTERN): the libraries weftSUFFIX and weft_cudaSUFFIX, from the sources
# whose paths match the pattern and that no earlier part has taken.
macro(weft_add_part suffix pattern)
  set(for_cpu "")
  set(for_gpu "")
  foreach(file IN LISTS unassigned)
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${file})
    if(name MATCHES ${pattern} AND file IN_LIST gpu_sources)
      list(APPEND for_gpu ${file})
    elseif(name MATCHES ${pattern})
      list(APPEND for_cpu ${file})
    endif()
  endforeach()
  list(REMOVE_ITEM unassigned ${for_cpu} ${for_gpu})
  add_library(weft${suffix} STATIC ${for_cpu})
  weft_add_gpu_library(weft_cuda${suffix} ${for_gpu})
  list(APPEND weft_libraries weft${suffix})
  list(APPEND weft_gpu_libraries weft_cuda${suffix})
endmacro()

foreach(family IN LISTS families)
  weft_add_part(_${family} ^kernels/${family}/)
  target_link_libraries(weft_${family} PUBLIC weft_core)
endforeach()
weft_add_part("" ^kernels/)
weft_add_part(_core .)
set(weft_libraries ${weft_libraries} PARENT_SCOPE)
set(weft_gpu_libraries ${weft_gpu_libraries} PARENT_SCOPE)

add_library(weft::weft ALIAS weft)
list(TRANSFORM families PREPEND weft_ OUTPUT_VARIABLE family_libraries)
target_link_libraries(weft PUBLIC ${family_libraries})

weft_find_sources(write_once_kernels kernels/write_once/*.hpp)
foreach(file IN LISTS write_once_kernels)
  file(READ ${file} text)
  string(REGEX MATCH "struct ([A-Za-z0-9]+)Lanes" declaration "${text}")
  set(kernel weft::${CMAKE_MATCH_1})
  weft_add_kernel(weft ${file} ${kernel})
  weft_add_gpu_kernel(weft_cuda ${file} ${kernel})
endforeach()

file(GLOB matrices ${PROJECT_SOURCE_DIR}/data/matrices/*)
weft_embed(weft_smith_waterman matrices.inc ${matrices})
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/tables/*.csv)
weft_embed(weft_core tables.inc ${tables})
weft_embed_digest(weft_core weft_digest.inc core cpu cuda kernels lanes pipeline strategies)
weft_compile_by_folder(weft_core)

# Plug-ins link these libraries too.
foreach(library IN LISTS weft_libraries)
  weft_check_warnings(${library})
  weft_allow_in_shared_objects(${library})
endforeach()

# This folder is included as <weft/...>, the name it has when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/weft SYMBOLIC)
target_include_directories(weft_core PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(weft_core PUBLIC hwy::hwy TBB::tbb fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
target_compile_features(weft_core PUBLIC cxx_std_20)

# A plug-in shares C++ objects with its program, so its version includes a digest of their headers.
file(GLOB_RECURSE shared_headers core/*.hpp cuda/*.hpp lanes/*.hpp pipeline/*.hpp strategies/*.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
weft_digest(digest "" ${shared_headers})
set_target_properties(weft PROPERTIES
  WEFT_PLUG_IN_VERSION ${PROJECT_VERSION}+${digest} EXPORT_PROPERTIES WEFT_PLUG_IN_VERSION)
set_source_files_properties(core/plug_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS WEFT_PLUG_IN_VERSION="${PROJECT_VERSION}+${digest}")

# A contracted multiply-add rounds differently, and would make answers depend on the SIMD target.
target_compile_options(weft_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

# x86 builds hold SSE4, AVX2 and AVX-512. SSE4 is the baseline, since Highway's portable fallback
# has one lane. SVE's vectors have no size, so they cannot be fields of a kernel's state.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(weft_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
  target_compile_definitions(weft_core PUBLIC HWY_DISABLE_PCLMUL_AES
    "HWY_DISABLED_TARGETS=(~(HWY_SSE4|HWY_AVX2|HWY_AVX3))")
else()
  # Highway marks its NEON code +crypto, and g++ will not inline that into code without the mark.
  target_compile_options(weft_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-march=armv8-a+crypto>)
  target_compile_definitions(weft_core PUBLIC HWY_COMPILE_ONLY_STATIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()
if(WEFT_ONE_SIMD_TARGET)
  target_compile_definitions(weft_core PUBLIC HWY_COMPILE_ONLY_STATIC)
endif()

if(TARGET weft_cuda)
  add_library(weft::cuda ALIAS weft_cuda)
  target_link_libraries(weft_cuda_core PUBLIC weft_core CUDA::cudart_static)
  target_link_libraries(weft_cuda PUBLIC weft)
  foreach(family IN LISTS families)
    target_link_libraries(weft_cuda_${family} PUBLIC weft_${family} weft_cuda_core)
    target_link_libraries(weft_cuda PUBLIC weft_cuda_${family})
  endforeach()
  set_target_properties(weft_cuda_core PROPERTIES UNITY_BUILD ON)
  foreach(library IN LISTS weft_gpu_libraries)
    weft_check_warnings(${library})
  endforeach()
  # CMake 3.25 does not know nvcc's flag for C++20. Under nvcc, fmt 9 turns constexpr off, and then
  # does not compile as C++20.
  set(flags -std=c++20 --expt-relaxed-constexpr --extended-lambda --fmad=false -DFMT_USE_CONSTEXPR=1)
  target_compile_options(weft_cuda_core PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
endif()
