/**
 * Copyright 2027, XGBoost Contributors
 * \file simd.cc
 * \brief Detection and selection of the instruction set.
 */
#include "simd.h"

#include <algorithm>  // for transform
#include <atomic>     // for atomic
#include <cstdlib>    // for getenv

#include "xgboost/logging.h"  // for LOG

#if defined(XGBOOST_SIMD_X86)
#include <xsimd/xsimd.hpp>  // for available_architectures
#endif

namespace xgboost::common::simd {
namespace {
std::vector<Isa> Detect() {
  std::vector<Isa> isas{Isa::kScalar};
#if defined(XGBOOST_SIMD_X86)
  // These match the flags in cmake/Simd.cmake.
  auto cpu = xsimd::available_architectures();
  isas.push_back(Isa::kSse2);
  if (cpu.fma3_avx2) {
    isas.push_back(Isa::kAvx2);
  }
  if (cpu.fma3_avx2 && cpu.avx512f && cpu.avx512cd && cpu.avx512dq && cpu.avx512bw) {
    isas.push_back(Isa::kAvx512);
  }
#elif defined(XGBOOST_SIMD_ARM)
  isas.push_back(Isa::kNeon);
#endif
  return isas;
}

Isa Find(std::string const& name) {
  std::string choices;
  for (auto isa : Detect()) {
    if (name == Name(isa)) {
      return isa;
    }
    choices += (choices.empty() ? "" : ", ") + std::string{Name(isa)};
  }
  LOG(FATAL) << "The instruction set `" << name
             << "` is not available. On this CPU, XGBOOST_SIMD can be one of: " << choices << ".";
  return Isa::kScalar;
}

std::atomic<Isa>& Selection() {
  static std::atomic<Isa> selection{[] {
    auto const* name = std::getenv("XGBOOST_SIMD");
    return name && *name ? Find(name) : Detect().back();
  }()};
  return selection;
}
}  // namespace

std::vector<std::string> Available() {
  auto isas = Detect();
  std::vector<std::string> names(isas.size());
  std::transform(isas.cbegin(), isas.cend(), names.begin(), Name);
  return names;
}

Isa Selected() { return Selection(); }

void Select(std::string const& name) { Selection() = Find(name); }

char const* Name(Isa isa) {
  constexpr char const* kNames[] = {"scalar", "sse2", "avx2", "avx512", "neon"};
  return kNames[static_cast<std::size_t>(isa)];
}
}  // namespace xgboost::common::simd
