# Vector kernels, chosen at run time; see src/common/simd.h.
#
# A source named `*_simd.cc` is compiled as usual, which gives its scalar kernels, and here once
# more for each instruction set. No other file gets these flags, so the library runs on any CPU.
function(xgboost_add_simd_kernels target sources)
  find_path(XSIMD_INCLUDE_DIR xsimd/xsimd.hpp REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE ${XSIMD_INCLUDE_DIR})

  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(isas Sse2 Avx2 Avx512)
    target_compile_definitions(${target} PRIVATE XGBOOST_SIMD_X86=1)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    set(isas Neon)
    target_compile_definitions(${target} PRIVATE XGBOOST_SIMD_ARM=1)
  endif()

  if(MSVC)
    set(flags_Avx2 /arch:AVX2)
    set(flags_Avx512 /arch:AVX512)
  else()
    # Left free to fuse operations, the compiler may round a row differently in the body and in
    # the tail of a loop.
    set(flags -ffp-contract=off)
    set(flags_Avx2 -mavx2 -mfma)
    set(flags_Avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mfma)
  endif()

  list(FILTER sources INCLUDE REGEX "_simd\\.cc$")
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    foreach(isa IN LISTS isas)
      set(unit "${CMAKE_CURRENT_BINARY_DIR}/simd/${name}.${isa}.cc")
      file(CONFIGURE OUTPUT "${unit}"
        CONTENT "#define XGBOOST_SIMD_TARGET k${isa}\n#include \"${source}\"\n")
      set(options ${flags} ${flags_${isa}})
      set_source_files_properties("${unit}" PROPERTIES
        COMPILE_OPTIONS "${options}"
        SKIP_UNITY_BUILD_INCLUSION ON)
      target_sources(${target} PRIVATE "${unit}")
    endforeach()
  endforeach()
endfunction()
