/**
 * Copyright 2027, XGBoost Contributors
 * \file coded_rows.cc
 * \brief An evaluation set, encoded once.
 */
#include "coded_rows.h"

#include <limits>   // for numeric_limits
#include <utility>  // for exchange, move

#include "../common/categorical.h"      // for IsCat
#include "../common/simd_blocks.h"      // for ThreadsFor
#include "../common/threading_utils.h"  // for ParallelFor1d
#include "../data/gradient_index.h"     // for GHistIndexMatrix
#include "byte_forest.h"                // for ByteForest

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
}  // namespace

void CodedRows::Encode(Context const* ctx, DMatrix* train, DMatrix* matrix,
                       gbm::GBTreeModel const& model) {
  auto const& info = matrix->Info();
  if (train->IsExternalMemory() || matrix->IsExternalMemory() ||
      !train->PageExists<GHistIndexMatrix>() || info.num_col_ != train->Info().num_col_ ||
      common::simd::Selected() == common::simd::Isa::kScalar) {
    return;
  }
  auto features = PossibleSplits(*train->GetBatches<GHistIndexMatrix>(ctx, {}).begin(),
                                 train->Info().feature_types.ConstHostSpan(), !matrix->IsDense());
  double n_columns = 0;
  for (auto const& feature : features) {
    n_columns += Codebook::NumColumns(feature);
  }
  auto n_tiles = common::DivRoundUp(info.num_row_, kTileRows);
  if (n_columns * n_tiles * kTileRows >= kMaxBytesPerValue * info.num_nonzero_) {
    return;
  }

  Codebook codebook{std::move(features)};
  tiles_.resize(n_tiles * codebook.TileSize());
  any_missing_.resize(n_tiles);
  std::vector<std::vector<float>> scratch(ctx->Threads());
  ForEachRowSource(ctx, matrix, model, [&](RowSource const& rows) {
    common::ParallelFor(
        n_tiles, ctx->Threads(), common::WithWorker([&](std::size_t tile, common::Worker worker) {
          any_missing_[tile] = codebook.Encode(rows, tile * kTileRows, &scratch[worker.Id()],
                                               tiles_.data() + tile * codebook.TileSize());
        }));
  });
  codebook_ = std::move(codebook);
}

bool CodedRows::TryPredict(Context const* ctx, DMatrix* train, DMatrix* matrix,
                           gbm::GBTreeModel const& model, bst_tree_t begin, bst_tree_t end,
                           HostDeviceVector<float>* out) {
  if (!std::exchange(tried_, true) && !model.learner_model_state->IsVectorLeaf()) {
    this->Encode(ctx, train, matrix, model);
  }
  ByteForest forest;
  if (!codebook_ || !forest.Compile(model, begin, end, *codebook_)) {
    return false;
  }
  auto n_rows = matrix->Info().num_row_;
  auto sums = linalg::MakeTensorView(DeviceOrd::CPU(), out->HostSpan(), n_rows,
                                     model.learner_model_state->OutputLength());
  common::ParallelFor1d<kTileRows>(n_rows, common::simd::ThreadsFor(ctx, n_rows), [&](auto block) {
    auto tile = block.begin() / kTileRows;
    forest.Predict(tiles_.data() + tile * codebook_->TileSize(), codebook_->TileSize(),
                   any_missing_[tile], block.begin(), block.Size(), sums);
  });
  return true;
}
}  // namespace xgboost::predictor
