# The component `bundle`: all that is needed to test and measure on a machine that has only NVIDIA's
# driver and a C library as new as this one. A benchmark that links cuFFT or cuBLAS is a program of
# its own, and those libraries stay behind.
set(programs gpualign tuner gpu_tests bench-gpu bench-cub bench-cufft bench-cublas)
set(in_bundle COMPONENT bundle EXCLUDE_FROM_ALL)
add_custom_target(bundle DEPENDS ${programs})

# The older kind of path serves the libraries' own libraries too.
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET needed DESTINATION bin ${in_bundle})
install(RUNTIME_DEPENDENCY_SET needed DESTINATION lib ${in_bundle}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)[.]so" "^libcu(fft|blas)")
install(PROGRAMS ${PROJECT_SOURCE_DIR}/bench/gpu/run.sh DESTINATION . RENAME run ${in_bundle})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/data/lambda DESTINATION data ${in_bundle})
install(FILES ${PROJECT_SOURCE_DIR}/data/README.md DESTINATION data ${in_bundle})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . ${in_bundle})
