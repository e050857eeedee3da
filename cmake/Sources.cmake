# weft_find_sources(VARIABLE PATTERN...): the matching files under this folder, so that a new source
# needs no line in a list. One that includes itself for each SIMD target stays out of unity builds.
function(weft_find_sources variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    file(STRINGS ${file} for_each_target REGEX HWY_TARGET_INCLUDE)
    if(for_each_target)
      set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
