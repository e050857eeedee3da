# weft_digest(VARIABLE TEXT FILE...): twelve digits that change with the text, or with any file.
function(weft_digest variable digest)
  foreach(file IN LISTS ARGN)
    file(SHA1 ${file} of_file)
    string(SHA1 digest "${digest}${of_file}")
  endforeach()
  string(SUBSTRING ${digest} 0 12 digest)
  set(${variable} ${digest} PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  weft_digest(digest "${TOOLS}" ${FILES})
  file(WRITE ${OUTPUT} "\"${digest}\"\n")
  return()
endif()

# weft_embed_digest(TARGET NAME FOLDER...): writes NAME, which holds one string literal: a digest of
# the files in the folders, the compiler and its flags. Trials of another digest are out of date.
function(weft_embed_digest target name)
  list(TRANSFORM ARGN APPEND /* OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name})
  set(tools "${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${hwy_VERSION}")
  set(command ${CMAKE_COMMAND} -DOUTPUT=${output} -DTOOLS=${tools})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_custom_command(OUTPUT ${output} DEPENDS ${files} VERBATIM
    COMMAND ${command} "-DFILES=${files}" -P ${script})
  # The linter reads it without a build.
  if(NOT EXISTS ${output})
    execute_process(COMMAND ${command} "-DFILES=${files}" -P ${script})
  endif()
  target_sources(${target} PRIVATE ${output})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
