find_package(nlohmann_json 3 CONFIG REQUIRED)

add_subdirectory(io)

add_library(gpualign_core STATIC
  index/database.cpp
  index/packed_bases.cpp
  index/reference.cpp
  index/seed_index.cpp
  kernels/references.cpp
  pairing/fragment.cpp
  pairing/insert_size.cpp
  sam/header.cpp
  sam/other_strand.cpp
  sam/records.cpp
  stages/context.cpp
  stages/hit_enumeration.cpp
  stages/loci.cpp
  stages/modules.cpp
  stages/pairing.cpp
  stages/sample.cpp
  stages/search.cpp
  stages/seeding.cpp
  stages/triage.cpp
  stages/ungapped_checks.cpp
  stages/window_alignment.cpp
  job.cpp
  mapper.cpp
  blueprint.cpp)
file(GLOB designs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/designs/*.design)
weft_embed(gpualign_core designs.inc ${designs})
weft_add_kernel(gpualign_core kernels/seed_lookup-inl.hpp gpualign::SeedLookup)
weft_add_kernel(gpualign_core kernels/ungapped_extension-inl.hpp gpualign::UngappedExtension)
target_link_libraries(gpualign_core PUBLIC gpualign_io weft::designs)
target_compile_definitions(gpualign_core PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
weft_check_warnings(gpualign_core)

add_executable(gpualign cli/arguments.cpp cli/console.cpp cli/main.cpp cli/stats.cpp)
target_link_libraries(gpualign PRIVATE gpualign_core CLI11::CLI11 nlohmann_json::nlohmann_json)
weft_check_warnings(gpualign)
