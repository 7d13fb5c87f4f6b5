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

# As in upstream's wheels, NCCL is loaded at run time, and only by training on several GPUs.
option(USE_NCCL "Build with NCCL." ${USE_CUDA})
if(USE_NCCL)
  set(USE_DLOPEN_NCCL ON)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import nvidia.nccl; print(*nvidia.nccl.__path__, end='')"
    OUTPUT_VARIABLE nccl_package COMMAND_ERROR_IS_FATAL ANY)
  set(NCCL_INCLUDE_DIR "${nccl_package}/include")
endif()

set(__XGBOOST_FOR_PYTHON_WHEEL ON)
set(UPSTREAM "${PROJECT_SOURCE_DIR}/xgboost")
include(cmake/Library.cmake)
# A wheel holds one unversioned file, so that has to be the name that the bindings link to.
set_property(TARGET xgboost PROPERTY VERSION)
set_property(TARGET xgboost PROPERTY SOVERSION)

add_subdirectory(python/bindings)
if(STEADYBOOST_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()

install(TARGETS xgboost LIBRARY DESTINATION xgboost/lib COMPONENT wheel)
# File by file, because installing a directory would leave out the files that topics link in.
set(package_root "${UPSTREAM}/python-package")
file(GLOB_RECURSE package_files RELATIVE "${package_root}" "${package_root}/xgboost/*")
list(FILTER package_files INCLUDE REGEX "(\\.pyi?|/py\\.typed|/VERSION)$")
foreach(name IN LISTS package_files)
  file(REAL_PATH "${package_root}/${name}" real_path)
  cmake_path(GET name PARENT_PATH folder)
  install(FILES "${real_path}" DESTINATION "${folder}" COMPONENT wheel)
endforeach()
install(FILES xgboost/dmlc-core/LICENSE
  DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME dmlc-core.txt COMPONENT wheel)
