/**
 * Copyright 2027, XGBoost Contributors
 * \file simd.h
 * \brief Run-time choice between builds of a CPU kernel for several instruction sets.
 *
 * A kernel is a template on `Isa`. Its header declares it, a source named `*_simd.cc` defines and
 * instantiates it for `kTarget` (see simd_batch.h), and callers reach it through `Dispatch`.
 */
#ifndef XGBOOST_COMMON_SIMD_H_
#define XGBOOST_COMMON_SIMD_H_

#include <cstddef>      // for size_t
#include <cstdint>      // for int8_t, uint16_t
#include <string>       // for string
#include <type_traits>  // for integral_constant
#include <vector>       // for vector

namespace xgboost::common::simd {
enum class Isa : std::int8_t { kScalar, kSse2, kAvx2, kAvx512, kNeon };

/** @brief Names of the instruction sets that this build and this CPU share, slowest first. */
[[nodiscard]] std::vector<std::string> Available();
/**
 * @brief The instruction set in use.
 *
 * It starts as the fastest, unless the environment variable `XGBOOST_SIMD` names another.
 */
[[nodiscard]] Isa Selected();
/** @brief Switch the whole process to one of `Available()`. */
void Select(std::string const& name);
[[nodiscard]] char const* Name(Isa isa);

/** @brief Call `fn` with the selected instruction set as a compile-time constant. */
template <typename Fn>
auto Dispatch(Fn&& fn) {
  switch (Selected()) {
#if defined(XGBOOST_SIMD_X86)
    case Isa::kAvx512:
      return fn(std::integral_constant<Isa, Isa::kAvx512>{});
    case Isa::kAvx2:
      return fn(std::integral_constant<Isa, Isa::kAvx2>{});
    case Isa::kSse2:
      return fn(std::integral_constant<Isa, Isa::kSse2>{});
#elif defined(XGBOOST_SIMD_ARM)
    case Isa::kNeon:
      return fn(std::integral_constant<Isa, Isa::kNeon>{});
#endif
    default:
      return fn(std::integral_constant<Isa, Isa::kScalar>{});
  }
}

/** @brief The most elements that one call of a kernel takes. */
inline constexpr std::size_t kBlockSize = 2048;

/**
 * @brief The positions in a block that a kernel leaves to its caller.
 *
 * Kernels cover the range that real data lives in. Extreme values go to careful scalar code one
 * by one, so the result for an element never depends on its neighbours.
 */
struct Leftovers {
  std::size_t size{0};
  std::uint16_t index[kBlockSize];
};
}  // namespace xgboost::common::simd

#endif  // XGBOOST_COMMON_SIMD_H_
