# Sets CMAKE_CUDA_ARCHITECTURES from WEFT_GPUS.
if(WEFT_GPUS STREQUAL all)
  # Code for each generation, and PTX for those to come. sm_86 and sm_89 run that of sm_80.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100-real 120)
  # sm_110 can run none of those. CUDA knows it from version 13.0 on.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  if(known MATCHES "sm_110")
    list(INSERT CMAKE_CUDA_ARCHITECTURES -1 110-real)
  endif()
elseif(WEFT_GPUS STREQUAL one)
  # This machine's first, or else an H100.
  execute_process(COMMAND nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capability ERROR_QUIET)
  set(CMAKE_CUDA_ARCHITECTURES 90)
  if(capability MATCHES "^([0-9]+)[.]([0-9])")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
else()
  set(CMAKE_CUDA_ARCHITECTURES ${WEFT_GPUS})
endif()
