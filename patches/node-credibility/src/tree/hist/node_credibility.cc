/**
 * Copyright 2027, XGBoost Contributors
 * \file node_credibility.cc
 * \brief Follows a `NodeRule` while `HistEvaluator` grows a tree.
 */
#include "node_credibility.h"

#include <algorithm>  // for clamp, max, min
#include <cmath>      // for abs, sqrt
#include <limits>     // for numeric_limits
#include <utility>    // for move, pair

#include "../../collective/sum_over_workers.h"  // for SumOverWorkers
#include "../../common/categorical.h"           // for IsCat
#include "../../common/pass.h"                  // for ThreadsFor
#include "../../common/threading_utils.h"       // for ParallelFor
#include "../node_rule.h"                       // for NodeRule

namespace xgboost::tree {
namespace {
// A node's dispersion is estimated as if it had this many more rows, with the whole tree's.
constexpr double kPriorRows = 30.0;
// A node with this share of the rows has the tree's own `lambda`.
constexpr double kUsualShare = 0.25;
// A child needs the curvature of this many of the node's average rows. Fitting single rows would
// lower the dispersion, and with it every other limit.
constexpr double kFewestRows = 5.0;

/** @brief One sum, in the form that the evaluator scores in double precision. */
auto AsVector(GradientPairPrecise const& sum) { return linalg::MakeVec(&sum, 1); }
}  // namespace

TrainParam ForDriver(TrainParam param) {
  if (auto const* rule = param.node_rule) {
    param.min_child_weight = rule->scales_min_child_weight ? 0.0f : param.min_child_weight;
    param.min_split_loss = rule->scales_min_split_loss ? 0.0f : param.min_split_loss;
  }
  return param;
}

std::vector<NodeMoments> NodeCredibility::Sum(std::vector<bst_node_t> const& nodes,
                                              NodeRows const& rows) const {
  std::vector<NodeMoments> blocks(rows.n_blocks * nodes.size());
  common::ParallelFor(rows.n_blocks, rows.n_blocks > 1 ? ctx_->Threads() : 1,
                      [&](std::size_t block) {
                        for (std::size_t i = 0; i < nodes.size(); ++i) {
                          blocks[block * nodes.size() + i] = rows.sum(nodes[i], block);
                        }
                      });
  std::vector<NodeMoments> sums(nodes.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    sums[i % nodes.size()] = sums[i % nodes.size()] + blocks[i];
  }
  return collective::SumOverWorkers(ctx_, std::move(sums));
}

void NodeCredibility::SetMoments(bst_node_t nidx, NodeMoments const& moments) {
  auto const& rule = *param_->node_rule;
  auto& node = nodes_[nidx];
  node.moments = moments;
  auto& param = node.param.emplace(*param_);
  if (!(rule.dispersion > 0 && moments.rows > 0 && node.sum.GetHess() > 0)) {
    return;
  }
  auto own = moments.Dispersion(node.sum) / rule.dispersion;
  node.scale = std::min(1.0, (moments.rows * own + kPriorRows) / (moments.rows + kPriorRows));
  if (rule.scales_lambda) {
    // Effects that hold for few of the rows are rarer, so their prior is narrower.
    auto share = moments.rows / nodes_.front().moments.rows;
    param.reg_lambda *= node.scale * std::sqrt(kUsualShare / share);
  }
  if (rule.scales_min_child_weight) {
    param.min_child_weight = std::max(param.min_child_weight * node.scale,
                                      kFewestRows * node.sum.GetHess() / moments.rows);
  }
  if (rule.scales_min_split_loss) {
    param.min_split_loss *= node.scale;
  }
}

void NodeCredibility::MeasureRoot(GradientPairPrecise sum, NodeRows const& rows) {
  nodes_.clear();
  if (auto const* rule = param_->node_rule) {
    nodes_.emplace_back().sum = sum;
    this->SetMoments(RegTree::kRoot,
                     rule->root ? *rule->root : this->Sum({RegTree::kRoot}, rows).front());
  }
}

void NodeCredibility::MeasureChildren(std::vector<CPUExpandEntry> const& parents,
                                      NodeRows const& rows) {
  if (nodes_.empty()) {
    return;
  }
  // The lighter child is summed, and its sibling has the rest of the parent's moments.
  std::vector<bst_node_t> lighter, heavier;
  for (auto const& parent : parents) {
    auto [left, right] = parent.ChildHessians();
    lighter.push_back(nodes_[parent.nid].first_child + (right < left));
    heavier.push_back(nodes_[parent.nid].first_child + !(right < left));
  }
  auto sums = this->Sum(lighter, rows);
  for (std::size_t i = 0; i < parents.size(); ++i) {
    this->SetMoments(lighter[i], sums[i]);
    this->SetMoments(heavier[i], nodes_[parents[i].nid].moments - sums[i]);
  }
}

void NodeCredibility::ScoreNodes(std::vector<CPUExpandEntry> const& entries,
                                 std::vector<double>* gains) const {
  for (std::size_t i = 0; i < entries.size() && !nodes_.empty(); ++i) {
    auto nidx = entries[i].nid;
    (*gains)[nidx] =
        evaluator_->GetEvaluator().CalcGain(nidx, this->Param(nidx), AsVector(nodes_[nidx].sum));
  }
}

double NodeCredibility::Moved(bst_node_t nidx, bst_feature_t feature) const {
  double moved = 0;
  for (; nidx != RegTree::kRoot; nidx = nodes_[nidx].parent) {
    auto const& move = nodes_[nidx].move;
    moved += move && move->first == feature ? move->second : 0.0;
  }
  return moved;
}

NodeCredibility::Proposal NodeCredibility::Propose(bst_node_t nidx, bst_feature_t feature,
                                                   common::ConstGHistRow bins, double to_beat,
                                                   CredibleLevels* levels) const {
  auto const& rule = *param_->node_rule;
  auto const& node = nodes_[nidx];
  auto lambda = node.param->reg_lambda;
  levels->Read(bins, node.sum);
  Proposal by_size{};
  if (rule.label_share) {
    by_size = this->BestCut(nidx, feature, *levels, levels->CutBySize(*rule.label_share), lambda,
                            to_beat);
    to_beat = std::max<double>(to_beat, by_size.split.loss_chg);
  }

  // The divisor makes up for the degree of freedom that the node's own mean has taken.
  auto dispersion =
      node.moments.Dispersion(node.sum) / (1 - node.moments.h2 / common::Sqr(node.sum.GetHess()));
  if (!levels->Estimate(dispersion) || levels->WholeGain() <= to_beat) {
    return by_size;
  }
  if (rule.scales_lambda) {
    // The variance between the levels is the prior that these leaves call for, if it is the wider.
    auto between = levels->VarianceRatio() * dispersion;
    lambda = std::min<double>(lambda, rule.strength * node.scale * rule.dispersion / between);
  }
  auto by_deviation = this->BestCut(nidx, feature, *levels, levels->Cuts(), lambda, to_beat);
  return std::move(by_deviation.split.loss_chg > 0 ? by_deviation : by_size);
}

NodeCredibility::Proposal NodeCredibility::BestCut(bst_node_t nidx, bst_feature_t feature,
                                                   CredibleLevels const& levels,
                                                   std::vector<CredibleLevels::Sums> const& cuts,
                                                   float lambda, double to_beat) const {
  auto const& sum = nodes_[nidx].sum;
  EvalParam param{this->Param(nidx)};
  param.reg_lambda = lambda;
  auto evaluator = evaluator_->GetEvaluator<EvalParam>();
  auto unsplit = evaluator.CalcGain(nidx, param, AsVector(sum));
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    auto const& lower = cuts[i].credible;
    if (i != 0 && lower == cuts[i - 1].credible) {
      continue;
    }
    auto gain =
        evaluator.CalcSplitGain(param, nidx, feature, AsVector(lower), AsVector(sum - lower)) -
        unsplit;
    if (gain > to_beat) {
      to_beat = gain;
      best = i;
    }
  }
  if (!best) {
    return {};
  }

