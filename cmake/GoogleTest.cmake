# Provides GTest::gtest_main: the system's, Debian's source package, or else upstream's release.
find_package(GTest 1.12 CONFIG QUIET)
if(GTest_FOUND)
  return()
endif()

find_program(APT_GET apt-get)
if(APT_GET)
  set(folder "${REPOSITORY}/build/googletest")
  set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST "${folder}/usr/src/googletest")
  if(NOT EXISTS "${FETCHCONTENT_SOURCE_DIR_GOOGLETEST}")
    # With package lists of its own, this needs no root and changes nothing on the system.
    file(MAKE_DIRECTORY "${folder}/lists/partial" "${folder}/cache")
    set(apt "${APT_GET}" -qq -o "Dir::State::Lists=${folder}/lists" -o "Dir::Cache=${folder}/cache")
    execute_process(COMMAND ${apt} update)
    execute_process(COMMAND ${apt} download googletest
      WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
    file(GLOB package "${folder}/googletest_*.deb")
    execute_process(COMMAND dpkg -x "${package}" "${folder}" COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()

include(FetchContent)
set(BUILD_GMOCK OFF)
set(INSTALL_GTEST OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
FetchContent_Declare(googletest
  GIT_REPOSITORY https://github.com/google/googletest.git
  GIT_TAG v1.14.0)
FetchContent_MakeAvailable(googletest)
