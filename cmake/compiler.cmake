# Language level and flags for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

option(KNOLL_WERROR "Treat compiler warnings in the source as errors" OFF)

set(KNOLL_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize")
if(KNOLL_SANITIZE)
  # The vptr check needs a spare descriptor, and reports a false fault in the test that has none.
  add_compile_options(-fsanitize=${KNOLL_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KNOLL_SANITIZE})
endif()

find_program(KNOLL_CCACHE ccache)
if(KNOLL_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${KNOLL_CCACHE})
endif()

# Heights are the same bits on every machine only while no multiply and add are fused.
# The other two flags change no result; they let loops with sqrt and selects be vectorised.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)

# Highway builds each kernel for the four instruction sets that KNOLL_SIMD names, and for NEON.
set(KNOLL_VECTOR_TARGETS "HWY_SSE4|HWY_AVX2|HWY_AVX3|HWY_NEON" CACHE STRING
  "Highway targets beside the scalar one; fewer compile faster")
add_compile_definitions(
  "HWY_DISABLED_TARGETS=~(HWY_SCALAR|HWY_EMU128|${KNOLL_VECTOR_TARGETS})"
  HWY_COMPILE_ALL_ATTAINABLE)

# Parsing the standard library is half of most files' compile time, so each target does it once.
# ccache cannot cache that, and sanitized builds give some files flags of their own.
if(CMAKE_CXX_COMPILER_LAUNCHER OR KNOLL_SANITIZE)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

# Further arguments are more headers.
function(knoll_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <condition_variable>
    <functional> <map> <memory> <mutex> <optional> <span> <stop_token> <string> <unordered_map>
    <vector> <fmt/format.h> ${ARGN})
endfunction()

function(knoll_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  if(KNOLL_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()