  // Levels with no rows take the side that leaves this feature's effect on them nearest to zero.
  auto const& [observed, credible] = cuts[*best];
  auto effect = [&](GradientPairPrecise const& side) {
    return std::abs(this->Moved(nidx, feature) + side.GetGrad() / side.GetHess() -
                    sum.GetGrad() / sum.GetHess());
  };
  auto sides = levels.SplitAt(*best, effect(credible) <= effect(sum - credible));
  auto left = sides.lower_goes_left ? observed : sum - observed;
  auto correction = credible.GetGrad() - observed.GetGrad();
  Proposal proposal{{}, {sides.lower_goes_left ? correction : -correction, param.reg_lambda}};
  proposal.split.Update(ThresholdLossChange(to_beat, unsplit), feature,
                        std::numeric_limits<float>::quiet_NaN(), sides.missing_goes_left, true,
                        AsVector(left), AsVector(sum - left));
  proposal.split.cat_bits = std::move(sides.right);
  return proposal;
}

void NodeCredibility::Review(BoundedHistCollection const& hist, common::HistogramCuts const& cuts,
                             common::Span<FeatureType const> types, Features const& features,
                             std::vector<CPUExpandEntry>* p_entries) {
  if (nodes_.empty()) {
    return;
  }
  auto& entries = *p_entries;
  auto const& first_bins = cuts.Ptrs();
  std::vector<std::pair<std::size_t, bst_feature_t>> jobs;
  std::size_t n_bins = 0;
  for (std::size_t i = 0; i < entries.size() && param_->node_rule->splits_on_sets && !types.empty();
       ++i) {
    for (auto feature : features[i]->ConstHostSpan()) {
      if (common::IsCat(types, feature) && interactions_->Query(entries[i].nid, feature)) {
        jobs.emplace_back(i, feature);
        n_bins += first_bins[feature + 1] - first_bins[feature];
      }
    }
  }

  std::vector<Proposal> proposals(jobs.size());
  levels_.resize(ctx_->Threads());
  common::ParallelFor(
      jobs.size(), common::ThreadsFor(ctx_, n_bins), common::Sched::Dyn(),
      common::WithWorker([&](std::size_t job, common::Worker worker) {
        auto [i, feature] = jobs[job];
        auto nidx = entries[i].nid;
        auto first = first_bins[feature];
        auto to_beat = std::max(entries[i].split.loss_chg, this->Param(nidx).min_split_loss);
        proposals[job] =
            this->Propose(nidx, feature, hist[nidx].subspan(first, first_bins[feature + 1] - first),
                          to_beat, &levels_[worker.Id()]);
      }));
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    auto& entry = entries[jobs[job].first];
    if (proposals[job].split.loss_chg > entry.split.loss_chg) {
      entry.split = std::move(proposals[job].split);
      nodes_[entry.nid].sets = proposals[job].sets;
    }
  }
  for (auto& entry : entries) {
    if (entry.split.loss_chg < this->Param(entry.nid).min_split_loss) {
      entry.split.loss_chg = 0.0f;
    }
  }
}

