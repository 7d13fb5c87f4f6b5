# Stops with advice when a compiler is missing, and uses ccache where there is one.
include(CheckLanguage)

function(require_compiler language advice)
  check_language(${language})
  if(NOT CMAKE_${language}_COMPILER)
    # CMake would remember the failure, even once the compiler is installed.
    unset(CMAKE_${language}_COMPILER CACHE)
    message(FATAL_ERROR "No working ${language} compiler was found. ${advice}")
  endif()
endfunction()

string(CONCAT advice
  "steadyboost builds XGBoost from source. Install GCC or Clang (Debian, Ubuntu: `apt-get "
  "install g++`; Fedora: `dnf install gcc-c++`; macOS: `xcode-select --install`), or name "
  "yours in the CC and CXX environment variables, then try again.")
require_compiler(CXX "${advice}")
require_compiler(C "${advice}")
if(USE_CUDA)
  require_compiler(CUDA
    "Install the CUDA toolkit 12.9 or later and put nvcc on the PATH, or unset STEADYBOOST_CUDA.")
endif()

find_program(CCACHE ccache)
if(CCACHE)
  foreach(language C CXX CUDA)
    set(CMAKE_${language}_COMPILER_LAUNCHER "${CCACHE}")
  endforeach()
endif()
