include(CMakeFindDependencyMacro)
find_dependency(hwy 1.0.3 CONFIG)
find_dependency(TBB 2021 CONFIG)
find_dependency(fmt 9 CONFIG)

include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Weft.cmake)
