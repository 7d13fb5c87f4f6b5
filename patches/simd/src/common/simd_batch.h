/**
 * Copyright 2027, XGBoost Contributors
 * \file simd_batch.h
 * \brief Loops over arrays for `*_simd.cc` sources, in the instruction set being compiled.
 *
 * Those sources keep to pointers, this header and formulas instantiated on `Batch`. An inline
 * function shared with other files (a container, a `Span`, a `CHECK`) would be compiled here with
 * wider instructions, and the linker might keep that copy for CPUs that lack them.
 */
#ifndef XGBOOST_COMMON_SIMD_BATCH_H_
#define XGBOOST_COMMON_SIMD_BATCH_H_

#include <cstddef>  // for size_t
#include <cstdint>  // for int8_t, uint16_t, uint32_t, uint64_t
#include <cstring>  // for memcpy

#include "simd.h"       // for Isa, Leftovers
#include "simd_math.h"  // for Mask, XGBOOST_SIMD_INLINE

#if defined(XGBOOST_SIMD_TARGET)
#include <xsimd/xsimd.hpp>
#endif

namespace xgboost::common::simd {
namespace {  // NOLINT: each instruction set needs its own copy.
#if defined(XGBOOST_SIMD_TARGET)
constexpr Isa kTarget = Isa::XGBOOST_SIMD_TARGET;
using Arch = std::conditional_t<
    kTarget == Isa::kAvx512, xsimd::avx512bw,
    std::conditional_t<kTarget == Isa::kAvx2, xsimd::fma3<xsimd::avx2>,
                       std::conditional_t<kTarget == Isa::kSse2, xsimd::sse2, xsimd::neon64>>>;
using Batch = xsimd::batch<float, Arch>;
using WideBatch = xsimd::batch<double, Arch>;
using ByteBatch = xsimd::batch<std::int8_t, Arch>;

inline Batch LoadBatch(float const* in) { return Batch::load_unaligned(in); }
inline WideBatch LoadBatch(double const* in) { return WideBatch::load_unaligned(in); }
inline ByteBatch LoadBatch(std::int8_t const* in) { return ByteBatch::load_unaligned(in); }
/**
 * @brief Fill a batch from a word of four equal bytes.
 *
 * Broadcasting a word takes only a load, whereas a single byte would need a shuffle as well.
 */
inline ByteBatch RepeatBytes(std::uint32_t word) {
  return xsimd::bitwise_cast<std::int8_t>(xsimd::batch<std::uint32_t, Arch>(word));
}
inline void StoreBatch(ByteBatch x, std::int8_t* out) { x.store_unaligned(out); }
inline void StoreBatch(Batch x, float* out) { x.store_unaligned(out); }
inline void StoreBatch(WideBatch x, double* out) { x.store_unaligned(out); }
inline void StoreInterleaved(Batch a, Batch b, float* out) {
  StoreBatch(xsimd::zip_lo(a, b), out);
  StoreBatch(xsimd::zip_hi(a, b), out + Batch::size);
}
inline std::uint64_t Bits(Mask<Batch> mask) { return mask.mask(); }
/** @brief Convert to double, adding lanes in pairs so that they fit. */
inline WideBatch Widen(Batch x) {
  auto halves = xsimd::widen(x);
  return halves[0] + halves[1];
}
inline double Sum(WideBatch x) { return xsimd::reduce_add(x); }
/** @brief Swap the rows and columns of as many batches as they have lanes. */
inline void Transpose(WideBatch* rows) { xsimd::transpose(rows, rows + WideBatch::size); }
#else
constexpr Isa kTarget = Isa::kScalar;
using Batch = float;
using WideBatch = double;
using ByteBatch = std::int8_t;

inline Batch LoadBatch(float const* in) { return *in; }
inline WideBatch LoadBatch(double const* in) { return *in; }
inline ByteBatch LoadBatch(std::int8_t const* in) { return *in; }
inline ByteBatch RepeatBytes(std::uint32_t word) { return static_cast<ByteBatch>(word); }
inline void StoreBatch(ByteBatch x, std::int8_t* out) { *out = x; }
inline void StoreBatch(Batch x, float* out) { *out = x; }
inline void StoreBatch(WideBatch x, double* out) { *out = x; }
inline void StoreInterleaved(Batch a, Batch b, float* out) {
  out[0] = a;
  out[1] = b;
}
inline std::uint64_t Bits(bool mask) { return mask; }
inline WideBatch Widen(Batch x) { return x; }
inline double Sum(WideBatch x) { return x; }
inline void Transpose(WideBatch*) {}
#endif  // defined(XGBOOST_SIMD_TARGET)

constexpr std::size_t kLanes = sizeof(Batch) / sizeof(float);
constexpr std::size_t kWideLanes = sizeof(WideBatch) / sizeof(double);

/** @brief One batch's place in a block. The last may be partial; it reads as padded with zeros. */
template <bool kPartial>
struct Lanes {
  std::size_t begin;
  std::size_t size;

  [[nodiscard]] Batch Load(float const* in) const {
    if constexpr (kPartial) {
      float padded[kLanes]{};
      std::memcpy(padded, in + begin, size * sizeof(float));
      return LoadBatch(padded);
    } else {
      return LoadBatch(in + begin);
    }
  }

  void Store(Batch x, float* out) const {
    this->Write<1>(out, [&](float* to) { StoreBatch(x, to); });
  }

  /** @brief Store into an array of pairs. */
  void Store(Batch first, Batch second, float* out) const {
    this->Write<2>(out, [&](float* to) { StoreInterleaved(first, second, to); });
  }

  /** @brief Hand the lanes that are not `done` to the caller. */
  void LeaveUnless(Mask<Batch> done, Leftovers* out) const {
    auto left = Bits(!done);
    for (std::size_t i = 0; left != 0 && i < size; ++i, left >>= 1) {
      if (left & 1) {
        out->index[out->size++] = static_cast<std::uint16_t>(begin + i);
      }
    }
  }

 private:
  template <std::size_t kWidth, typename Fn>
  void Write(float* out, Fn store) const {
    if constexpr (kPartial) {
      float padded[kWidth * kLanes];
      store(padded);
      std::memcpy(out + kWidth * begin, padded, kWidth * size * sizeof(float));
    } else {
      store(out + kWidth * begin);
    }
  }
};

/** @brief Call `fn(lanes)` over `[begin, end)`. The tail runs the same arithmetic as the rest. */
template <typename Fn>
XGBOOST_SIMD_INLINE void ForEachBatch(std::size_t begin, std::size_t end, Fn fn) {
  for (; begin + kLanes <= end; begin += kLanes) {
    fn(Lanes<false>{begin, kLanes});
  }
  if (begin < end) {
    fn(Lanes<true>{begin, end - begin});
  }
}
}  // namespace
}  // namespace xgboost::common::simd

#endif  // XGBOOST_COMMON_SIMD_BATCH_H_
