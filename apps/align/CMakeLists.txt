find_package(PkgConfig REQUIRED)
pkg_check_modules(weft_htslib REQUIRED IMPORTED_TARGET GLOBAL htslib)
pkg_check_modules(weft_isal REQUIRED IMPORTED_TARGET GLOBAL libisal)

# The aligner itself. It needs neither the tuner nor SQLite.
weft_find_sources(sources *.cpp)
weft_find_sources(elsewhere api/*.cpp tuning/*.cpp job/*.cpp cli/*.cpp gpu_*.cpp no_gpu_*.cpp)
list(REMOVE_ITEM sources ${elsewhere})
add_library(gpualign_core STATIC ${sources})
weft_embed_digest(gpualign_core aligner_digest.inc
  index batch parsing seeding extension chaining mapq pairing exhaustive search)
weft_add_lane_code(gpualign_core seeding/seed_lookup.hpp gpualign::BucketSearch)
weft_add_lane_code(gpualign_core extension/ungapped_extension.hpp gpualign::RayExtension)
target_include_directories(gpualign_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps>)
target_link_libraries(gpualign_core
  PUBLIC weft_smith_waterman weft_sort weft_language weft_process
  PRIVATE PkgConfig::weft_htslib PkgConfig::weft_isal)
target_compile_definitions(gpualign_core PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
weft_compile_by_folder(gpualign_core)
set_source_files_properties(mapping/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_precompile_headers(gpualign_core PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <map> <memory> <random> <ranges> <variant>
  <fmt/format.h> <oneapi/tbb/parallel_for.h> <oneapi/tbb/task_arena.h>)

# Its installed interface, weft::gpualign.
weft_find_sources(sources api/*.cpp)
add_library(gpualign_library STATIC ${sources})
add_library(weft::gpualign ALIAS gpualign_library)
set_target_properties(gpualign_library PROPERTIES UNITY_BUILD ON OUTPUT_NAME gpualign)
target_include_directories(gpualign_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(gpualign_library PUBLIC cxx_std_20)
target_link_libraries(gpualign_library PRIVATE gpualign_core)

foreach(library gpualign_core gpualign_library)
  weft_check_warnings(${library})
  weft_allow_in_shared_objects(${library})
endforeach()

weft_find_sources(sources *.cu gpu_*.cpp)
weft_add_gpu_library(gpualign_gpu ${sources})
if(TARGET gpualign_gpu)
  target_link_libraries(gpualign_gpu PUBLIC weft_cuda_smith_waterman)
  # Its host code only launches kernels.
  target_compile_options(gpualign_gpu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${cold_code}>)
else()
  add_library(gpualign_gpu STATIC mapping/no_gpu_back_end.cpp)
  weft_allow_in_shared_objects(gpualign_gpu)
endif()
target_link_libraries(gpualign_gpu PUBLIC gpualign_core)
weft_check_warnings(gpualign_gpu)

# Jobs from files to a file. They map and search through the library, with designs that are chosen
# from the trial store.
weft_find_sources(sources tuning/*.cpp job/*.cpp)
add_library(gpualign_jobs STATIC ${sources})
target_link_libraries(gpualign_jobs PUBLIC gpualign_library gpualign_core tuner_store)

weft_find_sources(sources cli/*.cpp)
add_library(gpualign_cli OBJECT ${sources})
target_link_libraries(gpualign_cli PUBLIC gpualign_jobs PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

foreach(library gpualign_jobs gpualign_cli)
  weft_check_warnings(${library})
  weft_compile_together(${library})
endforeach()

add_executable(gpualign)
target_link_libraries(gpualign PRIVATE gpualign_cli gpualign_gpu)
