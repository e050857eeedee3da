# Races the lane kernels in examples/ against scalar code and ISPC. Linking it needs ISPC.
set(WEFT_ISPC ispc CACHE FILEPATH "The ISPC compiler")
set(objects "")
foreach(peer IN ITEMS "ispc;host" "wide_ispc;avx2-i32x16")
  list(POP_FRONT peer name)
  add_custom_command(OUTPUT ${name}.o DEPENDS peers.ispc VERBATIM COMMAND ${WEFT_ISPC} -O3 --pic
    --wno-perf --target=${peer} -DPEER=${name} -o ${name}.o ${CMAKE_CURRENT_SOURCE_DIR}/peers.ispc)
  list(APPEND objects ${name}.o)
endforeach()

add_executable(weft-bench-lane-kernels EXCLUDE_FROM_ALL race.cpp scalar.cpp ${objects})
set_target_properties(weft-bench-lane-kernels PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(scalar.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
target_include_directories(weft-bench-lane-kernels PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(weft-bench-lane-kernels PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft-bench-lane-kernels PRIVATE
  bvh edit_distance forest photons runge_kutta weft::designs)
weft_check_warnings(weft-bench-lane-kernels)
