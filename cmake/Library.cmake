# Builds the patched source in the folder UPSTREAM, through upstream's own CMake files.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH REPOSITORY)
option(USE_XSIMD "Build vector kernels for the CPU." ON)
set(XSIMD_INCLUDE_DIR "${REPOSITORY}/build/include")
set(KEEP_BUILD_ARTIFACTS_IN_BINARY_DIR ON)
add_subdirectory("${UPSTREAM}" xgboost)

# For code that calls the library's C++: it has to see the headers as the library did.
add_library(xgboost_internals INTERFACE)
target_link_libraries(xgboost_internals INTERFACE xgboost $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_include_directories(xgboost_internals INTERFACE
  "${UPSTREAM}" $<TARGET_PROPERTY:objxgboost,INCLUDE_DIRECTORIES>)
target_compile_definitions(xgboost_internals INTERFACE
  $<TARGET_PROPERTY:objxgboost,COMPILE_DEFINITIONS>)
set(CMAKE_CXX_STANDARD 17)
find_package(OpenMP COMPONENTS CXX)
