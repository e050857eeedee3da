if(TARGET weft::cuda)
  weft_add_python_bindings(python_bindings true)
  weft_add_python_package(weft_python python_bindings gpualign_gpu weft::cuda)
else()
  weft_add_python_bindings(python_bindings false)
  weft_add_python_package(weft_python python_bindings gpualign_gpu)
endif()

# What a wheel holds besides the Python source: see pyproject.toml.
if(SKBUILD)
  install(TARGETS weft_python DESTINATION weft COMPONENT python)
  install(TARGETS gpualign tuner DESTINATION weft_programs/bin COMPONENT python)
endif()
