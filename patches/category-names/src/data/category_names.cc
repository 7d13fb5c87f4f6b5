/**
 * Copyright 2027, XGBoost Contributors
 * \file category_names.cc
 * \brief Checks that two sets of codes stand for the same categories.
 */
#include "category_names.h"

#include <algorithm>    // for equal, max, min
#include <cstdint>      // for uint64_t
#include <type_traits>  // for is_same_v
#include <variant>      // for get, visit
#include <vector>       // for vector

#include "../collective/allreduce.h"         // for Allreduce
#include "../collective/communicator-inl.h"  // for IsDistributed
#include "xgboost/logging.h"                 // for LOG

namespace xgboost::data {
namespace {
std::size_t SizeOf(enc::HostColumnsView names, std::size_t column) {
  return column < names.Size() ? std::visit([](auto&& c) { return c.size(); }, names[column]) : 0;
}

bool SameName(enc::HostCatIndexView const& left, enc::HostCatIndexView const& right,
              std::size_t code) {
  return std::visit(
      [code](auto const& l, auto const& r) {
        constexpr bool kLeftIsText = std::is_same_v<decltype(l), enc::CatStrArrayView const&>;
        constexpr bool kRightIsText = std::is_same_v<decltype(r), enc::CatStrArrayView const&>;
        if constexpr (kLeftIsText != kRightIsText) {
          return false;
        } else if constexpr (kLeftIsText) {
          return l[code] == r[code];
        } else {
          return static_cast<std::int64_t>(l[code]) == static_cast<std::int64_t>(r[code]);
        }
      },
      left, right);
}

/** @brief Whether two columns are stored alike, which is much quicker to see than name by name. */
bool SameStorage(enc::HostCatIndexView const& left, enc::HostCatIndexView const& right) {
  auto same = [](auto l, auto r) {
    return std::equal(l.data(), l.data() + l.size(), r.data(), r.data() + r.size());
  };
  return left.index() == right.index() &&
         std::visit(enc::Overloaded{[&](enc::CatStrArrayView l) {
                                      auto r = std::get<enc::CatStrArrayView>(right);
                                      return same(l.offsets, r.offsets) && same(l.values, r.values);
                                    },
                                    [&](auto l) { return same(l, std::get<decltype(l)>(right)); }},
                    left);
}

void CheckSame(enc::HostColumnsView expected, enc::HostColumnsView found, char const* where,
               char const* advice) {
  for (std::size_t column = 0; column < std::max(expected.Size(), found.Size()); ++column) {
    auto n_expected = SizeOf(expected, column), n_found = SizeOf(found, column);
    if (n_expected != 0 && n_found != 0 && SameStorage(expected[column], found[column])) {
      continue;
    }
    std::size_t code = 0;
    while (code < std::min(n_expected, n_found) &&
           SameName(expected[column], found[column], code)) {
      ++code;
    }
    if (code < std::max(n_expected, n_found)) {
      auto describe = [&](enc::HostColumnsView names) {
        return code < SizeOf(names, column) ? "`" + CategoryName(names[column], code) + "`"
                                            : std::string{"nothing"};
      };
      LOG(FATAL) << "The categories of feature " << column << " (0-based) differ from those of "
                 << where << ": the code " << code << " stands for " << describe(found)
                 << " here, and for " << describe(expected) << " there. " << advice;
    }
  }
}
}  // namespace

std::string CategoryName(enc::HostCatIndexView const& column, std::size_t code) {
  return std::visit(
      enc::Overloaded{[code](enc::CatStrArrayView const& names) {
                        auto name = names[code];
                        return std::string(name.begin(), name.end());
                      },
                      [code](auto const& numbers) { return std::to_string(numbers[code]); }},
      column);
}

void CheckBatchCategories(enc::HostColumnsView first, enc::HostColumnsView batch) {
  CheckSame(first, batch, "the first batch", "Give the column the same dtype in every batch.");
}

void CheckModelCategories(enc::HostColumnsView model, enc::HostColumnsView data) {
  CheckSame(model, data, "the model",
            "To match them by name, make the matrix with "
            "`feature_types=booster.get_categories()`.");
}

void CheckWorkerCategories(Context const* ctx, enc::HostColumnsView own) {
  if (!collective::IsDistributed()) {
    return;
  }
  // This is FNV-1a, since the standard library's hash may differ between the workers' builds.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (std::size_t column = 0; column < own.Size(); ++column) {
    for (std::size_t code = 0; code < SizeOf(own, column); ++code) {
      for (unsigned char byte :
           std::to_string(column) + ':' + CategoryName(own[column], code) + '\0') {
        hash = (hash ^ byte) * 0x100000001b3;
      }
    }
  }
  // The largest hash and the complement of the smallest come from one call.
  std::vector<std::uint64_t> extremes{hash, ~hash};
  auto cpu = ctx->MakeCPU();
  collective::SafeColl(collective::Allreduce(&cpu, &extremes, collective::Op::kMax));
  if (extremes[0] != ~extremes[1]) {
    LOG(FATAL) << "The workers list different categories, or list them in different orders. Give "
                  "each categorical column the same dtype in every partition.";
  }
}
}  // namespace xgboost::data
