find_package(pybind11 CONFIG REQUIRED)

# With pybind11's hidden symbols, the module would get its own empty copy of each registry that
# upstream keeps in a header.
set(CMAKE_CXX_VISIBILITY_PRESET default)
pybind11_add_module(_native MODULE NO_EXTRAS native.cc)
target_link_libraries(_native PRIVATE xgboost_internals)

set(origin "$ORIGIN")
if(APPLE)
  set(origin "@loader_path")
endif()
set_target_properties(_native PROPERTIES INSTALL_RPATH "${origin}/../xgboost/lib")
install(TARGETS _native LIBRARY DESTINATION steadyboost COMPONENT wheel)

execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
    "import importlib.metadata as m; print(m.distribution('pybind11').read_text('licenses/LICENSE'))"
  OUTPUT_FILE "${CMAKE_CURRENT_BINARY_DIR}/pybind11.txt" COMMAND_ERROR_IS_FATAL ANY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pybind11.txt"
  DESTINATION "${SKBUILD_METADATA_DIR}/licenses" COMPONENT wheel)
