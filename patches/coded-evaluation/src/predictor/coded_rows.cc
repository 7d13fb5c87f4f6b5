/**
 * Copyright 2027, XGBoost Contributors
 * \file coded_rows.cc
 * \brief An evaluation set, encoded once.
 */
#include "coded_rows.h"

#include <algorithm>  // for all_of
#include <limits>     // for numeric_limits
#include <utility>    // for exchange, move

#include "../common/categorical.h"      // for IsCat
#include "../common/simd_blocks.h"      // for ThreadsFor
#include "../common/threading_utils.h"  // for ParallelFor1d
#include "../data/gradient_index.h"     // for GHistIndexMatrix
#include "byte_forest.h"                // for ByteForest
#include "set_walker.h"                 // for SetWalker

namespace xgboost::predictor {
namespace {
// The codes may take no more memory than the entries of a DMatrix do. Every row has a code in every
// column, so those of a sparse matrix could take far more.
constexpr double kMaxBytesPerValue = sizeof(Entry);

std::vector<Codebook::Feature> PossibleSplits(GHistIndexMatrix const& train,
                                              common::Span<FeatureType const> types,
                                              bool may_be_missing) {
  auto const& first_bins = train.cut.Ptrs();
  auto const* cuts = train.cut.Values().data();
  std::vector<bst_idx_t> counts(train.Features());
  train.GetFeatureCounts(counts.data());
  std::vector<Codebook::Feature> features(train.Features());
  for (bst_feature_t i = 0; i < features.size(); ++i) {
    auto& feature = features[i];
    feature.may_be_missing = may_be_missing;
    if (common::IsCat(types, i)) {
      feature.n_categories = first_bins[i + 1] - first_bins[i];
    } else if (counts[i] == train.Size()) {
      feature.thresholds.assign(cuts + first_bins[i], cuts + first_bins[i + 1] - 1);
    } else {  // A split at either end separates the missing values from all the rest.
      feature.thresholds.push_back(-std::numeric_limits<float>::infinity());
      feature.thresholds.insert(feature.thresholds.cend(), cuts + first_bins[i],
                                cuts + first_bins[i + 1]);
    }
  }
  return features;
}

bool Fits(MetaInfo const& info, double bytes_per_row) {
  return bytes_per_row * common::DivRoundUp(info.num_row_, kTileRows) * kTileRows <
         kMaxBytesPerValue * info.num_nonzero_;
}

std::optional<Codebook> CodebookFor(Context const* ctx, DMatrix* train, DMatrix const& matrix) {
  if (!train->PageExists<GHistIndexMatrix>()) {
    return std::nullopt;
  }
  auto features = PossibleSplits(*train->GetBatches<GHistIndexMatrix>(ctx, {}).begin(),
                                 train->Info().feature_types.ConstHostSpan(), !matrix.IsDense());
  double n_columns = 0;
  for (auto const& feature : features) {
    n_columns += Codebook::NumColumns(feature);
  }
  return Fits(matrix.Info(), n_columns) ? std::optional{Codebook{std::move(features)}}
                                        : std::nullopt;
}

std::optional<Keybook> KeybookFor(MetaInfo const& train, MetaInfo const& info) {
  if (!train.HasCategorical() || !Fits(info, sizeof(Key) * train.num_col_)) {
    return std::nullopt;
  }
  Keybook keybook{train.num_col_};
  for (bst_feature_t i = 0; i < train.num_col_; ++i) {
    keybook.Add(i, common::IsCat(train.feature_types.ConstHostSpan(), i));
  }
  return keybook;
}
}  // namespace

template <typename Book, typename Code>
void CodedRows::Tiles<Book, Code>::Encode(Context const* ctx, DMatrix* matrix,
                                          gbm::GBTreeModel const& model, std::optional<Book> with) {
  if (!with) {
    return;
  }
  auto n_tiles = common::DivRoundUp(matrix->Info().num_row_, kTileRows);
  codes.resize(n_tiles * with->TileSize());
  any_missing.resize(n_tiles);
  std::vector<std::vector<float>> scratch(ctx->Threads());
  ForEachRowSource(ctx, matrix, model, [&](RowSource const& rows) {
    common::ParallelFor(
        n_tiles, ctx->Threads(), common::WithWorker([&](std::size_t tile, common::Worker worker) {
          any_missing[tile] = with->Encode(rows, tile * kTileRows, rows.size, &scratch[worker.Id()],
                                           codes.data() + tile * with->TileSize());
        }));
  });
  book = std::move(with);
}

bool CodedRows::TryPredict(Context const* ctx, DMatrix* train, DMatrix* matrix,
                           gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                           HostDeviceVector<float>* out) {
  auto const& info = matrix->Info();
  if (model.learner_model_state->IsVectorLeaf() || train->IsExternalMemory() ||
      matrix->IsExternalMemory() || info.num_col_ != train->Info().num_col_ ||
      common::simd::Selected() == common::simd::Isa::kScalar) {
    return false;
  }
  auto sums = linalg::MakeTensorView(DeviceOrd::CPU(), out->HostSpan(), info.num_row_,
                                     model.learner_model_state->OutputLength());
  auto for_each_tile = [&](auto fn) {
    common::ParallelFor1d<kTileRows>(
        info.num_row_, common::simd::ThreadsFor(ctx, info.num_row_),
        [&](auto rows) { fn(rows.begin() / kTileRows, rows.begin(), rows.Size()); });
  };

  if (ByteForest::SuitsSets(model, begin, end)) {
    if (!std::exchange(bytes_.tried, true)) {
      bytes_.Encode(ctx, matrix, model, CodebookFor(ctx, train, *matrix));
    }
    ByteForest forest;
    if (bytes_.book && forest.Compile(model, begin, end, *bytes_.book)) {
      for_each_tile([&](std::size_t tile, std::size_t first_row, std::size_t n_rows) {
        forest.Predict(bytes_.At(tile), bytes_.book->TileSize(), bytes_.any_missing[tile],
                       first_row, n_rows, sums);
      });
      return true;
    }
  }

  if (!std::exchange(keys_.tried, true)) {
    keys_.Encode(ctx, matrix, model, KeybookFor(train->Info(), info));
  }
  auto can_walk = [&](auto const& tree) { return SetWalker::CanWalk(*tree, *keys_.book); };
  if (!keys_.book ||
      !std::all_of(model.trees.cbegin() + begin, model.trees.cbegin() + end, can_walk)) {
    return false;
  }
  SetWalker walker;
  for (auto i = begin; i < end; ++i) {
    walker.Load(*model.trees[i], *keys_.book);
    auto output = model.tree_info.ConstHostVector()[i];
    for_each_tile([&](std::size_t tile, std::size_t first_row, std::size_t n_rows) {
      walker.Add(keys_.At(tile), keys_.any_missing[tile], n_rows, &sums(first_row, output),
                 sums.Stride(0));
    });
  }
  return true;
}
}  // namespace xgboost::predictor
