find_package(PkgConfig REQUIRED)
pkg_check_modules(htslib REQUIRED IMPORTED_TARGET GLOBAL htslib)
pkg_check_modules(libisal REQUIRED IMPORTED_TARGET GLOBAL libisal)

weft_find_sources(sources *.cpp)
add_library(gpualign_io STATIC ${sources})
target_include_directories(gpualign_io PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(gpualign_io PUBLIC weft::weft weft_process PRIVATE PkgConfig::htslib PkgConfig::libisal)
weft_check_warnings(gpualign_io)
