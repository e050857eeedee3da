find_package(PkgConfig REQUIRED)
pkg_check_modules(htslib REQUIRED IMPORTED_TARGET GLOBAL htslib)
pkg_check_modules(libisal REQUIRED IMPORTED_TARGET GLOBAL libisal)

weft_find_sources(sources *.cpp)
weft_find_sources(elsewhere cli/*.cpp gpu_*.cpp no_gpu_*.cpp)
list(REMOVE_ITEM sources ${elsewhere})
add_library(gpualign_core STATIC ${sources})
weft_embed_digest(gpualign_core aligner_digest.inc
  index batch seeding extension chaining mapq pairing exhaustive search)
weft_add_kernel(gpualign_core seeding/seed_lookup-inl.hpp gpualign::SeedLookup)
weft_add_kernel(gpualign_core extension/ungapped_extension-inl.hpp gpualign::UngappedExtension)
target_include_directories(gpualign_core PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(gpualign_core
  PUBLIC weft_process tuner_store PRIVATE PkgConfig::htslib PkgConfig::libisal)
target_compile_definitions(gpualign_core PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
weft_check_warnings(gpualign_core)

weft_find_sources(sources *.cu gpu_*.cpp)
weft_add_gpu_library(gpualign_gpu ${sources})
weft_add_gpu_kernel(gpualign_gpu seeding/seed_lookup-inl.hpp gpualign::SeedLookup)
weft_add_gpu_kernel(gpualign_gpu extension/ungapped_extension-inl.hpp gpualign::UngappedExtension)
if(TARGET gpualign_gpu)
  target_link_libraries(gpualign_gpu PUBLIC weft::cuda)
else()
  add_library(gpualign_gpu STATIC mapping/no_gpu_back_end.cpp)
endif()
target_link_libraries(gpualign_gpu PUBLIC gpualign_core)
weft_check_warnings(gpualign_gpu)

weft_find_sources(sources cli/*.cpp)
add_library(gpualign_cli OBJECT ${sources})
set_target_properties(gpualign_cli PROPERTIES UNITY_BUILD ON)  # CLI11 is slow to compile
target_link_libraries(gpualign_cli PUBLIC gpualign_core PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(gpualign_cli PRIVATE ${cold_code})
weft_check_warnings(gpualign_cli)

add_executable(gpualign)
target_link_libraries(gpualign PRIVATE gpualign_cli gpualign_gpu)
