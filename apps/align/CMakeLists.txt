add_subdirectory(io)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

add_library(gpualign_core STATIC
  devices/devices.cpp
  devices/opening.cpp
  devices/worker.cpp
  homology/hit_records.cpp
  homology/hit_text.cpp
  homology/search.cpp
  homology/significance.cpp
  homology/stages.cpp
  homology/targets.cpp
  index/database.cpp
  index/index_file.cpp
  index/packed_bases.cpp
  index/reference.cpp
  index/seed_index.cpp
  kernels/gap_fill.cpp
  kernels/gap_fill_reference.cpp
  kernels/references.cpp
  long_reads/anchors.cpp
  long_reads/chainer.cpp
  long_reads/pieces.cpp
  long_reads/stitcher.cpp
  pairing/fragment.cpp
  pairing/insert_size.cpp
  sam/comparison.cpp
  sam/header.cpp
  sam/other_strand.cpp
  sam/paf.cpp
  sam/records.cpp
  sam/split_reads.cpp
  sam/tags.cpp
  stages/chaining.cpp
  stages/context.cpp
  stages/diagonal_order.cpp
  stages/hit_enumeration.cpp
  stages/loci.cpp
  stages/modules.cpp
  stages/pairing.cpp
  stages/piece_alignment.cpp
  stages/sample.cpp
  stages/search.cpp
  stages/seeding.cpp
  stages/triage.cpp
  stages/ungapped_checks.cpp
  stages/window_alignment.cpp
  tuning/helm.cpp
  tuning/workload.cpp
  job.cpp
  mapper.cpp
  verdicts.cpp
  blueprint.cpp)
set_source_files_properties(kernels/gap_fill.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB designs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/designs/*.design)
weft_embed(gpualign_core designs.inc ${designs})
weft_embed_digest(gpualign_core aligner_digest.inc gpu homology index kernels long_reads pairing rules stages)
weft_add_kernel(gpualign_core kernels/seed_lookup-inl.hpp gpualign::SeedLookup)
weft_add_kernel(gpualign_core kernels/ungapped_extension-inl.hpp gpualign::UngappedExtension)
target_link_libraries(gpualign_core PUBLIC gpualign_io tuner_store PRIVATE PkgConfig::libdeflate)
target_compile_definitions(gpualign_core PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
weft_check_warnings(gpualign_core)

weft_add_gpu_library(gpualign_gpu
  gpu/back_end.cpp
  gpu/module.cpp
  gpu/search.cu
  gpu/seeds.cu
  gpu/ungapped_checks.cu
  gpu/window_alignment.cu)
weft_add_gpu_kernel(gpualign_gpu kernels/seed_lookup-inl.hpp gpualign::SeedLookup)
weft_add_gpu_kernel(gpualign_gpu kernels/ungapped_extension-inl.hpp gpualign::UngappedExtension)
if(TARGET gpualign_gpu)
  target_link_libraries(gpualign_gpu PUBLIC weft::cuda)
else()
  add_library(gpualign_gpu STATIC gpu/absent.cpp)
endif()
target_link_libraries(gpualign_gpu PUBLIC gpualign_core)
weft_check_warnings(gpualign_gpu)

add_library(gpualign_cli OBJECT
  cli/arguments.cpp cli/console.cpp cli/format_flags.cpp cli/main.cpp cli/scoring_flags.cpp
  cli/stats.cpp)
set_target_properties(gpualign_cli PROPERTIES UNITY_BUILD ON)  # CLI11 is slow to compile
target_link_libraries(gpualign_cli PUBLIC gpualign_core PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(gpualign_cli PRIVATE ${cold_code})
weft_check_warnings(gpualign_cli)

add_executable(gpualign)
target_link_libraries(gpualign PRIVATE gpualign_cli gpualign_gpu)
