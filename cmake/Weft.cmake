# weft_check_warnings(TARGET): the warnings that all of the project's source is held to.
function(weft_check_warnings target)
  set(flags -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WEFT_WARNINGS_AS_ERRORS})
endfunction()

# weft_add_kernel(TARGET FILE NAME): compiles the write-once kernel in FILE for every SIMD target.
# NAME is the qualified name of the plain struct that holds its arguments.
function(weft_add_kernel target file name)
  weft_write_dispatch(kernel.cpp.in ${file} ${name})
  target_sources(${target} PRIVATE ${dispatch_file})
  set_source_files_properties(${dispatch_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# weft_add_gpu_library(NAME SOURCE...): where CUDA is enabled, the library NAME. The target
# NAME_sources lists its sources in any case, since the emulator builds them too.
function(weft_add_gpu_library name)
  add_library(${name}_sources INTERFACE)
  target_sources(${name}_sources INTERFACE ${ARGN})
  if(TARGET CUDA::cudart_static AND CMAKE_CUDA_COMPILER_LOADED)
    add_library(${name} STATIC $<TARGET_PROPERTY:${name}_sources,INTERFACE_SOURCES>)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

# weft_add_gpu_kernel(LIBRARY FILE NAME): as weft_add_kernel, for a library of the kind above.
function(weft_add_gpu_kernel library file name)
  weft_write_dispatch(cuda_kernel.cu.in ${file} ${name})
  target_sources(${library}_sources INTERFACE ${dispatch_file})
endfunction()

# weft_write_dispatch(TEMPLATE FILE NAME): writes the source that includes a kernel for one back
# end, and sets dispatch_file to it.
function(weft_write_dispatch template file name)
  cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE kernel_file)
  string(REGEX MATCH "^(.+)::([^:]+)$" qualified ${name})
  if(NOT qualified)
    message(FATAL_ERROR "The kernel '${name}' must be in a namespace")
  endif()
  set(kernel_namespace ${CMAKE_MATCH_1})
  set(kernel_name ${CMAKE_MATCH_2})
  string(REPLACE :: . file_name ${name})
  cmake_path(GET template STEM folder)
  string(REGEX MATCH "[.][a-z]+" suffix ${template})
  set(dispatch_file ${CMAKE_CURRENT_BINARY_DIR}/${folder}/${file_name}${suffix})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${template} ${dispatch_file} @ONLY)
  set(dispatch_file ${dispatch_file} PARENT_SCOPE)
endfunction()

# weft_add_module(NAME FILE [KERNEL...]): builds the module file FILE, whose namespace is NAME and
# whose write-once kernels are the structs KERNEL. Programs link the target NAME. Design files
# import NAME.so, which the target NAME_plug_in writes to the current build folder. In a
# project that enables CUDA, the library NAME_gpu and the plug-in hold the kernels for a GPU too.
function(weft_add_module name file)
  cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE module_file)
  if(NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "weft_add_module: '${name}' must be the name of the file's namespace")
  endif()
  cmake_path(GET module_file PARENT_PATH folder)
  add_library(${name} STATIC ${module_file})
  set(libraries ${name})
  set(gpu_forms "")
  if(ARGN)
    weft_add_gpu_library(${name}_gpu)
  endif()
  if(TARGET ${name}_gpu)
    target_link_libraries(${name}_gpu PUBLIC ${name} weft::cuda)
    set(libraries ${name}_gpu)
  endif()
  foreach(kernel IN LISTS ARGN)
    weft_add_kernel(${name} ${module_file} ${name}::${kernel})
    weft_add_gpu_kernel(${name}_gpu ${module_file} ${name}::${kernel})
    if(TARGET ${name}_gpu)
      string(APPEND gpu_forms "  weft::cuda::add_gpu_form<${name}::${kernel}>(registry);\n")
    endif()
  endforeach()
  target_include_directories(${name} PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC weft::weft)
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  weft_add_plug_in(${name} ${libraries} weft/pipeline/gpu_kernel_module.hpp ${module_file} "${gpu_forms}")
endfunction()

# weft_add_plug_in(NAME LIBRARY HEADER FILE GPU_FORMS): the target NAME_plug_in, whose entry calls
# NAME::add_kernels from FILE, and then runs the statements GPU_FORMS, which need HEADER.
function(weft_add_plug_in name library plug_in_header module_file gpu_forms)
  get_target_property(version weft::weft WEFT_PLUG_IN_VERSION)
  set(entry_file ${CMAKE_CURRENT_BINARY_DIR}/kernels/${name}_plug_in.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plug_in.cpp.in ${entry_file} @ONLY)
  add_library(${name}_plug_in MODULE ${entry_file})
  target_link_libraries(${name}_plug_in PRIVATE ${library})
  # A plug-in has its own copy of the library, and shows the program nothing but its entries.
  target_link_options(${name}_plug_in PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  set_target_properties(${name}_plug_in PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/LaneKernels.cmake)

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
