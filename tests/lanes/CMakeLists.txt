weft_add_module(lane_operations lane_operations.hpp Narrow Wide)
set_target_properties(lane_operations_plug_in PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(lane_operations PRIVATE ${cold_code})

set(WEFT_SIMD all)
weft_add_kernels(lane_tests kernels/functions.hpp lane_tests::Functions
  kernels/scale.hpp lane_tests::Scale kernels/survey.hpp lane_tests::Survey)
set_target_properties(lane_tests_plug_in PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_options(lane_tests PRIVATE ${cold_code})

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

# expect_one_message(MISTAKE MESSAGE): with this mistake, compiling kernel_mistakes.hpp as
# weft_add_kernels does gives this error alone, in at most 14 lines.
function(expect_one_message mistake message)
  set(kernel_file ${CMAKE_CURRENT_SOURCE_DIR}/kernel_mistakes.hpp)
  set(dispatch_file ${CMAKE_CURRENT_BINARY_DIR}/mistaken.cpp)
  set(library mistakes)
  set(kernel_name mistaken)
  set(kernel_type ::Mistaken)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/lane_kernel.cpp.in ${dispatch_file} @ONLY)
  add_test(NAME KernelMistakes.${mistake} COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -march=x86-64-v2 -DHWY_COMPILE_ONLY_STATIC
      -DHWY_DISABLE_PCLMUL_AES ${WEFT_KERNEL_DIAGNOSTICS} -D${mistake} ${dispatch_file}
      "-I$<JOIN:$<TARGET_PROPERTY:lane_tests,INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(KernelMistakes.${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    string(REPEAT "[^\n]*\n" 15 too_many_lines)
    set_tests_properties(KernelMistakes.${mistake} PROPERTIES FAIL_REGULAR_EXPRESSION "^${too_many_lines}")
  endif()
endfunction()

expect_one_message(BRANCH "use select")
expect_one_message(MIXED_TYPES "lanes of different types do not mix")
expect_one_message(FRACTION "integer lanes cannot take a floating-point scalar")
expect_one_message(STD_FUNCTION "sqrt without std::")
expect_one_message(INTEGER_LOG "needs floating-point lanes")
expect_one_message(FLOAT_BITS "needs integer lanes")
expect_one_message(PLAIN_MEMBER "a State holds only lanes")
expect_one_message(NOT_CONST "a kernel needs `template <class L> constexpr auto step")
expect_one_message(NO_MASK "step must return the lanes that are done")
expect_one_message(WRONG_OUTPUT "must have the type of the output")
expect_one_message(OWNS_MEMORY "cannot own memory")
expect_one_message(NO_SEED "a Random needs a seed")
expect_one_message(EMIT_WITHOUT_LIVE "take `live & mask`")
expect_one_message(UNLISTED_PARAMETER "parameter_is_not_visited")

if(TARGET weft::cuda)
  weft_write_dispatch(cuda_kernel.cu.in mistakes.hpp mistakes::Count)
  set(compile_for_gpu ${CMAKE_CUDA_COMPILER} -ptx -o mistakes.ptx --expt-relaxed-constexpr
    --extended-lambda -DFMT_USE_CONSTEXPR=1 ${dispatch_file})
  expect_refusal(gpu MIXED_STATE "a State cannot mix 32-bit and 64-bit lanes")
  expect_refusal(gpu FRACTION "integer lanes cannot take a floating-point scalar")
endif()
