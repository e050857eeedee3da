set(WEFT_SIMD native CACHE STRING "The SIMD targets of lane kernels: native or all")

# With these, one mistake in a kernel is one message, with the line of the kernel that it is on.
set(WEFT_KERNEL_DIAGNOSTICS -Wfatal-errors -ftemplate-backtrace-limit=6 CACHE INTERNAL "")

# weft_add_kernels(NAME FILE STRUCT [FILE STRUCT]...): builds lane kernels, each from its header and in
# a source of its own. Designs know a kernel by its struct's name in snake case. Programs link the
# target NAME, include <NAME_kernels.hpp>, and call NAME::add_kernels. Design files import NAME.so.
# In a project that enables CUDA, the library NAME_gpu and the plug-in hold the kernels for a GPU
# too, and NAME::add_gpu_forms registers those.
function(weft_add_kernels library)
  list(LENGTH ARGN count)
  math(EXPR unpaired "${count} % 2")
  if(NOT library MATCHES "^[A-Za-z_][A-Za-z0-9_]*$" OR count EQUAL 0 OR unpaired)
    message(FATAL_ERROR "weft_add_kernels takes a C++ name, and then a header and a struct for each kernel")
  endif()
  set(templates ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/lane_kernels/${library})
  add_library(${library} STATIC)
  target_link_libraries(${library} PUBLIC weft::weft)
  target_include_directories(${library} PUBLIC ${folder})
  set_target_properties(${library} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  weft_choose_simd(${library})
  target_compile_definitions(${library} PRIVATE WEFT_WITH_ENTRIES)
  target_compile_options(${library} PRIVATE ${WEFT_KERNEL_DIAGNOSTICS})
  weft_add_gpu_library(${library}_gpu)

  set(declarations "")
  set(additions "")
  set(gpu_additions "")
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs file struct)
    weft_add_lane_code(${library} ${file} ${struct})
    if(additions MATCHES "\"${kernel_name}\"")
      message(FATAL_ERROR "weft_add_kernels: two kernels would both be named ${kernel_name}")
    endif()
    cmake_path(GET kernel_file PARENT_PATH kernel_folder)
    target_include_directories(${library} PUBLIC ${kernel_folder})
    configure_file(${templates}/lane_kernel.cu.in ${folder}/${kernel_name}.cu @ONLY)
    target_sources(${library}_gpu_sources INTERFACE ${folder}/${kernel_name}.cu)
    string(APPEND declarations "weft::KernelEntry entry_of_${kernel_name}();\n"
      "weft::KernelEntry::MakeOnGpu gpu_form_of_${kernel_name}();\n")
    string(APPEND additions "  registry.add(\"${kernel_name}\", entry_of_${kernel_name}());\n")
    string(APPEND gpu_additions
      "  registry.add_gpu_form(\"${kernel_name}\", gpu_form_of_${kernel_name}());\n")
  endwhile()
  configure_file(${templates}/lane_kernels.hpp.in ${folder}/${library}_kernels.hpp @ONLY)

  set(linked ${library})
  set(gpu_forms "")
  if(TARGET ${library}_gpu)
    target_link_libraries(${library}_gpu PUBLIC ${library} weft::cuda)
    set_target_properties(${library}_gpu PROPERTIES UNITY_BUILD OFF)
    weft_check_device_calls(${library})
    set(linked ${library}_gpu)
    set(gpu_forms "  ${library}::add_gpu_forms(registry);\n")
  endif()
  weft_add_plug_in(${library} ${linked} weft/core/registry.hpp ${folder}/${library}_kernels.hpp "${gpu_forms}")
endfunction()

# weft_add_lane_code(TARGET FILE STRUCT): compiles a lane kernel's SIMD code into a target, which can
# then run it as a weft::LaneWork. It sets kernel_file, kernel_type and kernel_name.
function(weft_add_lane_code library file struct)
  cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE kernel_file)
  set(kernel_type ::${struct})
  string(REGEX REPLACE "^.*::" "" kernel_name ${struct})
  string(REGEX REPLACE "([a-z0-9])([A-Z])" "\\1_\\2" kernel_name ${kernel_name})
  string(TOLOWER ${kernel_name} kernel_name)
  set(dispatch_file ${CMAKE_CURRENT_BINARY_DIR}/lane_kernels/${library}/${kernel_name}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lane_kernel.cpp.in ${dispatch_file} @ONLY)
  target_sources(${library} PRIVATE ${dispatch_file})
  set_source_files_properties(${dispatch_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  foreach(variable kernel_file kernel_type kernel_name)
    set(${variable} ${${variable}} PARENT_SCOPE)
  endforeach()
endfunction()

# weft_choose_simd(TARGET): unless WEFT_SIMD is `all`, compiles for this machine's SIMD target alone.
function(weft_choose_simd target)
  if(NOT WEFT_SIMD MATCHES "^(native|all)$")
    message(FATAL_ERROR "WEFT_SIMD is '${WEFT_SIMD}', but it must be native or all")
  endif()
  if(WEFT_SIMD STREQUAL all OR WEFT_ONE_SIMD_TARGET OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null
    OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
  set(native HWY_SSE4)
  if(macros MATCHES __AVX512VL__)
    set(native HWY_AVX3)
  elseif(macros MATCHES __AVX2__)
    set(native HWY_AVX2)
  endif()
  target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC HWY_BASELINE_TARGETS=${native})
  # Reading these headers would take a third of the time to compile a kernel.
  target_precompile_headers(${target} PRIVATE
    <weft/lanes/value.hpp> <weft/lanes.hpp> <weft/pipeline/lane_entry.hpp> <weft/cpu/lane_kernel-inl.hpp>)
endfunction()

# weft_check_device_calls(NAME): fails the build of NAME_gpu if a kernel calls a function that is not
# constexpr. nvcc accepts such a call, and then drops it and all that leads to it. Without
# optimisation, it is still there to be found.
function(weft_check_device_calls library)
  set(calls ${library}_device_calls)
  add_library(${calls} OBJECT $<TARGET_PROPERTY:${library}_gpu_sources,INTERFACE_SOURCES>)
  target_link_libraries(${calls} PRIVATE ${library} weft::cuda)
  target_compile_definitions(${calls} PRIVATE WEFT_ONLY_DEVICE_CALLS)
  target_compile_options(${calls} PRIVATE -Xcicc=-O0)
  set_target_properties(${calls} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES OFF UNITY_BUILD OFF)
  add_custom_command(OUTPUT ${calls}.checked DEPENDS ${calls} $<TARGET_OBJECTS:${calls}> VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=$<TARGET_OBJECTS:${calls}>"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckDeviceCalls.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${calls}.checked)
  target_sources(${library}_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${calls}.checked)
endfunction()
