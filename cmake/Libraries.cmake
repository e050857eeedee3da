# weft_allow_in_shared_objects(TARGET): lets a static library be linked into a shared one. Nothing
# may replace its functions there, so they can still be inlined.
function(weft_allow_in_shared_objects target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# weft_precompile_headers(TARGET [HEADER...]): precompiles the standard headers that most sources
# include, and these. Parsing them takes longer than compiling most files.
function(weft_precompile_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <any> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <random> <ranges> <set> <span> <string> <unordered_set> <variant> <vector>
    <fmt/format.h> ${ARGN})
endfunction()

# weft_compile_together(TARGET): for code that takes little of a program's time. Its files are
# compiled several at a time and optimised less, which takes a fraction as long.
function(weft_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_compile_options(${target} PRIVATE ${cold_code})
endfunction()