void NodeCredibility::Weigh(CPUExpandEntry const& entry, bst_node_t first_child,
                            common::Span<float> weights) {
  if (nodes_.empty()) {
    return;
  }
  nodes_.resize(first_child + 2);
  auto& node = nodes_[entry.nid];
  node.first_child = first_child;
  auto feature = entry.split.SplitIndex();

  GradientPairPrecise believed[2];
  for (int side : {0, 1}) {
    auto& child = nodes_[first_child + side];
    child.parent = entry.nid;
    child.sum = side == 0 ? entry.split.left_sum[0] : entry.split.right_sum[0];
    auto grad = child.sum.GetGrad(), hess = child.sum.GetHess();
    child.correction = node.correction;
    if (node.sets) {
      auto added = (side == 0 ? 1 : -1) * node.sets->left_correction / hess;
      child.correction += added;
      child.move = {feature, grad / hess + added - node.sum.GetGrad() / node.sum.GetHess()};
    }
    // No leaf moves against its own rows, or further than they ask. So a step that was sure to
    // lower the loss with the observed sums still is.
    believed[side] = {
        std::clamp(grad + child.correction * hess, std::min(grad, 0.0), std::max(grad, 0.0)), hess};
  }

  EvalParam param{*node.param};
  param.reg_lambda = node.sets ? node.sets->lambda : param.reg_lambda;
  auto [left, right] = evaluator_->GetEvaluator<EvalParam>().CalcSplitWeights(
      param, entry.nid, feature, 0, believed[0], believed[1]);
  weights[0] = node.weight.value_or(weights[0]);
  nodes_[first_child].weight = weights[1] = left;
  nodes_[first_child + 1].weight = weights[2] = right;
}
}  // namespace xgboost::tree
