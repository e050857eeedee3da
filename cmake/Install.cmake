# Installs the libraries as the package `weft`, and the programs. The build folder is such a package
# too, so that a project can use Weft before it is installed.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
set(built_package ${PROJECT_BINARY_DIR}/${package_folder})

install(TARGETS weft weft_designs EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY modules/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft
  FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY designs/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft_designs
  FILES_MATCHING PATTERN *.hpp)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${package_folder})
export(EXPORT weft NAMESPACE weft:: FILE ${built_package}/weft-targets.cmake)
if(TARGET weft_cuda)
  install(TARGETS weft_cuda EXPORT weft-cuda)
  install(EXPORT weft-cuda NAMESPACE weft:: DESTINATION ${package_folder})
  export(EXPORT weft-cuda NAMESPACE weft:: FILE ${built_package}/weft-cuda.cmake)
endif()

write_basic_package_version_file(${built_package}/weft-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${built_package}/weft-config-version.cmake DESTINATION ${package_folder})
foreach(file weft-config.cmake Weft.cmake kernel.cpp.in cuda_kernel.cu.in plug_in.cpp.in)
  configure_file(cmake/${file} ${built_package}/${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${package_folder})
endforeach()

if(WEFT_BUILD_ALIGNER)
  install(TARGETS gpualign tuner)
  file(GLOB designs designs/*.design)
  install(FILES ${designs} DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/designs)
endif()
