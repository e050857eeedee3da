# The operating-system code that gpualign and tuner share. It does not link weft, because code that
# links weft is compiled for x86-64-v2, and the check for x86-64-v2 must run on any CPU.
find_package(TBB 2021 CONFIG REQUIRED)
weft_find_sources(sources *.cpp)
add_library(weft_process STATIC ${sources})
target_include_directories(weft_process PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps>)
target_compile_features(weft_process PUBLIC cxx_std_20)
target_link_libraries(weft_process PRIVATE TBB::tbb)
weft_compile_together(weft_process)
weft_check_warnings(weft_process)
weft_allow_in_shared_objects(weft_process)
