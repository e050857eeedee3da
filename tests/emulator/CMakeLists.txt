find_package(Boost CONFIG REQUIRED COMPONENTS context)

# ThreadSanitizer must not see the scheduler, whose state all the fibers share.
add_library(weft_emulator STATIC block.cpp machine.cpp memory.cpp runtime.cpp)
target_include_directories(weft_emulator PUBLIC include ..)
target_link_libraries(weft_emulator PUBLIC weft::weft PRIVATE Boost::context)
weft_check_warnings(weft_emulator)

# weft_add_emulated(NAME LIBRARY...): one library, built by the C++ compiler against the emulator,
# from the sources of those that weft_add_gpu_library named.
function(weft_add_emulated name)
  add_library(${name} STATIC)
  foreach(library IN LISTS ARGN)
    get_target_property(sources ${library}_sources INTERFACE_SOURCES)
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
    target_sources(${name} PRIVATE ${sources})
    # The aligner's stages take far longer to optimise than to run in the emulator.
    set(stages ${PROJECT_SOURCE_DIR}/apps/align/mapping/gpu_forms.cu)
    set_source_files_properties(${stages} PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
    list(FILTER sources INCLUDE REGEX /cuda_kernel/)  # each reads its module's file a second way
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
  target_link_libraries(${name} PUBLIC weft_emulator)
  target_compile_options(${name} PRIVATE -O1)
  weft_check_warnings(${name})
endfunction()

weft_add_emulated(weft_cuda_emulated ${weft_gpu_libraries})

# The whole aligner, for tests only: it is never installed or timed.
weft_add_emulated(gpualign_emulated gpualign_gpu)
target_link_libraries(gpualign_emulated PUBLIC gpualign_core weft_cuda_emulated)

# The tests of the Python package link these into its module.
foreach(library weft_emulator weft_cuda_emulated gpualign_emulated)
  weft_allow_in_shared_objects(${library})
endforeach()

add_executable(gpualign-emulated)
target_link_libraries(gpualign-emulated PRIVATE gpualign_cli gpualign_emulated)
