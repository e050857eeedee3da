# Each folder is a project of its own. Built from here, for the tests and the benchmarks, they find
# the targets that are already defined.
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/weft-config.cmake)
foreach(example bfs bvh cloud edit_distance forest path_tracer photons runge_kutta spmv)
  add_subdirectory(${example})
  weft_check_warnings(${example})
  weft_check_warnings(${example}_demo)
  set_target_properties(${example}_demo PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
