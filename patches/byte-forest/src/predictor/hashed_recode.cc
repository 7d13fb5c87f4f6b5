/**
 * Copyright 2027, XGBoost Contributors
 * \file hashed_recode.cc
 * \brief Matches the categories of a data frame with the model's, in linear time.
 */
#include "hashed_recode.h"

#include <algorithm>    // for all_of
#include <functional>   // for hash
#include <string_view>  // for string_view
#include <type_traits>  // for decay_t
#include <utility>      // for move
#include <variant>      // for get_if, visit

namespace xgboost::predictor {
namespace {
// A binary search takes about as long as putting this many names in a table.
constexpr std::size_t kNamesPerSearch = 8;
constexpr auto kNotFound = enc::detail::NotFound();

std::string_view NameAt(enc::CatStrArrayView const& names, std::size_t code) {
  auto name = names[code];
  return {reinterpret_cast<char const*>(name.data()), name.size()};
}

template <typename T>
T NameAt(common::Span<T const> names, std::size_t code) {
  return names[code];
}

/** @brief An open hash table of a column's codes. Of equal names, it finds the first. */
template <typename Names>
class CodeTable {
 public:
  explicit CodeTable(Names const& names) : names_{names} {
    // With most slots empty, a probe seldom has to compare two names that differ.
    while ((std::size_t{1} << n_bits_) < 4 * names.size()) {
      ++n_bits_;
    }
    slots_.resize(std::size_t{1} << n_bits_, kNotFound);
    for (auto code = names.size(); code-- != 0;) {
      this->SlotOf(NameAt(names, code)) = static_cast<std::int32_t>(code);
    }
  }

  /** @brief The slot that has the name's code, or else the empty one where it belongs. */
  template <typename Name>
  std::int32_t& SlotOf(Name name) {
    // The standard hash of an integer may be the integer itself, so its bits are spread first.
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    auto slot = std::hash<Name>{}(name)*kGoldenRatio >> (64 - n_bits_);
    while (slots_[slot] != kNotFound && NameAt(names_, slots_[slot]) != name) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slots_[slot];
  }

 private:
  Names names_;
  int n_bits_{1};
  std::vector<std::int32_t> slots_;
};

/** @brief Write the known code of each name that was found, and return whether all have one. */
template <typename Names>
bool Match(Names const& known, common::Span<std::int32_t const> sorted, Names const& found,
           common::Span<std::int32_t> codes) {
  if (found.size() * kNamesPerSearch <= known.size()) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      auto rank = enc::cpu_impl::SearchSorted(known, sorted, found[i]);
      codes[i] = rank == kNotFound ? kNotFound : sorted[rank];
    }
  } else {
    CodeTable table{known};
    for (std::size_t i = 0; i < found.size(); ++i) {
      codes[i] = table.SlotOf(NameAt(found, i));
    }
  }
  return std::all_of(codes.data(), codes.data() + codes.size(),
                     [](auto code) { return code != kNotFound; });
}

template <typename T>
common::Span<T> PartOf(common::Span<T> all, enc::HostColumnsView const& names, std::size_t column) {
  auto first = names.feature_segments[column];
  return all.subspan(first, names.feature_segments[column + 1] - first);
}
}  // namespace

std::tuple<CatAccessor, std::vector<std::int32_t>> MakeHashedCatAccessor(
    Context const* ctx, enc::HostColumnsView const& found, CatContainer const* known) {
  std::vector<std::int32_t> mapping(found.n_total_cats);
  auto sorted = known->RefSortedIndex(ctx);
  auto names = known->HostView();
  enc::detail::BasicChecks(cpu_impl::EncPolicy, names, sorted, found, common::Span{mapping});
  for (std::size_t i = 0; i < names.Size(); ++i) {
    auto match = [&](auto const& column) {
      auto const* other = std::get_if<std::decay_t<decltype(column)>>(&found.columns[i]);
      return other && other->empty() == column.empty() &&
             (column.empty() || Match(column, PartOf(sorted, names, i), *other,
                                      PartOf(common::Span{mapping}, found, i)));
    };
    if (!std::visit(match, names.columns[i])) {
      return cpu_impl::MakeCatAccessor(ctx, found, known);  // It says what is wrong.
    }
  }
  CatAccessor accessor{{found.feature_segments, mapping}};
  return {accessor, std::move(mapping)};
}
}  // namespace xgboost::predictor
