# Builds the wheel: upstream's library with our patches, the bindings and, on request, the
# GoogleTest runner. All three share one build of the library. scikit-build-core drives this.
cmake_minimum_required(VERSION 3.26)
project(steadyboost LANGUAGES NONE)

option(STEADYBOOST_TESTS "Build the GoogleTest runner." OFF)

include(cmake/Compilers.cmake)
enable_language(C CXX)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

execute_process(
  COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/scripts/checkout"
  RESULT_VARIABLE checkout_failed)
if(checkout_failed)
  message(FATAL_ERROR "Could not prepare upstream's source. The message above says what to do.")
endif()

set(USE_XSIMD ON)
set(XSIMD_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/build/include")
set(KEEP_BUILD_ARTIFACTS_IN_BINARY_DIR ON)
set(__XGBOOST_FOR_PYTHON_WHEEL ON)
add_subdirectory(xgboost)
# A wheel holds one unversioned file, so that has to be the name that the bindings link to.
set_property(TARGET xgboost PROPERTY VERSION)
set_property(TARGET xgboost PROPERTY SOVERSION)

# For code that calls the library's C++: it has to see the headers as the library did.
add_library(xgboost_internals INTERFACE)
target_link_libraries(xgboost_internals INTERFACE xgboost $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_include_directories(xgboost_internals INTERFACE
  xgboost $<TARGET_PROPERTY:objxgboost,INCLUDE_DIRECTORIES>)
target_compile_definitions(xgboost_internals INTERFACE
  $<TARGET_PROPERTY:objxgboost,COMPILE_DEFINITIONS>)
set(CMAKE_CXX_STANDARD 17)
find_package(OpenMP COMPONENTS CXX)

add_subdirectory(python/bindings)
if(STEADYBOOST_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()

install(TARGETS xgboost LIBRARY DESTINATION xgboost/lib COMPONENT wheel)
# File by file, because installing a directory would leave out the files that topics link in.
set(package_root "${PROJECT_SOURCE_DIR}/xgboost/python-package")
file(GLOB_RECURSE package_files RELATIVE "${package_root}" "${package_root}/xgboost/*")
list(FILTER package_files INCLUDE REGEX "(\\.pyi?|/py\\.typed|/VERSION)$")
foreach(name IN LISTS package_files)
  file(REAL_PATH "${package_root}/${name}" real_path)
  cmake_path(GET name PARENT_PATH folder)
  install(FILES "${real_path}" DESTINATION "${folder}" COMPONENT wheel)
endforeach()
install(FILES xgboost/dmlc-core/LICENSE
  DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME dmlc-core.txt COMPONENT wheel)
