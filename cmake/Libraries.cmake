# weft_allow_in_shared_objects(TARGET): lets a static library be linked into a shared one. Nothing
# may replace its functions there, so they can still be inlined.
function(weft_allow_in_shared_objects target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# weft_compile_by_folder(TARGET): compiles the sources of each folder as one unit. Most of a file's
# compile time goes to headers and templates that its neighbours use too.
function(weft_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(file IN LISTS sources)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# weft_compile_together(TARGET): for code that takes little of a program's time. Its files are
# compiled several at a time and optimised less, which takes a fraction as long.
function(weft_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_compile_options(${target} PRIVATE ${cold_code})
endfunction()
