# For `scripts/upstream-pr --verify`: the library from the source in UPSTREAM, and the C++ tests
# of TOPIC if one is named.
cmake_minimum_required(VERSION 3.26)
project(alone LANGUAGES NONE)

# Optimising would double the time.
set(CMAKE_BUILD_TYPE Debug CACHE STRING "")
set(CMAKE_CXX_FLAGS_DEBUG "" CACHE STRING "")
include(../Compilers.cmake)
enable_language(C CXX)

include(../Library.cmake)
if(TOPIC)
  add_subdirectory("${REPOSITORY}/tests/cpp" tests)
endif()
