# A second package, whose GPUs are the emulator's. The bindings are the same wherever there is CUDA.
if(TARGET weft::cuda)
  set(bindings python_bindings)
else()
  set(bindings python_bindings_emulated)
  weft_add_python_bindings(${bindings} true)
endif()
weft_add_python_package(weft_python_emulated ${bindings} gpualign_emulated)

# weft_add_python_tests(NAME FOLDER ARGUMENT...): runs pytest with the package that is in FOLDER.
function(weft_add_python_tests name folder)
  add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest --quiet ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python.${name} PROPERTIES
    ENVIRONMENT "PYTHONPATH=${folder};WEFT_BINARY_DIR=${PROJECT_BINARY_DIR}")
endfunction()

weft_add_python_tests(Package ${PROJECT_BINARY_DIR}/python tests/python)
weft_add_python_tests(OnEmulatedGpus ${CMAKE_CURRENT_BINARY_DIR} tests/python/gpu_test.py --emulated)
