# weft_check_warnings(TARGET): the warnings that all of the project's source is held to.
function(weft_check_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WEFT_WARNINGS_AS_ERRORS})
endfunction()

# weft_add_kernel(TARGET FILE NAME): compiles the write-once kernel in FILE for every SIMD target.
# NAME is the qualified name of the plain struct that holds its arguments.
function(weft_add_kernel target file name)
  cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE kernel_file)
  string(REGEX MATCH "^(.+)::([^:]+)$" qualified ${name})
  if(NOT qualified)
    message(FATAL_ERROR "weft_add_kernel: '${name}' must be in a namespace")
  endif()
  set(kernel_namespace ${CMAKE_MATCH_1})
  set(kernel_name ${CMAKE_MATCH_2})
  set(dispatch_file ${CMAKE_CURRENT_BINARY_DIR}/kernels/${kernel_name}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel.cpp.in ${dispatch_file} @ONLY)
  target_sources(${target} PRIVATE ${dispatch_file})
endfunction()

# weft_embed(TARGET NAME FILE...): writes NAME, to be included between braces. It holds one
# {"file name", "text"} for each file.
function(weft_embed target name)
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    cmake_path(GET file FILENAME file_name)
    string(APPEND entries "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded/${name} CONTENT "@entries@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
