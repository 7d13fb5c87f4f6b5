# One runner for the C++ tests of TOPIC, or of all. Upstream's source archive has no test target.
include("${REPOSITORY}/cmake/GoogleTest.cmake")

# Compile them at their upstream paths, where their relative includes work.
file(GLOB_RECURSE sources RELATIVE "${REPOSITORY}/patches" "${REPOSITORY}/patches/${TOPIC}/test_*.cc")
list(TRANSFORM sources REPLACE "^/?[^/]+/(.*)$" "${UPSTREAM}/\\1")
if(NOT TOPIC OR TOPIC STREQUAL "*")
  # This one needs several topics that do not know of each other.
  list(APPEND sources test_new_objective.cc)
endif()

add_executable(cpp_tests ${sources})
target_link_libraries(cpp_tests PRIVATE xgboost_internals GTest::gtest_main)
# The code under test is in the library; optimising the tests only slows the edit loop.
target_compile_options(cpp_tests PRIVATE -O1)

include(GoogleTest)
# The limit is below pytest's, so that a hang is reported under the name of its own test.
gtest_discover_tests(cpp_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
