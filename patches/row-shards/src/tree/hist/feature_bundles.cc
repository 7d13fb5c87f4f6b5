/**
 * Copyright 2027, XGBoost Contributors
 * \file feature_bundles.cc
 * \brief Features of few bins, packed together.
 */
#include "feature_bundles.h"

#include <algorithm>  // for clamp, find_if, max, stable_sort
#include <atomic>     // for atomic
#include <limits>     // for numeric_limits
#include <utility>    // for exchange

#include "../../common/threading_utils.h"  // for ParallelForBlock

namespace xgboost::tree {
namespace {
// The unit of cost is one addition to a dense histogram. The first of these is the cost of an
// addition to a sparse one, and the second is that of clearing a cell and spreading it to bins.
constexpr double kSparseCost = 1.4;
constexpr double kCellCost = 1.0;
}  // namespace

void FeatureBundles::Choose(GHistIndexMatrix const& page) {
  std::vector<std::size_t> counts(page.Features());
  page.GetFeatureCounts(counts.data());
  std::vector<Member> members;
  for (bst_feature_t i = 0; i < page.Features(); ++i) {
    std::uint32_t has_missing = counts[i] != page.Size();
    members.push_back({i, page.cut.Ptrs()[i], has_missing, page.cut.FeatureBins(i) + has_missing});
  }
  // The features with the most codes go first, each into the first bundle that has room for it.
  // With few rows the bundles stay small, since many cells would cost more than they save.
  std::stable_sort(members.begin(), members.end(),
                   [](auto const& l, auto const& r) { return l.n_codes > r.n_codes; });
  auto max_cells = std::clamp<std::size_t>(page.Size() / 64, 16, 256);
  // A bundle with no room for one feature has none for the next of the same size, so the search
  // goes on from where it was. It starts over at most `max_cells` times.
  std::size_t first_with_room = 0, size = max_cells + 1;
  for (auto const& member : members) {
    if (member.n_codes < size) {
      size = member.n_codes;
      first_with_room = 0;
    }
    auto bundle =
        std::find_if(bundles_.begin() + first_with_room, bundles_.end(), [&](Bundle const& other) {
          return std::size_t{other.n_cells} * member.n_codes <= max_cells;
        });
    first_with_room = bundle - bundles_.begin();
    if (bundle == bundles_.end()) {
      if (bundles_.size() > kSparseCost * page.row_ptr[page.Size()] / page.Size()) {
        return bundles_.clear();
      }
      bundle = bundles_.emplace(bundle);
    }
    bundle->members.push_back(member);
    bundle->n_cells *= member.n_codes;
  }
  // With the bundles in the order of their features, a thread tends to build the same bins that it
  // goes on to evaluate.
  std::stable_sort(bundles_.begin(), bundles_.end(), [](auto const& l, auto const& r) {
    return l.members.front().feature < r.members.front().feature;
  });
}

template <typename Code>
bool FeatureBundles::Encode(Context const* ctx, GHistIndexMatrix const& page) {
  struct Digit {
    bst_feature_t feature;
    std::uint32_t bundle;
    Code value;
  };
  std::vector<Digit> of_bin(page.cut.TotalBins());
  for (std::uint32_t i = 0; i < bundles_.size(); ++i) {
    auto stride = bundles_[i].n_cells;
    for (auto [feature, first_bin, first_code, n_codes] : bundles_[i].members) {
      stride /= n_codes;
      for (auto code = first_code; code < n_codes; ++code) {
        of_bin[first_bin + code - first_code] = {feature, i, static_cast<Code>(code * stride)};
      }
    }
  }
  auto& codes = codes_.emplace<std::vector<Code>>(page.Size() * this->Size());
  std::atomic<bool> unique{true};
  common::DispatchBinType(page.index.GetBinTypeSize(), [&](auto type) {
    auto const* bins = page.index.data<decltype(type)>();
    auto const* first_bins = page.IsDense() ? page.cut.Ptrs().data() : nullptr;
    common::ParallelForBlock(page.Size(), ctx->Threads(), [&](common::Range1d rows) {
      std::vector<std::size_t> last_row(page.Features(), page.Size());
      for (auto row = rows.begin(); row < rows.end(); ++row) {
        auto* out = codes.data() + row * this->Size();
        for (auto first = page.row_ptr[row], end = page.row_ptr[row + 1], i = first; i < end; ++i) {
          auto digit = of_bin.at(bins[i] + (first_bins ? first_bins[i - first] : 0));
          out[digit.bundle] += digit.value;
          if (std::exchange(last_row[digit.feature], row) == row) {
            unique = false;
          }
        }
      }
    });
  });
  return unique;
}

void FeatureBundles::Reset(Context const* ctx, GHistIndexMatrix const& page) {
  if (!source_.expired() && source_.lock() == page.data.Resource()) {
    return;
  }
  *this = {};
  this->Choose(page);
  std::uint32_t widest = 0;
  first_cells_ = {0};
  for (auto const& bundle : bundles_) {
    first_cells_.push_back(first_cells_.back() + bundle.n_cells);
    widest = std::max(widest, bundle.n_cells);
  }
  auto before = (page.IsDense() ? 1.0 : kSparseCost) * page.row_ptr[page.Size()] / page.Size();
  auto saved = before - this->Size();
  min_rows_ = kCellCost * first_cells_.back() / saved;
  // The codes take memory, so a small gain is not enough.
  auto pays = saved >= 0.1 * before && this->PayFor(page.Size()) &&
              widest <= std::numeric_limits<std::uint16_t>::max();
  if (!pays || !(widest <= 256 ? this->Encode<std::uint8_t>(ctx, page)
                               : this->Encode<std::uint16_t>(ctx, page))) {
    *this = {};
  }
  source_ = page.data.Resource();
}

void FeatureBundles::Spread(std::size_t bundle, GradientPairPrecise* cells,
                            common::GHistRow histogram, common::GHistRow sibling) const {
  auto const& members = bundles_[bundle].members;
  std::size_t stride = bundles_[bundle].n_cells;
  for (auto [feature, first_bin, first_code, n_codes] : members) {
    stride /= n_codes;
    auto* const bins = histogram.data() + first_bin;
    if (feature == members.back().feature) {
      std::copy(cells + first_code, cells + n_codes, bins);
    } else {
      // Each code of this feature has a run of cells, whose sum is its bin. Adding the runs onto
      // the first one leaves the cells of a bundle without this feature, for the next member.
      for (std::size_t code = first_code; code < n_codes; ++code) {
        GradientPairPrecise sum;
        for (std::size_t i = 0; i < stride; ++i) {
          auto cell = cells[code * stride + i];
          sum += cell;
          if (code != 0) {
            cells[i] += cell;
          }
        }
        bins[code - first_code] = sum;
      }
    }
    if (!sibling.empty()) {
      common::SubtractionHist(sibling, sibling, histogram, first_bin,
                              first_bin + n_codes - first_code);
    }
  }
}
}  // namespace xgboost::tree
