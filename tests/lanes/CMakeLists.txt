weft_add_module(lane_operations lane_operations.hpp Narrow Wide)
set_target_properties(lane_operations_plug_in PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(lane_operations PRIVATE ${cold_code})

# The rest calls the compilers with the flags of an x86 build.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  return()
endif()

# expect_refusal(BACK_END MISTAKE MESSAGE): with this mistake, compiling mistakes.hpp for the back
# end gives the message.
function(expect_refusal back_end mistake message)
  add_test(NAME LaneMistakes.${mistake}.${back_end} COMMAND_EXPAND_LISTS
    COMMAND ${compile_for_${back_end}} -std=c++20 -D${mistake}
      "-I$<JOIN:$<TARGET_PROPERTY:lane_operations,INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(LaneMistakes.${mistake}.${back_end}
    PROPERTIES PASS_REGULAR_EXPRESSION "(error|failed)[^\n]*${message}")
endfunction()

weft_write_dispatch(kernel.cpp.in mistakes.hpp mistakes::Count)
set(compile_for_cpu ${CMAKE_CXX_COMPILER} -fsyntax-only -march=x86-64-v2 -DHWY_COMPILE_ONLY_STATIC
  -DHWY_DISABLE_PCLMUL_AES ${dispatch_file})
expect_refusal(cpu MIXED_STATE "a State cannot mix 32-bit and 64-bit lanes")
expect_refusal(cpu UNTIED_MEMBER "must tie every member of the State")
expect_refusal(cpu WIDE_MASK "step must return a mask of the State's width")
expect_refusal(cpu WIDE_RESULT "a lane operation cannot mix 32-bit and 64-bit types")
expect_refusal(cpu WIDE_BITS "a lane operation cannot mix 32-bit and 64-bit types")
expect_refusal(cpu FRACTION "integer lanes cannot take a floating-point scalar")

if(TARGET weft::cuda)
  weft_write_dispatch(cuda_kernel.cu.in mistakes.hpp mistakes::Count)
  set(compile_for_gpu ${CMAKE_CUDA_COMPILER} -ptx -o mistakes.ptx --expt-relaxed-constexpr
    --extended-lambda -DFMT_USE_CONSTEXPR=1 ${dispatch_file})
  expect_refusal(gpu MIXED_STATE "a State cannot mix 32-bit and 64-bit lanes")
  expect_refusal(gpu FRACTION "integer lanes cannot take a floating-point scalar")
endif()
