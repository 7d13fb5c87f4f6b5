/**
 * Copyright 2027, XGBoost Contributors
 * \file whole_load.cc
 * \brief Loads that either succeed or leave the booster as it was.
 *
 * A load changes the learner piece by piece, and may fail at any piece. Nothing here knows what the
 * pieces are, so it stays right when the learner gains one.
 */
#include "whole_load.h"

#include <memory>     // for unique_ptr
#include <stdexcept>  // for logic_error
#include <string>     // for string, to_string
#include <utility>    // for exchange
#include <vector>     // for vector

#include "../common/io.h"           // for MemoryBufferStream, MemoryFixSizeBuffer
#include "../common/utils.h"        // for MakeCleanup
#include "../gbm/tree_handover.h"   // for TreeHandover
#include "xgboost/global_config.h"  // for GlobalConfigThreadLocalStore
#include "xgboost/learner.h"        // for Learner

namespace xgboost {
namespace {
void LoadSnapshot(Learner* learner, void const* buffer, std::size_t size) {
  common::MemoryFixSizeBuffer stream{const_cast<void*>(buffer), size};
  learner->Load(&stream);
}

// Run a load without logging, since the user has already seen its warnings.
template <typename Fn>
void Quietly(Fn&& fn) {
  auto& verbosity = GlobalConfigThreadLocalStore::Get()->verbosity;
  auto restore = common::MakeCleanup([&, old = std::exchange(verbosity, 0)] { verbosity = old; });
  fn();
}

template <typename Load, typename Undo>
void LoadOrUndo(Load&& load, Undo&& undo) {
  try {
    load();
  } catch (std::logic_error const& error) {
    // The loaders leave missing keys to `map::at`, and bad numbers to `stoi`.
    Quietly(undo);
    LOG(FATAL) << "Invalid model or configuration: a field is missing or is not a valid number ("
               << error.what() << ").";
  } catch (...) {
    Quietly(undo);
    throw;
  }
}

bool IsUntouched(Learner const& learner) {
  std::vector<std::string> names, types;
  learner.GetFeatureNames(&names);
  learner.GetFeatureTypes(&types);
  return !learner.Ctx()->GetInitialised() && learner.GetAttrNames().empty() && names.empty() &&
         types.empty();
}

void Clear(Learner* learner) {
  std::unique_ptr<Learner> blank{Learner::Create({})};
  std::string snapshot;
  common::MemoryBufferStream stream{&snapshot};
  blank->Configure();
  blank->Save(&stream);
  LoadSnapshot(learner, snapshot.data(), snapshot.size());
}

template <typename Load>
void ReplaceModel(Learner* learner, Load&& load) {
  if (IsUntouched(*learner)) {  // Most loads are into a learner that has nothing to lose.
    LoadOrUndo([&] { load(learner); }, [&] { Clear(learner); });
    return;
  }
  // Saving the old model would cost more than trying the new one on a spare learner.
  std::unique_ptr<Learner> spare{Learner::Create({})};
  spare->Configure({{"nthread", std::to_string(learner->Ctx()->nthread)}});
  gbm::TreeHandover handover;
  LoadOrUndo([&] { load(spare.get()); }, [] {});
  Quietly([&] { load(learner); });
}
}  // namespace

void LoadWholeModel(BoosterHandle handle, Json const& model) {
  ReplaceModel(static_cast<Learner*>(handle), [&](Learner* learner) { learner->LoadModel(model); });
}

void LoadWholeConfig(BoosterHandle handle, Json const& config) {
  auto* learner = static_cast<Learner*>(handle);
  Json old{Object{}};
  learner->Configure();
  learner->SaveConfig(&old);
  LoadOrUndo([&] { learner->LoadConfig(config); }, [&] { learner->LoadConfig(old); });
}

void LoadWholeSnapshot(BoosterHandle handle, void const* buffer, std::size_t size) {
  ReplaceModel(static_cast<Learner*>(handle),
               [&](Learner* learner) { LoadSnapshot(learner, buffer, size); });
}
}  // namespace xgboost
