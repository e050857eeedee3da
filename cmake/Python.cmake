# Finds Python and nanobind, and defines the functions that build the package `weft`.
if(NOT WEFT_BUILD_ALIGNER)
  message(FATAL_ERROR "WEFT_BUILD_PYTHON needs WEFT_BUILD_ALIGNER")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
nanobind_build_library(nanobind-static AS_SYSINCLUDE)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(nanobind-static PRIVATE ${cold_code})

# weft_add_python_bindings(NAME HAS_CUDA): compiles the bindings into the object library NAME.
function(weft_add_python_bindings name has_cuda)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/bindings/*.cpp)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE WEFT_HAS_CUDA=${has_cuda})
  target_link_libraries(${name} PUBLIC
    nanobind-static gpualign_library gpualign_core weft::designs weft::search)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  weft_allow_in_shared_objects(${name})
  weft_check_warnings(${name})
  weft_compile_together(${name})
endfunction()

# weft_add_python_package(NAME LIBRARY...): links the extension module from the libraries, and
# makes a package `weft` of it that can be imported from the current build folder.
function(weft_add_python_package name)
  set(package ${CMAKE_CURRENT_BINARY_DIR}/weft)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${ARGN})
  # Plug-ins and other packages may hold their own copies of these libraries.
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  nanobind_extension(${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

  file(MAKE_DIRECTORY ${package})
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/weft/*.py*)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME file_name)
    file(CREATE_LINK ${file} ${package}/${file_name} SYMBOLIC)
  endforeach()
endfunction()
