find_package(PkgConfig REQUIRED)
pkg_check_modules(htslib REQUIRED IMPORTED_TARGET GLOBAL htslib)
pkg_check_modules(libisal REQUIRED IMPORTED_TARGET GLOBAL libisal)

add_library(gpualign_io STATIC
  bam_reader.cpp
  contig_reader.cpp
  inflater.cpp
  input_file.cpp
  letters.cpp
  line_reader.cpp
  output_file.cpp
  printable.cpp
  read_batch.cpp
  read_source.cpp
  record_file.cpp
  record_reader.cpp
  relay.cpp)
target_include_directories(gpualign_io PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(gpualign_io PUBLIC weft::weft PRIVATE PkgConfig::htslib PkgConfig::libisal)
weft_check_warnings(gpualign_io)
