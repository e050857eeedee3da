# A script for weft_check_device_calls. FILES are the unoptimised PTX of lane kernels, in which nvcc has
# made each call to a host function a call through a null pointer.
foreach(file IN LISTS FILES)
  file(STRINGS ${file} indirect_calls REGEX "[.]callprototype")
  if(indirect_calls)
    cmake_path(GET file STEM kernel)
    message(FATAL_ERROR "the kernel ${kernel} calls a function that is not constexpr, so a GPU cannot run it")
  endif()
endforeach()
