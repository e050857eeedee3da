# Installs the libraries as the package `weft`, and the programs. The build folder is such a package
# too, so that a project can use Weft before it is installed.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
set(built_package ${PROJECT_BINARY_DIR}/${package_folder})

# weft_export(SET TARGET...): installs the libraries, and the file SET.cmake that imports each
# weft_NAME as weft::NAME.
function(weft_export set)
  foreach(target IN LISTS ARGN)
    string(REGEX REPLACE "^weft_|_library$" "" name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  endforeach()
  install(TARGETS ${ARGN} EXPORT ${set} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${set} NAMESPACE weft:: DESTINATION ${package_folder})
  export(EXPORT ${set} NAMESPACE weft:: FILE ${built_package}/${set}.cmake)
endfunction()

weft_export(weft-targets ${weft_libraries} weft_language weft_designs)
install(DIRECTORY modules/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft
  FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY designs/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft_designs
  FILES_MATCHING PATTERN *.hpp)
if(TARGET weft_cuda)
  weft_export(weft-cuda ${weft_gpu_libraries})
endif()

write_basic_package_version_file(${built_package}/weft-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${built_package}/weft-config-version.cmake DESTINATION ${package_folder})
foreach(file weft-config.cmake Weft.cmake LaneKernels.cmake CheckDeviceCalls.cmake kernel.cpp.in
    cuda_kernel.cu.in plug_in.cpp.in lane_kernel.cpp.in lane_kernel.cu.in lane_kernels.hpp.in)
  configure_file(cmake/${file} ${built_package}/${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${package_folder})
endforeach()

if(WEFT_BUILD_ALIGNER)
  install(TARGETS gpualign tuner)
  weft_export(weft-gpualign gpualign_library gpualign_core weft_process)
  weft_export(weft-search weft_search)
  install(DIRECTORY apps/align/include/ tuner/include/ TYPE INCLUDE)
  file(GLOB designs designs/*.design)
  install(FILES ${designs} DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/designs)
  install(DIRECTORY workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)
  install(FILES cmake/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _weft)

  # A man page is made from the program's own help, so the two cannot differ.
  find_program(HELP2MAN help2man)
  set(gpualign_purpose "align DNA reads, or search a database of sequences")
  set(tuner_purpose "find the fastest point of a Weft design, or of any program")
  foreach(program gpualign tuner)
    install(FILES cmake/completion.bash
      DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
    if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
      add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} VERBATIM COMMAND
        ${HELP2MAN} --no-info --name ${${program}_purpose} -o ${program}.1 $<TARGET_FILE:${program}>)
      add_custom_target(${program}_page ALL DEPENDS ${program}.1)
      install(FILES ${PROJECT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    endif()
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
  install(FILES data/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/data)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Weft authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy-dev, libtbb-dev, libfmt-dev, libhts-dev, libisal-dev, pkg-config, samtools, snakemake")
  include(CPack)
endif()
